/** Brings the page to life: opens the learner's work, then starts each block. */

import { startNotebook } from "./notebook/start.js";
import { startOwnData } from "./reading/own-data.js";
import { startCell } from "./ui/cell.js";
import { CurrentData } from "./ui/current-data.js";
import { startDialogs } from "./ui/dialogs.js";
import { all, one } from "./ui/dom.js";
import { isolate, lessonBlocks } from "./ui/embedding.js";
import { watchForObstacles } from "./ui/obstacle.js";
import { fetchAhead, startOffline } from "./ui/offline.js";
import { Playground } from "./ui/playground.js";
import { startQuiz } from "./ui/quiz.js";
import { endRush } from "./ui/rush.js";
import { openWork } from "./ui/saved-work.js";
import { startStatus } from "./ui/status.js";
import { offerStrayCode } from "./ui/stray-code.js";
import { startAt, startViews } from "./ui/views.js";
import { startWidget } from "./ui/widget.js";

/**
 * @typedef {{lesson: string, title: string, datasets: string[], mostBytes: number, edition: string, cells: {id: string, code: string}[]}} Config
 * @typedef {object} Page
 * @property {Config} config
 * @property {import("./runtime/kernel.js").Kernel} kernel
 * @property {import("./storage/store.js").Store} store
 * @property {CurrentData} data
 * @property {Promise<unknown>} live resolves when the playground no longer needs Python to itself
 * @property {() => void} onLive
 */

/** @type {Record<string, (element: HTMLElement, page: Page) => unknown>} */
const BLOCKS = {
  playground: (element, page) => new Playground(element, page),
  scratch: startCell,
  cell: startCell,
  exercise: startCell,
  widget: startWidget,
  quiz: startQuiz,
  number: startQuiz,
  written: startQuiz,
  "own-data": startOwnData,
  notebook: startNotebook,
};

/** @param {{config: Config, kernel: import("./runtime/kernel.js").Kernel}} boot */
async function start({ config, kernel }) {
  const embedded = new URLSearchParams(location.search).get("embed");
  if (embedded !== null) isolate(embedded);
  else startViews();
  const { store, at } = await openWork(config);
  offerStrayCode(store, lessonBlocks);
  const blocks = all("[data-kind]");

  let onLive = () => {};
  const playgroundFirst = window === parent && one("#playground");
  const live = new Promise((resolve) => {
    onLive = () => resolve(undefined);
    if (!playgroundFirst) onLive();
  });
  const page = {
    config,
    kernel,
    store,
    live,
    onLive,
    data: new CurrentData(store, kernel, config.datasets),
  };
  for (const block of blocks) BLOCKS[block.dataset.kind](block, page);
  startStatus(kernel);
  watchForObstacles(kernel);
  startDialogs(page);
  if (at) startAt(at);
  document.documentElement.classList.add("started");

  await live;
  setTimeout(endRush); // once the plot has been painted
  if (embedded !== null || window !== parent) return;
  await kernel.start().catch(() => {});
  if (config.edition === "site") startOffline(kernel);
  else if (config.edition === "scorm" && !kernel.assets.savesData)
    fetchAhead(kernel).catch(() => {});
}

const boot = /** @type {any} */ (globalThis).olslab;
if (boot) start(boot);
