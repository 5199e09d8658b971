// Replays a panel's recorded shapes on a canvas. recorder.py writes them.

/**
 * @import {Hit} from "./pointer.js"
 * @typedef {[fill: string | null, stroke: string | null, width: number, dashes: number[], cap: CanvasLineCap]} Style
 */

export const FINE = 16; // a place is in sixteenths of a pixel
const FONT = '"DejaVu Sans", Verdana, sans-serif';
const ROLES = ["paper", "ink", "negative", "positive"];
const RECORDED = [[255, 255, 255], [0, 0, 0], [230, 138, 0], [0, 114, 178]]; // those, in Python
const STAMPED_FROM = 12; // markers

/** Draws pieces on one canvas, in the colours of a theme. */
export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {Map<string, any>} pieces */
  constructor(canvas, pieces, alpha = false) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha }));
    this.pieces = pieces;
    this.theme = RECORDED;
    this.zoom = 1;
    /** @type {Map<string, HTMLCanvasElement>} */
    this.images = new Map();
    /** @type {Map<string, string>} */
    this.colours = new Map();
  }

  /** Take the roles' colours from the CSS variables. @param {HTMLElement} element */
  readTheme(element) {
    const style = getComputedStyle(element);
    const probe = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    this.theme = ROLES.map((role, i) => {
      probe.fillStyle = style.getPropertyValue(`--nnkit-${role}`) || `rgb(${RECORDED[i]})`;
      probe.fillRect(0, 0, 1, 1);
      return [...probe.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    });
    this.images.clear();
    this.colours.clear();
  }

  /**
   * Recolour, in place, the RGB at `at`. Any colour is some white, some black and a pure hue. The
   * white becomes paper and the black ink; the negative and the positive hue have their own roles.
   * @param {number[] | Uint8ClampedArray} rgb
   */
  recolour(rgb, at = 0, rolesOnly = false) {
    const { theme } = this, paper = theme[0], ink = theme[1]; // for every pixel, so nothing is unpacked
    const red = rgb[at], green = rgb[at + 1], blue = rgb[at + 2];
    const white = Math.min(red, green, blue), most = Math.max(red, green, blue);
    const warm = red > blue, known = RECORDED[warm ? 2 : 3];
    const share = (most - white) / (warm ? known[0] : known[2]);
    const isRole = green >= white && white === (warm ? blue : red)
      && Math.abs(green - white - share * known[1]) < 3;
    if (rolesOnly && !isRole) return;
    const black = isRole ? 255 - white - 255 * share : 255 - most;
    for (let c = 0; c < 3; c++) {
      const hue = isRole ? share * theme[warm ? 2 : 3][c] : rgb[at + c] - white;
      rgb[at + c] = (white * paper[c] + black * ink[c]) / 255 + hue;
    }
  }

  /** @param {string} hex #rrggbb or #rrggbbaa */
  colour(hex) {
    const known = this.colours.get(hex);
    if (known) return known;
    const rgba = [1, 3, 5, 7].map((i) => parseInt(hex.slice(i, i + 2) || "ff", 16));
    // A mid tone such as a pink line reads on any paper, and would fade on a dark one.
    // A role's tint is a ground for ink, so it follows the paper.
    const [least, , most] = rgba.slice(0, 3).sort((a, b) => a - b);
    this.recolour(rgba, 0, least >= 60 && most <= 220 && most - least >= 60);
    const css = `rgb(${rgba[0]} ${rgba[1]} ${rgba[2]} / ${rgba[3] / 255})`;
    this.colours.set(hex, css);
    return css;
  }

  /** @param {number} x */
  x(x) { return (x * this.zoom) / FINE; }
  /** @param {number} y */
  y(y) { return this.canvas.height - (y * this.zoom) / FINE; }

  /** @param {number[]} box @returns {[number, number, number, number]} */
  rectangle([left, bottom, right, top]) {
    const x = Math.round(this.x(left)), y = Math.round(this.y(top));
    return [x, y, Math.round(this.x(right)) - x, Math.round(this.y(bottom)) - y];
  }

  /** @param {string[]} order */
  draw(order) {
    const pen = this.pen;
    for (const name of order) {
      pen.save();
      for (const [kind, ...facts] of this.pieces.get(name)) {
        if (kind !== "spots") /** @type {any} */ (this)[kind](...facts);
      }
      pen.restore();
    }
  }

  /** @param {number[] | null} box @param {number[]} [xy] @param {string} [letters] an outline within it */
  clip(box, xy, letters) {
    const pen = this.pen;
    pen.restore();
    pen.save();
    if (box) {
      pen.beginPath();
      pen.rect(...this.rectangle(box));
      pen.clip();
    }
    if (xy && letters) {
      this.path([null, null, 0, [], "butt"], xy, letters);
      pen.clip();
    }
  }

  /** @param {Style} style @param {number[]} xy @param {string} letters @param {number[]} [at] the places of a marker */
  path(style, xy, letters, at) {
    if (at && at.length > 2 * STAMPED_FROM) return this.stamp(style, xy, letters, at);
    const pen = this.pen, [fill, stroke, width, dashes, cap] = style;
    // Level and upright lines go on whole pixels, or they would blur.
    const square = letters.length <= 5 && [...letters].every(
      (letter, i) => "MZ".includes(letter) || xy[2 * i] === xy[2 * i - 2] || xy[2 * i + 1] === xy[2 * i - 1],
    );
    pen.lineWidth = square ? Math.max(Math.round(width * this.zoom), 1) : width * this.zoom;
    const half = stroke ? (pen.lineWidth % 2) / 2 : 0;
    const snap = (/** @type {number} */ v) => (square ? Math.round(v - half) + half : v);
    pen.lineCap = cap;
    pen.lineJoin = "round";
    pen.setLineDash(dashes.map((dash) => dash * this.zoom));
    if (fill) pen.fillStyle = this.colour(fill);
    if (stroke) pen.strokeStyle = this.colour(stroke);
    const origins = at ?? [0, 0];
    for (let m = 0; m < origins.length; m += 2) {
      const x = (/** @type {number} */ i) => snap(this.x(origins[m] + xy[2 * i]));
      const y = (/** @type {number} */ i) => snap(this.y(origins[m + 1] + xy[2 * i + 1]));
      pen.beginPath();
      for (let i = 0; i < letters.length; i++) {
        if (letters[i] === "M") pen.moveTo(x(i), y(i));
        else if (letters[i] === "L") pen.lineTo(x(i), y(i));
        else if (letters[i] === "Q") pen.quadraticCurveTo(x(i), y(i), x(++i), y(i));
        else if (letters[i] === "C") pen.bezierCurveTo(x(i), y(i), x(++i), y(i), x(++i), y(i));
        else pen.closePath();
      }
      if (fill) pen.fill();
      if (stroke) pen.stroke();
    }
  }

  /**
   * Draw a marker once and copy it to whole pixels, as matplotlib does. One by one, a data set's
   * points would take most of a frame's time.
   * @param {Style} style @param {number[]} xy @param {string} letters @param {number[]} at
   */
  stamp(style, xy, letters, at) {
    const reach = Math.ceil(this.x(Math.max(...xy.map(Math.abs)) + FINE * style[2])) + 0.5;
    const marker = this.remember(`${this.zoom} ${style} ${xy}`, () => {
      const small = new Painter(Object.assign(document.createElement("canvas"), { width: 2 * reach, height: 2 * reach }), this.pieces, true);
      Object.assign(small, { theme: this.theme, zoom: this.zoom });
      small.path(style, xy, letters, [reach, reach].map((v) => (FINE * v) / this.zoom));
      return small.canvas;
    });
    for (let m = 0; m < at.length; m += 2) {
      this.pen.drawImage(marker, Math.round(this.x(at[m]) - reach), Math.round(this.y(at[m + 1]) - reach));
    }
  }

  /** @param {string} name @param {() => HTMLCanvasElement} make */
  remember(name, make) {
    if (this.images.size > 300) this.images.clear();
    if (!this.images.has(name)) this.images.set(name, make());
    return /** @type {HTMLCanvasElement} */ (this.images.get(name));
  }

  /** @param {number[]} ends @param {string} inks 8 hex digits each @param {number[]} widths */
  lines(ends, inks, widths) {
    const pen = this.pen;
    pen.setLineDash([]);
    for (let i = 0; 4 * i < ends.length; i++) {
      const ink = (8 * i) % inks.length;
      pen.strokeStyle = this.colour(`#${inks.slice(ink, ink + 8)}`);
      pen.lineWidth = this.x(widths[i % widths.length]);
      pen.beginPath();
      pen.moveTo(this.x(ends[4 * i]), this.y(ends[4 * i + 1]));
      pen.lineTo(this.x(ends[4 * i + 2]), this.y(ends[4 * i + 3]));
      pen.stroke();
    }
  }

  /** @param {string} name @param {number[]} box */
  image(name, box) {
    this.pen.drawImage(this.remember(name, () => this.unpack(this.pieces.get(name))), ...this.rectangle(box));
  }

  /** @param {[number, number, number, string]} image each colour by itself, as rises from row to row */
  unpack([height, width, channels, data]) {
    const rises = atob(data), image = new ImageData(width, height), pixels = image.data;
    pixels.fill(255);
    for (let c = 0; c < channels; c++) {
      for (let x = 0; x < width; x++) {
        for (let y = 0, value = 0; y < height; y++) {
          value = (value + rises.charCodeAt((c * height + y) * width + x)) & 255;
          pixels[4 * ((height - 1 - y) * width + x) + c] = value;
        }
      }
    }
    // On white paper, a slightly softer ink is not worth a pass over every pixel.
    const themed = this.theme.some((rgb, i) => ROLES[i] !== "ink" && String(rgb) !== String(RECORDED[i]));
    if (themed) for (let at = 0; at < pixels.length; at += 4) this.recolour(pixels, at);
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
  }

  /**
   * @param {string} text @param {number[]} place x, y and width @param {number} angle
   * @param {CanvasTextAlign} align @param {string} font @param {string} colour
   */
  text(text, [x, y, width], angle, align, font, colour) {
    const pen = this.pen, room = width / FINE;
    pen.translate(this.x(x), this.y(y));
    pen.rotate((-angle * Math.PI) / 180);
    pen.scale(this.zoom, this.zoom);
    pen.font = `${font} ${FONT}`;
    pen.textAlign = align;
    pen.fillStyle = this.colour(colour);
    pen.fillText(text, align === "left" ? 0 : align === "right" ? room : room / 2, 0, room + 1);
    pen.resetTransform();
  }

  /** Ring a spot. @param {Hit} hit */
  light({ spots, k }) {
    const [x0, y0, x1, y1] = spots.ends.slice(4 * k, 4 * k + 4);
    if (spots.times.length) {
      const x = (x0 + x1) / 2;
      this.path([null, "#00000066", 1, [], "butt"], [x, y0, x, y1], "ML");
    } else if (spots.box && !spots.drag) {
      this.path([null, "#000000", 2, [], "butt"], [x0, y0, x1, y0, x1, y1, x0, y1, 0, 0], "MLLLZ");
    } else if (!spots.box) {
      const width = x0 === x1 && y0 === y1 ? 16 : 8;
      this.path([null, "#00000040", width, [], "round"], [x0, y0, x1 + 1, y1 + 1], "ML");
    }
  }
}
