// Plays the experiments that recording.py recorded. It stands in for the kernel, so that panel.js runs as is.
import { addressOf, linked } from "./address.js";
import { Knob, make } from "./knobs.js";
import { View } from "./panel.js";

/**
 * @import {Control} from "./knobs.js"
 * @import {Request} from "./line.js"
 * @typedef {{prompt: string, answer: string, clock: string | null, time: number | null,
 *   ticks: string, live: string[], places: number[], controls: Control[]}} Experiment
 *   `places` says at which of its stops each of the `live` controls starts.
 * @typedef {{name: string, folder?: string, experiments: Experiment[]}} Facts
 * @typedef {{tried: number, places: number[], time: number | null}} Wish
 *   One picture. `tried` is 0 for the opening view, and the time null for the end of the run.
 */

const HINT = "This is a recording. Greyed controls are fixed, and what the pointer does not light up "
  + "needs the notebook: open it with “nnkit lab”.";
const FAILED = "That recording could not be loaded, so the panel stays as it was. Check the connection, "
  + "or that the site's folder is whole, and try again.";
const UNKNOWN = "The link names a picture that is not recorded here. This is how the panel opens.";
const QUIET = 100; // milliseconds; browsers limit how often the address may change
let addressing = 0;
/** @type {Recording | null} The one that was used last, whose picture the address names. */
let latest = null;

/** A run is in the page, or in a script beside it: a page in a folder cannot fetch. @param {Facts} facts @param {string} run */
async function load(facts, run) {
  let text = document.getElementById(`run-${run}`)?.textContent;
  if (facts.folder) {
    const script = make("script", { src: `${facts.folder}/${run}.js` });
    await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })))
      .finally(() => script.remove());
    text = script.dataset.run;
  }
  const bytes = Uint8Array.from(atob(text ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Recording {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Facts} */
    this.facts = JSON.parse(root.dataset.panel ?? "");
    /** @type {Wish | null} */
    this.shown = null;
    this.wanted = this.start(0); // it differs from what is shown while a run loads
    /** @type {View | null} */
    this.view = null;
    /** @type {Knob[]} */
    this.knobs = [];
    /** @type {((way: number) => void) | null} */
    this.beyond = null;
    this.tries = this.facts.experiments.map((_, n) => make("button", { onclick: () => this.go(this.start(n)) }, n ? `Try ${n}` : "Start"));
    this.main = make("div", { className: "nnkit-main" });
    this.ticks = make("div", { className: "nnkit-boxes" });
    this.more = make("div", { className: "nnkit-main" });
    this.alert = make("div", { className: "nnkit-error", role: "alert" });
    this.code = make("pre", {});
    root.prepend(this.alert);
    for (const kind of ["pointerdown", "keydown"]) root.addEventListener(kind, () => { latest = this; });
  }

  /** @param {number} tried @returns {Wish} */
  start(tried) {
    const { places, time } = this.facts.experiments[tried];
    return { tried, places, time };
  }

  /** Put the panel in the place of its still picture. @param {any} scene */
  build(scene) {
    const el = make("div", {}), copy = make("button", { onclick: () => this.copy(copy) }, "Copy link");
    const prompts = make("div", { className: "nnkit-prompts" }, ...(this.tries.length > 1 ? this.tries : []));
    this.root.replaceChildren(
      make("div", { className: "nnkit-tools" }, prompts, copy, make("button", { className: "nnkit-present" }, "Present")),
      this.main,
      this.ticks,
      this.alert,
      el,
      make("details", {}, make("summary", {}, "Code"), this.code),
      make("details", {}, make("summary", {}, "More"), this.more),
    );
    const model = { get: () => JSON.stringify(scene), on() {}, send: (/** @type {any} */ request) => this.hear(request) };
    const view = (this.view = new View(model, el, new AbortController().signal));
    view.presenter.beyond = this.beyond;
    el.addEventListener("nnkit-painted", () => { this.code.textContent = view.scene.recorded?.code[view.clock.now] ?? ""; });
  }

  /** What panel.js would ask of Python. @param {Request} request */
  hear({ kind, tried, to }) {
    if (kind === "try") this.go(this.start(tried));
    else if (kind === "at" && latest === this) this.address();
    else if (to) this.move(to[0], to[1]);
  }

  /** Move some controls. The time stays, and so does Play. @param {number[]} places @param {number | null} time */
  move(places, time = null) {
    if (!this.view || String(places) === String(this.wanted.places)) return;
    const { clock, scene } = this.view, atTheEnd = clock.now === scene.clock?.end;
    this.go({ ...this.wanted, places, time: time ?? (atTheEnd ? null : clock.now) }, clock.playing && time === null);
  }

  /** Say whether it came on show. @param {Wish} wish */
  async go(wish, playing = false) {
    const shown = await this.show(wish, playing);
    if (shown) this.address();
    return shown;
  }

  /** @param {Wish} wish */
  async show(wish, playing = false) {
    const { tried, places, time } = (this.wanted = wish), run = [tried, ...places].join("-");
    this.root.ariaBusy = "true";
    const scene = await load(this.facts, run).catch(() => null);
    if (wish !== this.wanted) return false; // a control has moved on meanwhile
    this.root.ariaBusy = "false";
    this.alert.textContent = scene ? "" : FAILED;
    if (scene) {
      const { prompt, answer } = this.facts.experiments[tried], last = Math.min(time ?? Infinity, scene.clock?.end ?? 0);
      const now = Object.keys(scene.frames).map(Number).reduce((a, b) => (Math.abs(b - last) < Math.abs(a - last) ? b : a));
      Object.assign(scene, { run, now, tried, prompt, answer, hint: HINT, clock: scene.clock && { ...scene.clock, playing } });
      if (this.view) this.view.enter(scene);
      else this.build(scene);
      if (tried !== this.shown?.tried) this.offer(tried);
      this.shown = wish;
    }
    this.wanted = this.shown ?? wish;
    this.setKnobs();
    return Boolean(scene);
  }

  /** Lay out the controls of another experiment. @param {number} tried */
  offer(tried) {
    const { controls, live, ticks } = this.facts.experiments[tried];
    this.knobs = controls.map((control) => new Knob(control, (place) => {
      if (this.wanted.tried === tried) this.move(this.wanted.places.map((old, k) => (live[k] === control.name ? place : old)));
    }));
    this.main.replaceChildren();
    this.more.replaceChildren();
    this.ticks.replaceChildren(ticks);
    for (const { control, el } of this.knobs) this[control.place].append(el);
    this.tries.forEach((button, n) => { button.ariaPressed = String(n === tried); });
  }

  /** The controls always end up saying what the picture shows. */
  setKnobs() {
    const { tried, places } = this.wanted, { live } = this.facts.experiments[tried];
    for (const knob of this.knobs) {
      knob.set(places[live.indexOf(knob.control.name)] ?? 0);
      knob.name(this.view?.scene.recorded?.labels[knob.control.name]);
    }
  }

  link() { return addressOf(this.facts, { ...(this.shown ?? this.wanted), time: this.view?.clock.now ?? null }); }

  address() {
    latest = this;
    clearTimeout(addressing);
    addressing = window.setTimeout(() => history.replaceState(null, "", this.link()), QUIET);
  }

  /** Only a page in a folder or on https may use the clipboard. @param {HTMLElement} button */
  async copy(button) {
    clearTimeout(addressing);
    history.replaceState(null, "", this.link());
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Copy it from the address bar";
    }
    window.setTimeout(() => { button.textContent = "Copy link"; }, 3000);
  }

  /** Show what the address asks for, and bring it into view. @param {Wish | null} wish */
  async follow(wish) {
    history.scrollRestoration = "manual";
    if (await this.show(wish ?? this.start(0)) && !wish) this.alert.textContent = UNKNOWN;
    if (!location.hash) this.root.scrollIntoView({ behavior: "instant" });
  }

  /** Load nothing until the reader gets here. */
  wait() {
    const seen = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      seen.disconnect();
      if (this.root.ariaBusy === null) this.show(this.start(0));
    });
    seen.observe(this.root);
  }
}

/** A meeting's page presents one panel after another. @param {Recording[]} recordings */
function chain(recordings) {
  recordings.forEach((recording, k) => {
    recording.beyond = async (way) => {
      const other = recordings[k + way];
      if (!other) return;
      if (await other.go(other.start(way > 0 ? 1 : other.tries.length - 1))) {
        recording.view?.presenter.hide();
        other.view?.presenter.show();
      } else {
        recording.alert.textContent = other.alert.textContent;
      }
    };
  });
}

async function begin() {
  const roots = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".nnkit-saved"));
  const recordings = Array.from(roots, (root) => new Recording(root));
  const named = recordings.find(({ facts }) => linked(facts) !== undefined);
  const meeting = Boolean(document.querySelector(".nnkit-meeting"));
  if (meeting) chain(recordings);
  if (named) await named.follow(linked(named.facts) ?? null);
  else if (meeting) await recordings[0].show(recordings[0].start(1));
  if (meeting) (named ?? recordings[0]).view?.presenter.show();
  recordings.forEach((recording) => recording.wait());
}

begin();
