/** A figure with controls. Python declared them, and does everything that follows from them. */

import { lendersFor } from "../runtime/neighbours.js";
import {
  actions,
  all,
  announce,
  coalesced,
  controlValue,
  one,
  outcome,
  show,
  whenNear,
} from "./dom.js";
import { Figure } from "./figure.js";

/** A widget that is only scrolled past is not worth drawing. */
const LINGER_MS = 100;

/**
 * @param {HTMLElement} element
 * @param {import("../app.js").Page} page
 */
export function startWidget(element, { kernel, store, live, data }) {
  /** @type {Record<string, unknown>} */
  const values = {};
  const movedKey = `moved:${element.id}`;
  const { handles = "" } = one(".controls", element).dataset;
  /** The tick box that asks for the page's current data, if the widget has one. */
  const wantsData = one("[data-page-data]", element);
  const reset = one("[data-action=reset]", element);
  const shown = one(".shown", element);
  let [near, outdated, spoken] = [false, true, false];

  /** @type {(asFile?: import("./figure.js").AsFile, owner?: HTMLElement) => Promise<import("../runtime/requests.js").Outcome>} */
  const draw = (asFile, owner) =>
    figure.draw(
      kernel,
      { op: "widget", id: element.id, values: { ...values }, ...asFile },
      { owner },
    );
  const refresh = coalesced(async () => {
    outdated = false;
    if (wantsData?.checked && typeof values[wantsData.name] !== "object") {
      const columns = await kernel.request({ op: "columns", data: await data.request() });
      const arrived = !(columns.problem || columns.stopped); // else it is asked for again
      if (arrived && wantsData.checked) values[wantsData.name] = columns;
    }
    const result = await draw({}, element);
    outdated ||= Boolean(result.problem || result.stopped);
    show(shown, outcome(result));
    if (spoken) announce(`${figure.canvas.ariaLabel} ${one(".readout", shown)?.innerText ?? ""}`);
    spoken = false;
  });

  /** @type {(name: string, value: string | boolean | number[][]) => void} */
  function change(name, value) {
    values[name] = value;
    if (!store.get(`done:${element.id}`)) store.set(`done:${element.id}`, true);
    refresh();
  }

  const figure = new Figure(one(".figure", element), {
    redraw: (extra) => (extra ? draw(extra) : refresh()),
    onOutdated,
    onPoints(points, moving) {
      change(handles, points);
      if (!moving) store.set(movedKey, points);
    },
  });

  function onOutdated() {
    if (near) refresh();
    else outdated = true;
  }

  /** Takes the saved points, which another tab, an import or Reset may have changed. */
  function takePoints() {
    const points = store.get(movedKey);
    reset.hidden = !points;
    if (JSON.stringify(points) === JSON.stringify(values[handles])) return;
    values[handles] = points;
    figure.handles?.forget();
    onOutdated();
  }

  if (handles) {
    store.watch(movedKey, takePoints);
    takePoints();
  }
  if (wantsData) {
    data.addEventListener("change", () => {
      values[wantsData.name] = wantsData.checked;
      if (wantsData.checked) onOutdated();
    });
  }

  element.addEventListener("input", (event) => {
    const control = /** @type {HTMLInputElement} */ (event.target);
    if (!control.name) return;
    if (control.type === "range")
      one(".value", /** @type {Element} */ (control.parentNode)).textContent = control.value;
    change(control.name, controlValue(control));
  });
  element.addEventListener("change", () => {
    spoken = true;
    refresh();
  });
  // Some browsers refill forms on reload, which would leave a control at odds with the figure.
  for (const form of all("form", element)) form.reset();
  actions(element, {
    retry: refresh,
    reset() {
      store.set(movedKey, undefined);
      one(".handles", element).focus(); // the button has gone
    },
  });
  whenNear(element, async (isNear) => {
    near = isNear;
    await Promise.all([live, new Promise((resolve) => setTimeout(resolve, LINGER_MS))]);
    if (near && outdated) refresh();
  });
  // With a neighbour's Python at hand, a frame can be live by the time that it is seen.
  if (lendersFor(kernel).some(({ ready }) => ready) && element.clientWidth) refresh();
}
