// The line to Python, whose other end is view.py. Jupyter resends nothing, and a round trip takes
// 50 ms even with no work. So requests are numbered, several are under way at once, and the last
// is repeated until it is answered.

/**
 * @import {View} from "./panel.js"
 * @typedef {{kind: string} & Record<string, any>} Request  `needs` is the serial of its answer's scene.
 */

const UNDER_WAY = 3;
const ONCE = ["click", "step", "reset"]; // a later request does not make up for these, so they go alone
const PATIENCE = 1500; // milliseconds before a request is repeated; it doubles, up to LONGEST
const LONGEST = 6000;
const WAITING = "Waiting for the kernel, which is busy or out of reach.";
const STOPPED = "The kernel has stopped. To bring the panel back to life, choose Run → Run All Cells.";

export class Line {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.page = Math.random().toString();
    /** @type {Request[]} */
    this.outbox = [];
    /** @type {Request[]} */
    this.pending = [];
    this.count = this.timer = 0;
    this.stopped = false;
    view.model.on("msg:custom", (reply) => this.hear(reply));
    view.model.on("comm_live_update", () => this.stop());
  }

  get blocked() { return this.pending.some(({ kind }) => ONCE.includes(kind)); }

  /** Queue a request. An `urgent` one must get there before the next move of a control. @param {Request} request */
  tell(request, urgent = false) {
    if (this.view.scene.recorded) return this.view.model.send(request);
    if (["at", "ping", "try"].includes(request.kind)) this.forget(request.kind);
    this.outbox.push(request);
    if (urgent && !this.blocked) this.outbox.splice(0).forEach((waiting) => this.post(waiting));
    this.send();
  }

  /** @param {string} kind */
  forget(kind) { this.outbox = this.outbox.filter((request) => request.kind !== kind); }

  /** Send what waits, and then whatever the view would like to have. */
  send() {
    const { scene, signal } = this.view;
    this.pending = this.pending.filter(({ needs }) => needs === undefined || needs > scene.serial);
    if (scene.recorded || signal.aborted || this.stopped) return;
    while (this.pending.length < UNDER_WAY && !this.blocked) {
      const request = this.outbox.shift() ?? this.view.wish();
      if (!request) break;
      this.post(request);
    }
  }

  /** @param {Request} request */
  post(request) {
    this.pending.push({ ...request, page: this.page, number: ++this.count, run: this.view.scene.run });
    this.repeat(PATIENCE);
  }

  /** Send the last request, and again after `wait`. Python heeds each number once. @param {number} wait */
  repeat(wait) {
    const request = this.pending.at(-1);
    if (!request || this.view.signal.aborted) return;
    try {
      this.view.model.send(request);
    } catch {
      return this.stop();
    }
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      if (this.pending.some(({ idle }) => !idle)) this.notice(WAITING);
      this.repeat(Math.min(2 * wait, LONGEST));
    }, wait);
  }

  /** @param {{page: string, number: number, serial: number, parcel?: string | null}} reply */
  hear({ page, number, serial, parcel }) {
    if (parcel) this.view.store(JSON.parse(parcel));
    const at = page === this.page ? this.pending.findIndex((request) => request.number === number) : -1;
    if (at < 0) return this.send();
    // Python answers in order, so any earlier request was lost. Ask again, if none replaces it.
    const lost = this.pending.splice(0, at), later = [...this.pending, ...this.outbox].map(({ kind }) => kind);
    this.outbox.unshift(...lost.filter(({ kind, needs }) => !needs && ["at", "drag", "try"].includes(kind) && !later.includes(kind)));
    this.pending[0].needs = serial;
    if (this.pending[0].kind === "ping") window.setTimeout(() => this.unjam(number), PATIENCE);
    this.notice("");
    this.send();
  }

  /**
   * An ipywidgets control sends nothing more until its last message is confirmed, which a lost one
   * never is. So if all has been quiet since the ping `number`, free any that still waits.
   * @param {number} number
   */
  async unjam(number) {
    if (this.view.held || this.pending.some(({ kind, number: later }) => kind === "ping" && later > number)) return;
    for (const id of this.view.scene.controls) {
      const control = await this.view.model.widget_manager?.get_model(id);
      if (!(control?._pending_msgs > 0)) continue;
      Object.assign(control, { _pending_msgs: 0, _msg_buffer: null });
      const name = control.has("index") ? "index" : "value";
      control.sync("patch", control, { attrs: { [name]: control.get(name) } });
    }
  }

  stop() {
    clearTimeout(this.timer);
    this.notice(STOPPED);
    this.stopped = true;
  }

  /** @param {string} text */
  notice(text) {
    const element = this.view.part(".nnkit-notice");
    if (!this.stopped && element.textContent !== text) element.textContent = text;
  }
}
