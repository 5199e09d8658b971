// What the mouse, a finger and the keyboard do in a panel's picture. spots.py says what is where.
import { FINE } from "./painter.js";

/**
 * @import {View} from "./panel.js"
 * @typedef {{name: string, box: boolean, reach: number, heading: string, tips: string[],
 *   shows: string[][], links: number[], times: number[], click: boolean, drag: boolean,
 *   stroke: boolean, buttons: boolean, ends: number[]}} Spots
 * @typedef {{spots: Spots, k: number}} Hit
 */

const STEADY = 4; // pixels that a hand may wander during a click

/** How far a place is from the spot k. @param {Spots} spots @param {number} k @param {number[]} place */
function distance({ ends, box }, k, [x, y]) {
  const [x0, y0, x1, y1] = ends.slice(4 * k, 4 * k + 4);
  if (box) return (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0 ? 0 : Infinity;
  const dx = x1 - x0, dy = y1 - y0;
  const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.hypot(x0 + along * dx - x, y0 + along * dy - y) / FINE;
}

/** Of a square lattice over a box, the cell nearest a place. @param {any[]} cells @param {number[]} box @param {number[]} place */
function cellAt(cells, [left, bottom, right, top], [x, y]) {
  const side = Math.sqrt(cells.length);
  const count = (/** @type {number} */ share) => Math.min(Math.max(Math.floor(side * share), 0), side - 1);
  return cells[side * count((y - bottom) / (top - bottom)) + count((x - left) / (right - left))];
}

export class Pointer {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** @type {{name: string, k: number, clicked?: boolean} | null} */
    this.hovered = null;
    /** @type {Hit | null} */
    this.grabbed = null;
    this.last = [0, 0]; // the drag's latest place, in pixels
    this.dragging = false;
    const { canvas } = view;
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.release(event);
    canvas.onpointerleave = (event) => { if (event.pointerType !== "touch") this.hover(null); };
    canvas.onblur = () => this.hover(null);
    canvas.onkeydown = (event) => this.walk(event);
    // A finger scrolls the page, unless it has landed on something to drag.
    canvas.addEventListener("touchstart", (event) => {
      if (this.grabbed && !this.grabbed.spots.click) event.preventDefault();
    }, { passive: false });
    view.part(".nnkit-caption").onclick = ({ target }) => {
      const k = /** @type {HTMLElement} */ (target).dataset.spot;
      if (k) this.send("caption", Number(k));
    };
  }

  /** @returns {Spots[]} from the bottom up */
  spots() {
    const { pieces } = this.view;
    return this.view.frame()[0].flatMap((name) => pieces.get(name))
      .filter(([kind, , facts]) => kind === "spots" && facts.name !== "caption")
      .map(([, ends, facts]) => ({ ...facts, ends: pieces.get(ends) }));
  }

  /** In a recording, where a gesture on a spot leads, if anywhere. @param {string} name @param {number} k */
  destination(name, k) { return this.view.scene.recorded?.gestures[name]?.to[k]; }

  /** Whether a click or a drag does anything. @param {Hit} hit */
  acts({ spots, k }) {
    const possible = !this.view.scene.recorded || Boolean(this.destination(spots.name, k));
    return spots.times.length > 0 || ((spots.click || spots.drag) && possible);
  }

  /** @param {Hit} hit */
  lights(hit) { return this.acts(hit) || (!hit.spots.buttons && hit.spots.tips.length + hit.spots.shows.length > 0); }

  /** @param {PointerEvent} event */
  place(event) {
    const box = this.view.canvas.getBoundingClientRect(), scale = (FINE * this.view.scene.size[0]) / box.width;
    return [scale * (event.clientX - box.left), scale * (box.bottom - event.clientY)];
  }

  /** @param {PointerEvent} event @param {(hit: Hit) => boolean} wanted @returns {Hit | null} */
  find(event, wanted = this.lights) {
    const place = this.place(event), blunt = event.pointerType === "touch" ? 2 : 1;
    for (const spots of this.spots().reverse()) {
      const distances = Array.from({ length: spots.ends.length / 4 }, (_, k) => distance(spots, k, place));
      const k = distances.indexOf(Math.min(...distances));
      if (distances[k] <= blunt * spots.reach && wanted.call(this, { spots, k })) return { spots, k };
    }
    return null;
  }

  /** @param {PointerEvent} event */
  handle(event) { return this.find(event, this.acts); }

  /** @param {Hit | null} hit */
  hover(hit) {
    if (hit?.spots.name === this.hovered?.name && hit?.k === this.hovered?.k) return;
    this.hovered = hit && { name: hit.spots.name, k: hit.k };
    this.view.refresh();
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    this.hover(this.find(event));
    this.grabbed = this.handle(event);
    if (!this.grabbed) return;
    this.view.canvas.setPointerCapture(event.pointerId);
    this.last = this.place(event).map((v) => v / FINE);
    this.dragging = false;
    this.move(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (!this.grabbed) {
      const spots = this.handle(event)?.spots;
      const cursor = spots?.times.length ? "ew-resize" : spots?.click ? "pointer" : spots?.box ? "crosshair" : "grab";
      this.view.canvas.style.cursor = spots ? cursor : "";
      return this.hover(this.find(event));
    }
    const { spots } = this.grabbed, place = this.place(event);
    if (spots.times.length) {
      const passed = spots.times.findIndex((_, j) => place[0] <= spots.ends[4 * j + 2]);
      const k = passed < 0 ? spots.times.length - 1 : passed;
      this.hover({ spots, k });
      this.view.clock.goTo(spots.times[k]);
    } else if (spots.drag) {
      this.drag(this.grabbed, place.map((v) => v / FINE));
    }
  }

  /** @param {Hit} hit @param {number[]} place */
  drag({ spots, k }, place) {
    const wandered = Math.hypot(place[0] - this.last[0], place[1] - this.last[1]);
    if (spots.stroke && !this.dragging && wandered < STEADY) return;
    // While Python is busy the places add up, so that a stroke loses none of them.
    const { line } = this.view, waiting = this.dragging && line.outbox.at(-1)?.kind === "drag" && line.outbox.pop();
    const { path, first } = waiting || { path: [this.last], first: !this.dragging };
    const box = this.view.scene.recorded?.gestures[spots.name]?.box;
    const to = box && cellAt(this.destination(spots.name, k) ?? [], box, place);
    line.tell({ kind: "drag", name: spots.name, k, path: [...path, place], first, to });
    [this.last, this.dragging] = [place, true];
    this.hover(spots.box ? null : this.grabbed);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const hit = this.handle(event), grabbed = this.grabbed;
    this.grabbed = null;
    if (event.type === "pointerup" && hit?.spots.name === grabbed?.spots.name && hit?.k === grabbed?.k) this.click(hit);
  }

  /** @param {Hit | null} hit */
  click(hit) {
    if (this.hovered) this.hovered.clicked = true;
    if (hit?.spots.click) this.send(hit.spots.name, hit.k);
  }

  /** @param {string} name @param {number} k */
  send(name, k) { this.view.line.tell({ kind: "click", name, k, first: true, to: this.destination(name, k) }); }

  /** ← and → go from spot to spot, ↑ and ↓ to another kind, and Enter clicks. @param {KeyboardEvent} event */
  walk(event) {
    const all = this.spots().filter((spots) => spots.click || spots.tips.length)
      .map((spots) => Array.from({ length: spots.ends.length / 4 }, (_, k) => ({ spots, k })).filter(this.lights, this))
      .filter((hits) => hits.length);
    const keys = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"], key = keys.indexOf(event.key);
    if (key < 0 || !all.length || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const kind = all.findIndex(([{ spots }]) => spots.name === this.hovered?.name), way = key % 2 ? 1 : -1;
    if (kind < 0 || key === 2 || key === 3) return this.hover(all[(kind + (kind < 0 ? 1 : way) + all.length) % all.length][0]);
    const hits = all[kind], at = hits.findIndex(({ k }) => k === this.hovered?.k);
    if (key === 4) this.click(hits[at]);
    else this.hover(hits[(at + way + hits.length) % hits.length]);
  }

  /** Light the hovered spot and those linked to it, and show its tip. */
  paint() {
    const { canvas, painter, scene } = this.view, tip = this.view.part(".nnkit-tip");
    for (const word of this.view.el.querySelectorAll("[data-spot]")) {
      word.toggleAttribute("data-fixed", Boolean(scene.recorded) && !this.destination("caption", Number(word.getAttribute("data-spot"))));
    }
    const all = this.hovered ? this.spots() : [], k = this.hovered?.k ?? 0;
    const spots = all.find(({ name }) => name === this.hovered?.name);
    const text = spots?.tips[k] ? spots.heading + spots.tips[k] : "";
    if (text !== tip.textContent) tip.textContent = text;
    if (!spots || 4 * k >= spots.ends.length) return;
    if (!this.hovered?.clicked) painter.draw(spots.shows[k] ?? []); // or it hides the click's effect
    painter.light({ spots, k });
    for (const other of all) {
      other.links.forEach((link, j) => link === spots.links[k] && painter.light({ spots: other, k: j }));
    }
    const [x0, y0, x1, y1] = spots.ends.slice(4 * k, 4 * k + 4), { clientWidth, clientHeight } = canvas;
    const scale = clientWidth / scene.size[0] / FINE, [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
    const above = clientHeight - scale * (spots.box ? Math.max(y0, y1) : y) - tip.offsetHeight - 10;
    const below = clientHeight - scale * (spots.box ? Math.min(y0, y1) : y) + 10;
    tip.style.left = `${canvas.offsetLeft + Math.max(Math.min(scale * x - tip.offsetWidth / 2, clientWidth - tip.offsetWidth), 0)}px`;
    tip.style.top = `${canvas.offsetTop + (above >= 0 || spots.times.length ? Math.max(above, 0) : below)}px`;
  }
}
