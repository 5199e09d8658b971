// Play, Pause, Step, Reset and the scrubber. The browser keeps the time, and tells Python.

/**
 * @import {View} from "./panel.js"
 * @typedef {{name: string, end: number, pace: number, stride: number, turns: number[],
 *   playing: boolean}} Run  `turns` are the times at which the settings were changed.
 */

const PARCEL = 4; // frames; a control's move must wait for those that were asked for
const AT_REST = 120; // the most frames to fetch before anyone wants them

export class Clock {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.now = this.due = 0;
    this.playing = this.slow = false;
    this.scrubber = /** @type {HTMLInputElement} */ (view.part(".nnkit-clock input"));
    this.scrubber.oninput = () => this.goTo(this.scrubber.valueAsNumber);
    const actions = [this.play, this.pause, this.step, this.reset, this.toggleSlow];
    view.el.querySelectorAll(".nnkit-clock button").forEach((button, i) => button.addEventListener("click", () => actions[i].call(this)));
  }

  get run() { return /** @type {Run} */ (this.view.scene.clock); }

  /** A scene has come. An `echo` only confirms a time that we may have left since. @param {boolean} echo */
  enter(echo) {
    const { scene, line } = this.view, run = scene.clock;
    this.view.part(".nnkit-clock").hidden = !run;
    if (!run) return;
    if (!echo) {
      [this.now, this.playing] = [scene.now, run.playing];
      line.forget("at");
    }
    this.view.part(".nnkit-clock span").textContent = run.name;
    this.scrubber.step = String(scene.recorded && run.end % run.stride === 0 ? run.stride : 1);
    this.scrubber.max = String(run.end);
  }

  /** @param {number} time @param {number} stride */
  after(time, stride) { return Math.min((Math.floor(time / stride) + 1) * stride, this.run.end); }

  /** @param {number} time */
  goTo(time, playing = false) {
    this.now = this.view.scene.recorded ? this.view.nearest(time) : time;
    this.playing = playing;
    this.due = 0;
    this.report();
    this.view.refresh();
  }

  report(urgent = false) { this.view.line.tell({ kind: "at", now: this.now, playing: this.playing }, urgent); }

  play() { this.goTo(this.now < this.run.end ? this.now : 0, true); }
  pause() { this.goTo(this.now); }

  reset() {
    if (!this.run.turns.length || this.view.scene.recorded) return this.goTo(0);
    this.pause();
    this.view.line.tell({ kind: "reset" }); // it starts afresh, with the settings on show
  }

  step() {
    const next = this.after(this.now, this.view.scene.recorded ? this.run.stride : 1);
    if (next > this.now) this.goTo(next);
    else this.view.line.tell({ kind: "step" });
  }

  toggleSlow() {
    this.slow = !this.slow;
    this.view.part(".nnkit-clock [aria-pressed]").ariaPressed = String(this.slow);
  }

  /** Once for each refresh of the screen. @param {number} time in milliseconds */
  tick(time) {
    if (this.playing) this.advance(time);
    if (this.scrubber.valueAsNumber !== this.now) this.scrubber.valueAsNumber = this.now;
    this.view.part(".nnkit-clock output").textContent = String(this.now);
  }

  /** @param {number} time */
  advance(time) {
    const { run, view } = this, pause = 1000 * run.pace * (this.slow ? 5 : 1), next = this.after(this.now, run.stride);
    this.due ||= time + pause;
    if (time < this.due - 4 || view.held || !view.frames.has(next)) return;
    const turned = run.turns.some((turn) => this.now < turn && turn <= next);
    this.now = next;
    this.due = Math.max(this.due + pause, time);
    if (next === run.end) this.pause();
    else if (turned) this.report(); // so that the controls follow
  }

  /** The frames worth fetching next: those ahead of Play, or else some for the scrubber. @param {number[]} asked */
  missing(asked) {
    const { end, stride } = this.run, times = [];
    const step = this.playing ? stride : Math.ceil(end / AT_REST) || 1;
    for (let time = this.playing ? this.now : -1; time < end && times.length < PARCEL;) {
      time = this.after(time, step);
      if (!this.view.frames.has(time) && !asked.includes(time)) times.push(time);
    }
    return times;
  }
}
