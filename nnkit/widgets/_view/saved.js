// Plays a panel that saving.py recorded. It stands in for the kernel, so that panel.js runs as is.
import { render } from "./panel.js";

/**
 * @typedef {{name: string, label: string, kind: "slider" | "menu" | "tick", stops: string[],
 *   rare: boolean}} Control  A rare one is neither a main control nor recorded.
 * @typedef {{name: string, folder?: string, controls: Control[], runs: string[][],
 *   prompts: [run: number, time: number | null, html: string][]}} Facts  A run lists each control's stop.
 */

const NOTE = "This recording has a few stops for each control. Greyed controls, and changing the "
  + "picture by hand, need Python: open the notebook with “nnkit lab”.";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A run is in the page, or in a script beside it: a page in a folder cannot fetch. @param {Facts} facts @param {number} run */
async function load(facts, run) {
  let text = document.getElementById(`run-${run}`)?.textContent;
  if (facts.folder) {
    const script = make("script", { src: `${facts.folder}/${run}.js` });
    await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
    text = script.dataset.run;
    script.remove();
  }
  const bytes = Uint8Array.from(atob(text ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Recording {
  /** @param {HTMLElement} root @param {Facts} facts */
  constructor(root, facts) {
    this.root = root;
    this.facts = facts;
    this.run = 0;
    this.scene = this.prompt = "";
    /** @type {((message?: any) => void) | null} */
    this.changed = null;
    this.view = make("div", {});
    this.code = make("pre", {});
    /** @type {(HTMLInputElement | HTMLSelectElement)[]} */
    this.inputs = facts.controls.map((control, k) => this.input(control, k));
    const grid = (/** @type {boolean} */ rare) => make("div", { className: "nnkit-main" }, ...facts.controls.flatMap(
      (control, k) => (control.rare === rare ? make("label", {}, make("span", {}, control.label), this.inputs[k], make("output", {})) : []),
    ));
    const prompts = facts.prompts.map(([run, time, html], n) => make("button", { onclick: () => this.show(run, time, NOTE, html) }, `Try ${n + 1}`));
    this.parts = [
      grid(false),
      make("div", { className: "nnkit-tools nnkit-prompts" }, ...prompts),
      this.view,
      make("details", {}, make("summary", {}, "Code"), this.code),
      make("details", { hidden: !facts.controls.some(({ rare }) => rare) }, make("summary", {}, "More"), grid(true)),
    ];
  }

  /** @param {Control} control @param {number} k */
  input({ kind, stops }, k) {
    const disabled = stops.length < 2;
    if (kind === "menu") {
      const menu = make("select", { disabled }, ...stops.map((stop) => make("option", {}, stop)));
      menu.onchange = () => this.move(k, stops[menu.selectedIndex]);
      return menu;
    }
    const input = make("input", { disabled, type: kind === "tick" ? "checkbox" : "range", max: `${stops.length - 1}` });
    input.oninput = () => this.move(k, kind === "tick" ? (input.checked ? "True" : "False") : stops[input.valueAsNumber]);
    return input;
  }

  /** The run that has the most of these stops, and among those the most of the present ones. @param {(string | null)[]} wanted */
  nearest(wanted) {
    const now = this.facts.runs[this.run];
    const fit = this.facts.runs.map((run) => run.reduce((sum, stop, k) => sum + 100 * +(stop === wanted[k]) + +(stop === now[k]), 0));
    return fit.indexOf(Math.max(...fit));
  }

  /** @param {number} k @param {string} stop */
  move(k, stop) {
    const { runs, controls } = this.facts, run = this.nearest(this.inputs.map((_, j) => (j === k ? stop : null)));
    const jumped = controls.filter((_, j) => j !== k && runs[run][j] !== runs[this.run][j]).map(({ label }) => label);
    this.show(run, null, jumped.length ? `That combination is not recorded, so ${jumped.join(" and ")} moved too.` : NOTE);
  }

  /** @param {string} name */
  key(name) { return [this.facts.name, name].filter(Boolean).join("."); }

  /** What the address says of this panel's controls. */
  linked() {
    const query = new URLSearchParams(location.search);
    return this.facts.controls.map(({ name }) => query.get(this.key(name)));
  }

  /** @param {number} run @param {number | null} time */
  async show(run, time = null, hint = NOTE, prompt = this.prompt) {
    this.prompt = prompt;
    this.run = run;
    const address = new URL(location.href), stops = this.facts.runs[run];
    this.facts.controls.forEach((control, k) => {
      const input = this.inputs[k], index = control.stops.indexOf(stops[k]);
      if (input instanceof HTMLSelectElement) input.selectedIndex = index;
      else Object.assign(input, { value: `${index}`, checked: stops[k] === "True", ariaValueText: stops[k] });
      if (control.kind === "slider" && input.nextSibling) input.nextSibling.textContent = stops[k];
      if (stops[k] === this.facts.runs[0][k]) address.searchParams.delete(this.key(control.name));
      else address.searchParams.set(this.key(control.name), stops[k]);
    });
    if (address.href !== location.href) history.replaceState(null, "", address);
    const scene = await load(this.facts, run);
    if (run !== this.run) return; // the control has moved on meanwhile
    this.scene = JSON.stringify({ ...scene, now: time ?? scene.now, hint, prompt });
    this.code.textContent = scene.code;
    this.parts[3].hidden = !scene.code;
    if (this.changed) return this.changed();
    this.root.replaceChildren(...this.parts);
    const on = (/** @type {string} */ event, /** @type {(message: any) => void} */ listener) => {
      if (event === "change:scene") this.changed = listener;
    };
    render({ el: this.view, model: { get: () => this.scene, on, send() {} } });
  }
}

for (const root of document.querySelectorAll(".nnkit-saved")) {
  if (!(root instanceof HTMLElement)) continue;
  const recording = new Recording(root, JSON.parse(root.dataset.panel ?? ""));
  const linked = recording.linked();
  const seen = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    seen.disconnect();
    recording.show(recording.nearest(linked));
  });
  seen.observe(root);
  if (linked.some((stop) => stop !== null) && !location.hash) root.scrollIntoView({ block: "center", behavior: "instant" });
}
