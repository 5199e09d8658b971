// Present: the panel fills the screen, and keys go from prompt to prompt. present.css lays it out.

/** @import {View} from "./panel.js" */

/** What each key does. A clicker sends Page Up and Page Down, and "." or "b" from its third button. */
const KEYS = {
  back: ["PageUp", "ArrowLeft", "ArrowUp"],
  next: ["PageDown", "ArrowRight", "ArrowDown"],
  reveal: ["a", "A", "b", "B", "."],
  play: [" "],
  step: ["s", "S"],
  leave: ["Escape"],
};

export const BAR = `
  <span></span>
  <button name="back" aria-label="Previous prompt">←</button><output></output>
  <button name="next" aria-label="Next prompt">→</button>
  <button name="reveal" aria-pressed="false">What you should have seen (A)</button>
  <button name="enlarge">Full screen</button>
  <button name="leave">Leave (Esc)</button>`;

/** @typedef {keyof KEYS | "enlarge"} Action */

export class Presenter {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** @type {HTMLElement | null} The panel, while it is presented. */
    this.stage = null;
    this.asked = 0; // the number of a prompt that is on its way
    this.tabbed = false; // then the arrow keys belong to the control in focus
    /** @type {((way: number) => void) | null} What comes after the last prompt, and before the first. */
    this.beyond = null;
    const everywhere = { capture: true, signal: view.signal };
    window.addEventListener("click", (event) => this.click(event), everywhere);
    window.addEventListener("keydown", (event) => this.press(event), everywhere);
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.hide(), everywhere);
    view.signal.addEventListener("abort", () => this.leave());
  }

  /** @param {MouseEvent} event */
  click(event) {
    const target = this.view.own(event);
    if (event.detail) this.tabbed = false;
    if (target?.closest(".nnkit-prompts")) this.asked = 0;
    if (target?.matches(".nnkit-bar button")) this[/** @type {Action} */ (target.getAttribute("name"))]();
    if (!target?.closest(".nnkit-present")) return;
    this.show();
    this.enlarge();
    if (this.view.scene.tries) this.ask(this.view.scene.tried || 1);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    if (!this.stage || !(target instanceof Element)) return;
    // JupyterLab would edit or run cells that nobody can see.
    if (!this.stage.contains(target) || (key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey))) event.stopPropagation();
    if (key === "Enter" && target.matches(".widget-readout")) window.setTimeout(() => this.focus());
    this.tabbed ||= key === "Tab";
    const typing = target.matches("textarea, [type=text], [contenteditable=true]");
    const taken = key === " " || key.startsWith("Arrow") ? typing || this.tabbed : typing && key.length === 1;
    const action = Object.entries(KEYS).find(([, keys]) => keys.includes(key))?.[0];
    if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    this[/** @type {Action} */ (action)]();
  }

  /** As a popover it lies above the whole page, whatever its cell clips. */
  show() {
    const stage = (this.stage = /** @type {HTMLElement} */ (this.view.el.closest(".nnkit-panel")));
    const place = /** @type {HTMLElement} */ (stage.parentElement);
    place.style.minHeight = `${place.offsetHeight}px`; // so that the page behind it stays put
    Object.assign(stage, { popover: "manual", tabIndex: -1 }).showPopover();
    this.focus();
    this.view.part(".nnkit-bar span").textContent = stage.closest("section")?.querySelector("h1, h2")?.firstChild?.textContent ?? "";
    this.reveal(false);
  }

  /** Take the keys back from any control. */
  focus() {
    this.stage?.focus();
    this.tabbed = false;
  }

  hide() {
    if (!this.stage) return;
    this.stage.popover = null;
    this.stage.parentElement?.style.removeProperty("min-height");
    this.stage.scrollIntoView({ block: "nearest", behavior: "instant" });
    [this.stage, this.asked] = [null, 0];
  }

  /** Where a browser refuses, the panel still fills the window. */
  enlarge() { document.documentElement.requestFullscreen?.().then(() => this.raise(), () => {}); }

  /** The page has come on top by going full screen. */
  raise() {
    this.stage?.hidePopover();
    this.stage?.showPopover();
    this.focus();
  }

  leave() {
    if (this.stage && document.fullscreenElement) document.exitFullscreen();
    this.hide();
  }

  play() { if (this.view.scene.clock) this.view.clock[this.view.clock.playing ? "pause" : "play"](); }
  step() { if (this.view.scene.clock) this.view.clock.step(); }
  back() { this.go(-1); }
  next() { this.go(1); }

  /** @param {number} way */
  go(way) {
    const number = (this.asked || this.view.scene.tried) + way;
    if (number >= 1 && number <= this.view.scene.tries) this.ask(number);
    else this.beyond?.(way);
  }

  /** @param {number} tried */
  ask(tried) {
    this.asked = tried;
    this.view.write(".nnkit-answer", "");
    this.reveal(false);
    this.focus();
    this.view.line.tell({ kind: "try", tried });
  }

  /** @param {boolean} shown */
  reveal(shown = this.view.part(".nnkit-answer").hidden !== false) {
    this.view.part(".nnkit-answer").hidden = !shown;
    this.view.part("[name=reveal]").ariaPressed = String(shown);
  }

  /** A scene has come. */
  enter() {
    const { view } = this, { answer, tried, tries } = view.scene;
    if (tried === this.asked) this.asked = 0;
    if (!this.asked) view.write(".nnkit-answer", answer);
    view.part("[name=reveal]").hidden = !answer;
    view.part(".nnkit-bar output").textContent = tried ? `${tried} of ${tries}` : "";
    for (const name of ["back", "next"]) view.part(`[name=${name}]`).hidden = !tries;
  }
}
