/** The model half of Your data. Python writes the form and the report; this passes choices back. */

import {
  actions,
  announce,
  button,
  coalesced,
  controlValue,
  one,
  outcome,
  show,
} from "../ui/dom.js";
import { Figure } from "../ui/figure.js";
import { bringToTop } from "../ui/place.js";
import { takingActions } from "./taking.js";

/** The fields that a new file starts with: no model yet, and the solvers have not been given it. */
export const NEW_MODEL = { formula: "", fresh: true };

const PARTS = /** @type {const} */ (["mistake", "model", "tabs", "above", "picked", "report"]);
/** A control whose name starts so changes only what is on show. */
const LOOK = "look:";

const laidOut = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/**
 * @param {HTMLElement} owner holds parts/model.html
 * @param {import("../app.js").Page} page
 */
export function startModel(owner, page) {
  const { kernel, store, data } = page;
  const element = one(".modelling", owner);
  const [formula, message, plotted] = ["[name=formula]", ".model-message", ".plotted"].map((s) =>
    one(s, element),
  );
  const figure = new Figure(one(".figure", element), {
    redraw: (extra) => (extra ? draw(extra) : redraw()),
  });
  /** @type {import("../runtime/messages.js").Looking} */
  let looking = {};
  /** Choices are carried out one at a time, since each builds on the last. */
  let choices = Promise.resolve();
  let updating = Promise.resolve();
  let [waiting, isRead, isTyping, shownFor] = [0, false, false, ""];

  const state = () => JSON.stringify([isRead, data.own, looking]);
  const subject = async () => ({ data: await data.request("own"), looking });

  /** @param {import("../ui/figure.js").AsFile} extra */
  async function draw(extra) {
    const asked = state();
    const request = { op: /** @type {const} */ ("diagnose"), ...(await subject()), ...extra };
    const result = await figure.draw(kernel, request, {
      owner,
      isCurrent: () => asked === state(),
    });
    if (asked !== state()) return;
    plotted.ariaBusy = "false";
    if (!outcome(result).length) return;
    figure.clear();
    show(message, withRetry(result));
  }
  const redraw = coalesced(async () => plotted.hidden || draw({}));

  /** @param {import("../runtime/requests.js").Outcome} result */
  function withRetry(result) {
    shownFor = "";
    return [...outcome(result), result.stopped ? button("Retry", "retry") : null];
  }

  /** Resolves when the view is up to date, even if an earlier call is doing the work. */
  function update() {
    updating = Promise.all([updating, analyse()]).then(() => {});
    return updating;
  }

  const analyse = coalesced(async () => {
    const asked = state();
    if (!isRead || waiting || asked === shownFor) return;
    element.ariaBusy = "true";
    const result = await kernel.request({ op: "analyse", ...(await subject()) }, { owner });
    if (waiting || asked !== state()) return;
    shownFor = asked;
    const isResized = showAnalysis(result);
    if (isResized) await laidOut();
    await redraw();
    // Only now, so that the playground's work on it does not delay the summary.
    if (result.has_features && data.own?.fields.fresh && asked === state()) {
      change({ fresh: null });
      shownFor = state();
      data.choose("own");
    }
  });

  /**
   * @param {import("../runtime/requests.js").Result<"analyse">} result
   * @returns {boolean} whether the picture has a new size
   */
  function showAnalysis(result) {
    element.hidden = false;
    element.ariaBusy = "false";
    show(message, result.model ? [] : withRetry(result));
    show(one(".taken", element), []);
    // If Python gave no answer the form stays, so that a smaller model can be chosen.
    for (const part of PARTS) {
      const stays = !result.model && ["model", "tabs"].includes(part);
      if (!stays) show(one(`.${part}`, element), result[part] ?? []);
    }
    if (!isTyping) formula.value = result.formula ?? data.own?.fields.formula ?? "";
    one(".results", element).hidden = !(result.fitted && result.tab === "Fit");
    announce(result.spoken ?? message.textContent);

    const layout = `${result.tab}:${result.panels}`;
    const isResized = plotted.dataset.layout !== layout;
    if (isResized) figure.clear();
    Object.assign(plotted, { hidden: !result.panels, ariaBusy: "true" });
    Object.assign(plotted.dataset, { layout, panels: Math.min(result.panels ?? 0, 9) });
    return isResized;
  }

  /** @param {Record<string, string | boolean | null>} changes null removes a field */
  function change(changes) {
    const entries = Object.entries({ ...data.own?.fields, ...changes });
    const fields = Object.fromEntries(entries.filter(([, value]) => value !== null));
    store.set("own", { ...data.own, fields });
  }

  /** @type {(name: string, value: string | boolean) => void} */
  function choose(name, value) {
    if (name.startsWith(LOOK)) {
      looking = { ...looking, [name.slice(LOOK.length)]: value };
      // The button that changes the tab is about to go, and would take the focus with it.
      one(`.tabs input[name="${name}"][value="${CSS.escape(String(value))}"]`, element)?.focus();
      return void update();
    }
    if (!waiting++) kernel.stop(owner, 500);
    element.ariaBusy = "true";
    const stamp = data.own?.stamp;
    choices = choices.then(async () => {
      const result = await kernel.request({
        op: "choose",
        name,
        value,
        data: await data.request("own"),
      });
      waiting--;
      if (result.changes && stamp === data.own?.stamp) {
        if (result.moves_points) store.set("points:own", undefined);
        change(result.changes);
      }
      isTyping ||= name === "formula" && !result.changes; // so that the text stays in its box
      shownFor = "";
      const updated = update();
      if (!result.changes) updated.then(() => show(message, outcome(result)));
    });
  }

  /** @param {HTMLInputElement} control */
  function use(control) {
    if (control === formula) isTyping = false;
    if (control.name) choose(control.name, controlValue(control));
  }

  element.addEventListener("change", (/** @type {any} */ event) => {
    event.stopPropagation();
    if (event.target !== formula || isTyping) use(event.target);
  });
  element.addEventListener("click", (/** @type {any} */ { target }) => {
    if (target.matches("button[name]")) use(target);
  });
  element.addEventListener("input", (/** @type {any} */ { target, inputType }) => {
    if (target === formula) isTyping = true;
    else if (target.localName === "textarea" && inputType === "insertFromPaste") use(target);
  });
  formula.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    use(formula);
    // The results are below it, and would be off the screen.
    if (formula.getBoundingClientRect().top > innerHeight / 2) bringToTop(formula.parentElement);
  });
  figure.canvas.addEventListener(
    "click",
    async (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
      const at = [offsetX / figure.canvas.clientWidth, offsetY / figure.canvas.clientHeight];
      const { row } = await kernel.request({
        op: "pick",
        at,
        ...(await subject()),
        ...figure.request(),
      });
      choose(`${LOOK}row`, String(row ?? ""));
    },
  );
  actions(element, { retry: update, ...takingActions(page, one(".taken", element)) });

  return {
    /** The file has been read, perhaps in a new way. */
    refresh() {
      isRead = true;
      return update();
    },
    /** There is no table to fit. */
    clear() {
      [isRead, isTyping, shownFor, looking] = [false, false, "", {}];
      element.hidden = plotted.hidden = true;
      figure.clear();
      for (const part of PARTS) show(one(`.${part}`, element), []);
    },
  };
}
