/**
 * Keeps what each block last showed, so that a hand-in has the outputs and plots of an earlier
 * visit, or of another frame, without running anything.
 */

import { fingerprint } from "../storage/store.js";
import { all, one } from "../ui/dom.js";
import { stillOf } from "./still.js";

const RESULTS = ".output, div.answer, .report, .readout, .stage canvas, [data-hand-in]";
/** The fields of a data file that change no fit. */
const NO_RESULT = /^(fresh$|kept:|at:|new_rows$)/;
/** For results that change with every move of the hand. */
const QUIET_MS = 1500;

/**
 * @typedef {object} Outline what a hand-in needs to know of a block
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {boolean} graded
 * @property {import("./still.js").Still[]} question
 * @property {{text: string, shown: import("./still.js").Still[]}[]} choices as saved, and as shown
 * @property {{key: string, label: string}[]} editors
 */

/** @param {HTMLElement} block */
const editorsOf = (block) =>
  all("[data-code]", block).map(({ dataset }) => ({
    key: `code:${dataset.code}`,
    label: dataset.label,
  }));

/** The outermost results that are on show. @param {HTMLElement} block */
const resultsIn = (block) =>
  all(RESULTS, block).filter(
    (result) =>
      !result.parentElement.closest(RESULTS) &&
      !block.contains(result.closest("[hidden]")) &&
      (result.firstChild || result.matches("canvas")),
  );

/** @type {(block: HTMLElement) => Outline} */
export const outlineOf = (block) => ({
  id: block.id,
  kind: block.dataset.kind ?? "",
  title: block.dataset.title ?? block.id,
  graded: "points" in block.dataset,
  question: all(".task", block).flatMap(stillOf),
  choices: all("li [type=radio]", block).map((choice) => ({
    text: choice.value,
    shown: stillOf(choice.parentElement),
  })),
  editors: editorsOf(block),
});

/**
 * A fingerprint of the learner's own work in a block, or "" if there is none.
 * @param {Pick<Outline, "id" | "kind" | "editors">} block
 * @param {(key: string) => any} item
 */
export function stateOf({ id, kind, editors }, item) {
  const state = [
    ...editors.map(({ key }) => item(key)?.code),
    item(`moved:${id}`),
    kind === "own-data" ? item("own") : undefined,
    kind === "playground" ? item(`points:${item("dataset")}`) : undefined,
  ];
  return state.some((part) => part !== undefined)
    ? fingerprint(
        JSON.stringify(state, (name, value) => (NO_RESULT.test(name) ? undefined : value)),
      )
    : "";
}

/**
 * @param {import("../storage/store.js").Store} store
 * @returns {() => Promise<unknown>} keeps at once whatever is still waiting to be kept
 */
export function startKeepingShown(store) {
  /** Each block whose results have changed: its item's key, and what they came from. @type {Map<HTMLElement, {key: string, of: string, file?: string}>} */
  const changed = new Map();
  let timer = 0;
  /** @type {Promise<unknown>} */
  let keeping = Promise.resolve();

  function keepAll() {
    const work = [...changed].map(async ([block, { key, ...source }]) => {
      // A failed download is no result, and must not replace one.
      if (one("[data-action=retry]", block)) return;
      const still = resultsIn(block).flatMap(stillOf);
      if (!still.length) return; // an edited block starts empty after a reload
      store.set(key, { ...source, stamp: await store.attach(new Blob([JSON.stringify(still)])) });
    });
    changed.clear();
    keeping = Promise.all([keeping, ...work]);
    return keeping;
  }

  /** @param {HTMLElement} block */
  function noteChange(block) {
    const of = stateOf(
      { id: block.id, kind: block.dataset.kind ?? "", editors: editorsOf(block) },
      (key) => store.get(key),
    );
    const tab = one(".tabs :checked", block)?.value;
    const key = `shown:${block.id}${tab ? `:${tab}` : ""}`;
    changed.delete(block);
    if (!of) return void (store.get(key) && store.set(key, undefined));
    const file = block.id === "own-data" ? store.get("own").stamp : undefined;
    changed.set(block, { key, of, file });
    clearTimeout(timer);
    timer = window.setTimeout(keepAll, block.matches(".cell, .exercise, .scratch") ? 0 : QUIET_MS);
  }

  /** @param {MutationRecord} record */
  const isNewResult = ({ target }) => {
    const element = target instanceof Element ? target : target.parentElement;
    // While it is busy a block still shows its last result, or the one from the build.
    return (
      element?.closest(RESULTS) &&
      !element.closest(":is(.output, .answer)[aria-busy=true], [data-built]")
    );
  };
  for (const block of all("[data-kind]")) {
    new MutationObserver((records) => records.some(isNewResult) && noteChange(block)).observe(
      block,
      {
        subtree: true,
        childList: true,
        characterData: true,
        attributeFilter: ["aria-label", "aria-busy", "width"],
      },
    );
    one(".tabs", block)?.addEventListener("click", keepAll); // before another tab takes its place
  }
  // What was shown of a data file must not outlast it.
  store.watch("own", () => {
    for (const [id, { file }] of store.list("shown"))
      if (file && file !== store.get("own")?.stamp) store.set(`shown:${id}`, undefined);
  });
  document.addEventListener("visibilitychange", keepAll);
  return keepAll;
}
