// What the mouse, a finger and the keyboard do in a panel's picture. spots.py says what is where.
import { FINE } from "./painter.js";

/**
 * @import {View} from "./panel.js"
 * @typedef {{name: string, box: boolean, reach: number, heading: string, tips: string[],
 *   shows: string[][], links: number[], times: number[], click: boolean, drag: boolean,
 *   stroke: boolean, ends: number[]}} Spots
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
      if (k) view.line.tell({ kind: "click", name: "caption", k: Number(k), first: true });
    };
  }

  /** @returns {Spots[]} from the bottom up */
  spots() {
    const { pieces, scene } = this.view, inert = scene.whole ? { click: false, drag: false } : {};
    return this.view.frame()[0].flatMap((name) => pieces.get(name))
      .filter(([kind]) => kind === "spots")
      .map(([, ends, facts]) => ({ ...facts, ...inert, ends: pieces.get(ends) }))
      .filter((s) => s.name !== "caption" && s.ends.length)
      .filter((s) => s.click || s.drag || s.tips.length || s.shows.length || s.times.length);
  }

  /** @param {PointerEvent} event */
  place(event) {
    const box = this.view.canvas.getBoundingClientRect(), scale = (FINE * this.view.scene.size[0]) / box.width;
    return [scale * (event.clientX - box.left), scale * (box.bottom - event.clientY)];
  }

  /** @param {PointerEvent} event @param {Spots[]} among @returns {Hit | null} */
  find(event, among) {
    const place = this.place(event), blunt = event.pointerType === "touch" ? 2 : 1;
    for (const spots of among.reverse()) {
      const distances = Array.from({ length: spots.ends.length / 4 }, (_, k) => distance(spots, k, place));
      const k = distances.indexOf(Math.min(...distances));
      if (distances[k] <= blunt * spots.reach) return { spots, k };
    }
    return null;
  }

  /** @param {PointerEvent} event */
  handle(event) {
    return this.find(event, this.spots().filter((s) => s.click || s.drag || s.times.length));
  }

  /** @param {Hit | null} hit */
  hover(hit) {
    if (hit?.spots.name === this.hovered?.name && hit?.k === this.hovered?.k) return;
    this.hovered = hit && { name: hit.spots.name, k: hit.k };
    this.view.refresh();
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    this.hover(this.find(event, this.spots()));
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
      return this.hover(this.find(event, this.spots()));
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
    line.tell({ kind: "drag", name: spots.name, k, path: [...path, place], first });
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
    if (hit?.spots.click) this.view.line.tell({ kind: "click", name: hit.spots.name, k: hit.k, first: true });
  }

  /** ← and → go from spot to spot, ↑ and ↓ to another kind, and Enter clicks. @param {KeyboardEvent} event */
  walk(event) {
    const all = this.spots().filter((spots) => spots.click || spots.tips.length);
    const keys = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"], key = keys.indexOf(event.key);
    if (key < 0 || !all.length || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const kind = all.findIndex(({ name }) => name === this.hovered?.name), way = key % 2 ? 1 : -1;
    if (kind < 0 || key === 2 || key === 3) {
      return this.hover({ spots: all[(kind + (kind < 0 ? 1 : way) + all.length) % all.length], k: 0 });
    }
    const spots = all[kind], k = this.hovered?.k ?? 0, count = spots.ends.length / 4;
    if (key === 4) this.click({ spots, k });
    else this.hover({ spots, k: (k + way + count) % count });
  }

  /** Light the hovered spot and those linked to it, and show its tip. */
  paint() {
    const { canvas, painter, scene } = this.view, tip = this.view.part(".nnkit-tip");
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
    tip.style.left = `${Math.max(Math.min(scale * x - tip.offsetWidth / 2, clientWidth - tip.offsetWidth), 0)}px`;
    tip.style.top = `${above >= 0 || spots.times.length ? Math.max(above, 0) : below}px`;
  }
}
