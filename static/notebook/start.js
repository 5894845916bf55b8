/** The ways into the notebook. Everything else about it loads when one of them is first used. */

import { loadScript } from "../runtime/scripts.js";
import { isExportedWork } from "../storage/work.js";
import { actions, one, outcome, show, whenNear } from "../ui/dom.js";
import { Output } from "../ui/output.js";
import { showViewOf } from "../ui/views.js";
import { filesOf } from "./files.js";
import { lessonCells } from "./lesson-cells.js";

/**
 * @typedef {import("../app.js").Page} Page
 * @typedef {Pick<Page, "store" | "kernel">} Reader as much of a page as showing a notebook takes
 * @typedef {Awaited<ReturnType<typeof load>>["tools"]} Tools
 */

/** @type {import("./view.js").NotebookView | undefined} */
let view;

/**
 * The lazy script is handed the page's own editor and output, so that it carries no second copy.
 * @param {Reader} page
 */
async function load(page) {
  /** @type {[typeof import("../lazy/workbook.js"), typeof import("../lazy/markup.js"), typeof import("../lazy/editor.js")]} */
  const [script, markup, { Editor, highlighted }] = await Promise.all([
    loadScript(page.kernel.assets, "workbook"),
    loadScript(page.kernel.assets, "markup"),
    loadScript(page.kernel.assets, "editor"),
  ]);
  const { kernel, store } = page;
  const tools = { kernel, store, files: filesOf(page), markup, Editor, Output, highlighted };
  return { script, tools };
}

/**
 * Gives nothing if the view could not be fetched, and says so in its place.
 * @param {Page} page
 */
async function opened(page) {
  const element = one("#notebook");
  try {
    const { script, tools } = await load(page);
    view ??= new script.NotebookView(element, tools);
  } catch (error) {
    const problem = /** @type {Error} */ (error).message;
    show(one(".nb-message", element), outcome({ problem, retry: true }));
  }
  await view?.ready;
  return view;
}

/**
 * Whether a dropped file is for the notebook, and not for Your data.
 * @param {File} file
 */
export function notebookTakes(file) {
  /** @param {string} view */
  const isOnShow = (view) => one(view)?.closest(".view[hidden]") === null;
  if (!one("#notebook")) return false;
  const isZip = /\.zip$/i.test(file.name) && !isOnShow("#own-data");
  return isOnShow("#notebook") || isZip || /\.ipynb$/i.test(file.name);
}

/**
 * @param {HTMLElement} element
 * @param {Page} page
 */
export function startNotebook(element, page) {
  whenNear(element, (near) => near && opened(page));
  actions(one(".nb-message", element), { retry: () => opened(page) });
  const input = one("input[type=file]", element);
  input.addEventListener("change", async () => {
    const chosen = [...input.files];
    input.value = "";
    showViewOf(element);
    if (chosen.length) (await opened(page))?.add(chosen);
  });
  /** @param {DragEvent} event */
  const dropped = async ({ dataTransfer }) => {
    const files = [...(dataTransfer?.files ?? [])];
    if (!dataTransfer || !files.length || !notebookTakes(files[0])) return;
    // A folder can be read only through its entry, which must be taken before the event ends.
    const entries = [...dataTransfer.items]
      .filter(({ kind }) => kind === "file")
      .map((item) => item.webkitGetAsEntry());
    if (await isExportedWork(files[0])) return;
    showViewOf(element);
    (await opened(page))?.add(
      files.map((file, i) => (entries[i]?.isDirectory ? entries[i] : file)),
    );
  };
  addEventListener("drop", dropped, { capture: true });
}

/**
 * Adds a cell to the open notebook, and shows it. Nothing runs.
 * @param {Page} page
 * @param {import("./view.js").Sent} sent
 */
export async function sendToNotebook(page, sent) {
  showViewOf(one("#notebook"));
  await (await opened(page))?.receive(sent);
}

/**
 * A saved notebook as plain elements, with its pictures inside them.
 * @param {Reader} page
 * @param {string} id
 * @returns {Promise<Element>}
 */
export async function readable(page, id) {
  const { script, tools } = await load(page);
  return script.readable(await script.Notebook.open(page.store, id), tools);
}

/**
 * Downloads the lesson as a notebook, with the learner's code and what the page shows for it.
 * @param {Page} page
 * @param {HTMLElement} owner
 */
export async function exportLesson(page, owner) {
  await (await load(page)).script.exportLesson(page, lessonCells, owner);
}
