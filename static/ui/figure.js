/** A canvas that Python draws on, with its legend, its table of values and its draggable points. */

import { actions, all, download, one, show } from "./dom.js";
import { Handles } from "./handles.js";
import { currentTheme } from "./theme.js";

/** @typedef {import("../runtime/messages.js").SceneEvent} SceneEvent */
/** @typedef {{width: number, height: number, description: string}} Picture */
/** @typedef {{format?: string}} AsFile asks for a file of that type in place of pixels */
/** @typedef {import("../runtime/requests.js").Operations} Operations */

/** @type {(canvas: HTMLCanvasElement, event: Picture, data: Uint8Array<ArrayBuffer>) => void} */
export function paint(canvas, { width, height, description }, data) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pixels = new ImageData(new Uint8ClampedArray(data.buffer), width, height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  canvas.setAttribute("aria-label", description);
}

export class Figure {
  #drawnFor = "";
  /** Width, height and zoom. Kept, since measuring would lay the page out again in every frame. @type {number[] | undefined} */
  #size;

  /**
   * @param {HTMLElement} element
   * @param {object} owner
   * @param {(extra?: AsFile) => unknown} owner.redraw asks Python again, perhaps for a file
   * @param {() => unknown} [owner.onOutdated] its size or theme has changed, perhaps out of sight
   * @param {(points: number[][], moving: boolean) => void} [owner.onPoints]
   */
  constructor(element, { redraw, onOutdated = redraw, onPoints }) {
    this.element = element;
    this.stage = one(".stage", element);
    this.canvas = one("canvas", element);
    this.values = one("details.values", element);
    this.handles =
      onPoints && one(".handles", element) ? new Handles(element, onPoints) : undefined;

    const check = () => {
      const isDrawn = this.#drawnFor && this.stage.clientWidth;
      if (isDrawn && this.#drawnFor !== JSON.stringify(this.request().viewport)) onOutdated();
    };
    const watchRatio = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, {
        once: true,
      });
      check();
    };
    watchRatio();
    new ResizeObserver(() => {
      this.#size = undefined;
      check();
    }).observe(this.stage);
    addEventListener("themechange", check);
    this.values.addEventListener("toggle", () => this.values.open && redraw());
    actions(element, {
      png: () => redraw({ format: "png" }),
      svg: () => redraw({ format: "svg" }),
    });
  }

  /** The plot's type and marks grow with the page's, as on a projector. */
  #measure() {
    const zoom = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return [(this.stage.clientWidth || 640) / zoom, (this.stage.clientHeight || 340) / zoom, zoom];
  }

  /** What Python needs to know to draw here. */
  request() {
    this.#size ??= this.#measure();
    const [width, height, zoom] = this.#size;
    const viewport = { width, height, ratio: devicePixelRatio * zoom, theme: currentTheme() };
    return { viewport, tables: this.values.open };
  }

  /**
   * @template {keyof Operations} Op
   * @param {import("../runtime/kernel.js").Kernel} kernel
   * @param {{op: Op} & AsFile & Omit<Operations[Op]["request"], "viewport">} request
   * @param {{owner?: HTMLElement, isCurrent?: () => boolean}} options
   * @returns {Promise<import("../runtime/requests.js").Result<Op>>}
   */
  draw(kernel, request, { owner, isCurrent = () => true } = {}) {
    const wanted = this.request();
    if (!request.format) this.#drawnFor = JSON.stringify(wanted.viewport);
    /** @type {import("../runtime/requests.js").OnEvent} */
    const onEvent = (event, data) => {
      if (data && event.type === "file") download(event.name, data);
      else if (data && event.type === "scene" && isCurrent()) this.#show(event, data);
    };
    return kernel.request(/** @type {any} */ ({ ...request, ...wanted }), { onEvent, owner });
  }

  /** @type {(event: SceneEvent, data: Uint8Array<ArrayBuffer>) => void} */
  #show(event, data) {
    paint(this.canvas, event, data);
    this.element.dataset.state = "live";
    for (const preview of all("img", this.stage)) preview.remove(); // decoded, it is megabytes
    show(one(".keys", this.element), [event.legend]);
    show(one("div", this.values), event.tables);
    this.handles?.update(event.handles);
  }

  /** Shows nothing, rather than a picture that is no longer true. */
  clear() {
    this.element.dataset.state = "empty";
    this.handles?.update(null);
  }
}
