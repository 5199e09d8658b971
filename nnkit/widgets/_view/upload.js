// Sends a file to the kernel in pieces: a websocket drops a message of over 10 MiB without a word.

/**
 * @typedef {{get(name: "status"): string, on(event: string, listener: (message: any) => void): void,
 *   send(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]): void, widget_manager?: any}} Model
 */

const PIECE = 2 ** 21;
const PATIENCE = 10_000; // milliseconds; Jupyter does not resend a lost message
const GONE = "The kernel has stopped, so any file is gone. Run this cell again, then choose the file.";

/** One button. The transfer belongs to its model, since running the cell again replaces the view. */
export default function () {
  /** @type {Model} */
  let kernel;
  /** @type {{file: File, id: number} | null} */
  let sending = null;
  let timer = 0, gone = false, show = () => {};

  /** Send this until the kernel answers. @param {object} message @param {ArrayBuffer[]} [buffers] */
  function post(message, buffers) {
    clearTimeout(timer);
    if (sending) timer = setTimeout(() => post(message, buffers), PATIENCE);
    try {
      kernel.send(message, undefined, buffers);
    } catch {
      bereave();
    }
  }

  function stop() {
    sending = null;
    clearTimeout(timer);
  }

  function bereave() {
    stop();
    gone = true;
    show();
  }

  /** The kernel asks for the piece from `at` on, or for no more. @param {{id: number, at: number | null}} request */
  async function answer({ id, at }) {
    if (id !== sending?.id) return;
    if (at === null) return stop();
    const piece = await sending.file.slice(at, at + PIECE).arrayBuffer().catch(() => null);
    if (id !== sending?.id) return;
    if (piece) post({ kind: "piece", id, at }, [piece]);
    else post({ kind: "lost" }); // the file was changed or removed meanwhile
  }

  /** @param {{model: Model}} context */
  function initialize({ model }) {
    kernel = model;
    model.on("msg:custom", answer);
    model.on("comm_live_update", bereave);
    model.widget_manager?.kernel?.disposed?.connect(bereave); // a shutdown, in JupyterLab
    post({ kind: "lost" }); // a reloaded page no longer has the file that it was sending
  }

  /** @param {{model: Model, el: HTMLElement}} context */
  function render({ model, el }) {
    const button = '<button class="jupyter-widgets jupyter-button widget-button">';
    el.innerHTML = `${button}Choose a file</button>${button}Forget it</button>
      <input type="file" hidden> <span role="status"></span>`;
    const [choose, forget, input, status] = /** @type {HTMLInputElement[]} */ ([...el.children]);
    show = () => {
      status.textContent = gone ? GONE : model.get("status");
      choose.disabled = forget.disabled = gone;
    };
    model.on("change:status", show);
    model.on("comm_live_update", show);
    show();
    choose.onclick = () => input.click();
    forget.onclick = () => {
      stop();
      post({ kind: "forget" });
    };
    input.onchange = () => {
      const file = input.files?.[0];
      if (!file) return;
      sending = { file, id: Math.random() };
      status.textContent = `Sending ${file.name}: 0%`; // a busy kernel may not say so for a while
      post({ kind: "chosen", id: sending.id, name: file.name, size: file.size });
      input.value = ""; // so that the same file, corrected, can be chosen again
    };
  }

  return { initialize, render };
}
