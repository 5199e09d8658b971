// One panel's picture, clock and caption. It knows nothing of neural networks.
import { Clock } from "./clock.js";
import { Line } from "./line.js";
import { Painter } from "./painter.js";
import { Pointer } from "./pointer.js";
import { BAR, Presenter } from "./present.js";
import { renewStill } from "./still.js";

/**
 * @import {Run} from "./clock.js"
 * @import {Request} from "./line.js"
 * @typedef {[order: string[], caption: string]} Frame  The names of its pieces, and its HTML.
 * @typedef {{run: number, pieces: Record<string, any>, frames: Record<string, Frame>}} Parcel
 * @typedef {Parcel & {name: string, serial: number, size: number[], lines: number, hint: string,
 *   prompt: string, answer: string, tried: number, tries: number, summary: string,
 *   controls: string[], now: number, clock: Run | null, answers: {page: string, number: number},
 *   progress: number | null, echo: boolean, failed: boolean, recorded?: Recorded}} Scene
 *   See view.py. If it is `recorded`, it has every frame, and there is no Python.
 * @typedef {{labels: Record<string, string>, code: Record<number, string>,
 *   gestures: Record<string, {to: any[], box?: number[]}>}} Recorded  See recording.py.
 * @typedef {{get(name: "scene"): string, on(event: string, listener: (message: any) => void): void,
 *   send(request: object): void, widget_manager?: any}} Model
 */

const REST = 250; // milliseconds without a change
const TEMPLATE = `
  <style></style>
  <div class="nnkit-prompt"></div>
  <div class="nnkit-answer" role="status" hidden></div>
  <div class="nnkit-picture">
    <progress hidden></progress>
    <div class="nnkit-notice" role="status"></div>
    <canvas role="img" tabindex="0"></canvas>
    <div class="nnkit-tip" role="status"></div>
  </div>
  <div class="nnkit-clock" hidden>
    <button>Play</button><button>Pause</button><button>Step</button><button>Reset</button>
    <button aria-pressed="false" title="Play at a fifth of the speed">Slow</button>
    <label><span></span><input type="range" min="0"></label><output aria-live="off"></output>
  </div>
  <div class="nnkit-caption"></div>
  <div class="nnkit-hint"></div>
  <div class="nnkit-bar">${BAR}</div>`;

export class View {
  /** @param {Model} model @param {HTMLElement} el @param {AbortSignal} signal */
  constructor(model, el, signal) {
    el.classList.add("nnkit-view");
    el.innerHTML = TEMPLATE;
    this.model = model;
    this.el = el;
    this.signal = signal;
    this.canvas = /** @type {HTMLCanvasElement} */ (this.part("canvas"));
    /** @type {Map<string, any>} */
    this.pieces = new Map();
    /** @type {Map<number, Frame>} */
    this.frames = new Map();
    /** @type {Record<string, string>} The HTML that each part has. */
    this.written = {};
    /** @type {Scene} */
    this.scene = JSON.parse(model.get("scene"));
    this.request = this.resting = this.pinging = 0;
    this.held = this.visible = this.settled = false;
    this.painter = new Painter(this.canvas, this.pieces);
    this.line = new Line(this);
    this.clock = new Clock(this);
    this.pointer = new Pointer(this);
    this.presenter = new Presenter(this);
    this.part("style").textContent = `.nnkit-still-${this.scene.name} { display: none; }`;
    this.listen();
    this.enter({ ...this.scene, echo: false });
  }

  /** @param {string} selector */
  part(selector) { return /** @type {HTMLElement} */ (this.el.querySelector(selector)); }

  /** Say whether it was new. @param {string} selector @param {string} html */
  write(selector, html) {
    if (this.written[selector] === html) return false;
    this.part(selector).innerHTML = this.written[selector] = html;
    return true;
  }

  listen() {
    const { canvas, el, model, signal } = this, everywhere = { capture: true, signal };
    model.on("change:scene", () => this.enter(JSON.parse(model.get("scene"))));
    for (const kind of ["pointerdown", "keydown"]) {
      window.addEventListener(kind, (event) => this.hold(event), everywhere);
    }
    for (const kind of ["pointerup", "pointercancel", "keyup", "change"]) {
      window.addEventListener(kind, (event) => this.letGo(event), everywhere);
    }
    const restyle = () => { this.painter.readTheme(el); this.fit(); };
    window.addEventListener("resize", restyle, { signal }); // which is also how a zoom shows
    const resized = new ResizeObserver(restyle), themed = new MutationObserver(restyle);
    const seen = new IntersectionObserver((entries) => {
      this.visible = entries.some((entry) => entry.isIntersecting);
      this.line.send();
    });
    resized.observe(canvas);
    seen.observe(canvas);
    for (const root of [document.documentElement, document.body]) {
      themed.observe(root, { attributeFilter: ["data-jp-theme-name", "data-theme", "data-vscode-theme-name"] });
    }
    document.addEventListener("load", (event) => { // a theme's style sheet comes after its name
      if (event.target instanceof HTMLLinkElement) restyle();
    }, everywhere);
    signal.onabort = () => [resized, themed, seen].forEach((observer) => observer.disconnect());
  }

  // Python.

  /** @param {Scene} scene */
  enter(scene) {
    if (scene.run !== this.scene.run) {
      this.pieces.clear();
      this.frames.clear();
    }
    this.scene = scene;
    this.store(scene);
    this.clock.enter(scene.echo);
    this.presenter.enter();
    this.write(".nnkit-prompt", scene.prompt);
    this.part(".nnkit-hint").textContent = scene.hint;
    Object.assign(this.part("progress"), { hidden: scene.progress == null, value: scene.progress ?? 0 });
    this.canvas.style.setProperty("--nnkit-aspect", String(scene.size[0] / scene.size[1]));
    this.settled = false;
    clearTimeout(this.resting);
    this.resting = window.setTimeout(() => this.rest(), REST);
    this.line.hear({ ...scene.answers, serial: scene.serial });
  }

  /** @param {Parcel} parcel */
  store({ run, pieces, frames }) {
    if (run !== this.scene.run) return;
    for (const [name, piece] of Object.entries(pieces)) this.pieces.set(name, piece);
    for (const [time, frame] of Object.entries(frames)) this.frames.set(Number(time), frame);
    this.refresh();
  }

  rest() {
    if (this.held || this.clock.playing) {
      this.resting = window.setTimeout(() => this.rest(), REST);
      return;
    }
    this.settled = true;
    this.line.send();
    renewStill(this);
  }

  /** What to ask for while the user asks for nothing. @returns {Request | null} */
  wish() {
    const { clock, scene, line: { pending } } = this;
    if (scene.progress != null) return pending.length ? null : { kind: "more" };
    const idle = !clock.playing;
    if (!scene.clock || scene.failed || this.held) return null;
    if (idle && (pending.length || !this.visible || !this.settled)) return null;
    const times = clock.missing(pending.flatMap(({ times, run }) => (run === scene.run && times) || []));
    return times.length ? { kind: "frames", times, idle } : null;
  }

  // The panel's controls.

  /** The event's element, if it is in this panel. @param {Event} event */
  own({ target }) {
    return target instanceof Element && this.el.closest(".nnkit-panel")?.contains(target) ? target : null;
  }

  /** A key or the pointer has gone down somewhere. @param {Event} event */
  hold(event) {
    const target = this.own(event);
    if (!target) return;
    if (event instanceof KeyboardEvent) {
      // JupyterLab would take the x of XOR for "cut this cell". It gets only Run and Save.
      const { key, keyCode, ctrlKey, metaKey, shiftKey } = event, chord = ctrlKey || metaKey;
      target.toggleAttribute("data-lm-suppress-shortcuts", !(key === "Enter" && (chord || shiftKey)));
      if (chord && key === "s") { // a text box keeps its keys to itself, so hand a copy on
        const copy = new KeyboardEvent("keydown", { key, keyCode, ctrlKey, metaKey, bubbles: true, cancelable: true });
        if (!target.closest(".nnkit-panel")?.parentElement?.dispatchEvent(copy)) event.preventDefault();
      }
    }
    if (target.closest(".nnkit-clock")) return;
    // Play waits while a control is in hand, so that its change starts from the frame on show.
    this.held = true;
    if (this.clock.playing) this.clock.report(true);
  }

  /** A control never says that its message was lost, or that the kernel is gone. A ping does. @param {Event} event */
  letGo(event) {
    if (this.held || this.own(event)) {
      clearTimeout(this.pinging);
      this.pinging = window.setTimeout(() => this.line.tell({ kind: "ping" }), REST);
    }
    this.held = false;
    this.line.send();
  }

  // The picture.

  fit() {
    const width = this.canvas.clientWidth, [wide, high] = this.scene.size;
    if (!width) return this.paint(); // JupyterLab hides the page while it changes theme
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round((this.canvas.width * high) / wide);
    this.painter.zoom = this.canvas.width / wide;
    const caption = this.part(".nnkit-caption"), narrower = (66 * parseFloat(getComputedStyle(caption).fontSize)) / caption.offsetWidth;
    caption.style.minHeight = `${1.45 * Math.ceil(this.scene.lines * Math.max(narrower, 1)) + 0.1}em`;
    this.paint();
  }

  /** The nearest time whose frame has arrived. @param {number} time */
  nearest(time) {
    return [...this.frames.keys()].reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a));
  }

  frame() {
    return /** @type {Frame} */ (this.frames.get(this.clock.now) ?? this.frames.get(this.nearest(this.clock.now)));
  }

  refresh() {
    this.request ||= requestAnimationFrame((time) => {
      this.clock.tick(time);
      this.request = 0;
      if (this.signal.aborted) return;
      if (this.frame() !== this.painted || this.pointer.hovered !== this.lit) this.paint();
      if (this.clock.playing) this.refresh();
    });
  }

  paint() {
    const [order, caption] = (this.painted = this.frame());
    this.lit = this.pointer.hovered;
    this.painter.draw(order);
    if (this.write(".nnkit-caption", caption)) {
      const words = document.createElement("template");
      words.innerHTML = caption.replaceAll(/<br>|<p>/g, " ");
      this.canvas.ariaLabel = words.content.textContent;
    }
    this.pointer.paint();
    this.el.dispatchEvent(new CustomEvent("nnkit-painted", { bubbles: true, detail: this.clock.now }));
  }
}

/** @param {{model: Model, el: HTMLElement}} context */
export function render({ model, el }) {
  const ended = new AbortController();
  new View(model, el, ended.signal);
  return () => ended.abort();
}

export default { render };
