// Renews the still picture under a live panel, so that a saved notebook reopens as it was left.
// It writes to JupyterLab's notebook itself: after a reload, the kernel cannot reach that output.
import { Painter } from "./painter.js";

/** @import {View} from "./panel.js" */

const SHARP = 1.5;

/** @param {View} view */
export function renewStill(view) {
  const { model, scene } = view;
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let i = 0; i < outputs?.length; i++) {
      const { data, metadata } = outputs.get(i);
      if (metadata.nnkit === scene.serial || !String(data["text/html"]).includes(`nnkit-still-${scene.name}`)) continue;
      const [width, height] = scene.size.map((side) => SHARP * side), [order, caption] = view.frame();
      const painter = new Painter(Object.assign(document.createElement("canvas"), { width, height }), view.pieces);
      painter.zoom = SHARP;
      painter.draw(order);
      const src = painter.canvas.toDataURL(), alt = view.canvas.ariaLabel;
      const { body } = new DOMParser().parseFromString(data["text/html"], "text/html");
      const image = Object.assign(body.getElementsByTagName("img")[0], { src, alt });
      const words = /** @type {Element} */ (image.nextElementSibling);
      words.innerHTML = `${caption}<br><small></small>`;
      words.lastElementChild?.append(scene.summary);
      outputs.set(i, {
        output_type: "display_data",
        data: { ...data, "text/html": body.innerHTML, "image/png": src.split(",")[1] },
        metadata: { "image/png": { ...metadata["image/png"], alt }, nnkit: scene.serial },
      });
    }
  }
}
