// The controls of a recorded experiment. One with a single stop is shown fixed.

/**
 * @typedef {{name: string, kind: "slider" | "menu" | "tick" | "hidden", stops: string[],
 *   values: string[], share: number, wide: boolean, place: "main" | "ticks" | "more"}} Control
 *   See recording.py. `stops` are for readers, and `values` for addresses.
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export class Knob {
  /** @param {Control} control @param {(place: number) => void} move */
  constructor(control, move) {
    const { name, kind, stops, values, share, wide } = (this.control = control);
    const facts = { name, disabled: stops.length < 2 };
    if (kind === "slider") {
      const track = facts.disabled ? { max: 1, step: "any", value: share } : { max: stops.length - 1 };
      this.input = make("input", { ...facts, type: "range", ...track, oninput: () => move(Number(this.input.value)) });
    } else if (kind === "tick") {
      const box = make("input", { ...facts, type: "checkbox", oninput: () => move(values.indexOf(box.checked ? "True" : "False")) });
      this.input = box;
    } else {
      const options = stops.map((stop, k) => make("option", { value: values[k] }, stop || "(nothing)"));
      this.input = make("select", { ...facts, onchange: () => move(values.indexOf(this.input.value)) }, ...options);
    }
    this.label = make("span", {});
    this.readout = make("output", {});
    this.el = make("label", { className: wide ? "nnkit-wide" : "" }, this.label, this.input, this.readout);
  }

  /** @param {number} place */
  set(place) {
    const { input, control: { kind, stops, values } } = this;
    if (kind === "tick") Object.assign(input, { checked: values[place] === "True" });
    else if (kind !== "slider") input.value = values[place];
    else if (!input.disabled) input.value = String(place);
    if (kind === "slider") this.readout.textContent = input.ariaValueText = stops[place];
  }

  /** @param {string | undefined} label none, if the run on show has no use for this control */
  name(label) {
    this.label.textContent = label || this.control.name;
    this.el.hidden = label === undefined || this.control.kind === "hidden";
  }
}
