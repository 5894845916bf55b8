/** One block alone in a frame, and the messages that a host page can use. */

import { all, build, notice, one } from "./dom.js";

/** How tall a frame must be for the blocks that grow a great deal once they are used. @type {Record<string, number>} */
const HEIGHTS = { playground: 940, "own-data": 1100 };
/** Room for an answer or some output, and for the Your work button. */
const SPARE_HEIGHT = 160;

/** The lesson, once this frame has put it away. As markup it takes a twentieth of the memory. */
let putAway = "";

/** Every block of the lesson, with those that this frame has put away. */
export function lessonBlocks() {
  const shown = all("[data-kind]");
  if (!putAway) return shown;
  const { content } = Object.assign(document.createElement("template"), { innerHTML: putAway });
  return all("[data-kind]", content).map(
    (block) => shown.find(({ id }) => id === block.id) ?? block,
  );
}

/** @param {string} id */
export function isolate(id) {
  putAway = one("main").innerHTML;
  const block = all("[data-kind]").find((candidate) => candidate.id === id);
  one("main").replaceChildren(
    block ?? build(notice(`This lesson has nothing called “${id}”.`, "bad")),
  );
  document.title = `${block?.dataset.title ?? id} · ${document.title}`;
  document.documentElement.classList.add("isolated");

  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    parent.postMessage({ source: "olslab", type: "resize", height }, "*");
    parent.postMessage({ subject: "lti.frameResize", height }, "*"); // for Canvas
  }).observe(document.body);
}

/**
 * Any page may frame this one, so it hears counts and ids, and never code or data.
 * @param {import("./progress.js").Progress} progress
 */
export function tellHost({ done, total, score, outOf }) {
  if (window === parent) return;
  parent.postMessage({ source: "olslab", type: "progress", done, total }, "*");
  if (outOf) parent.postMessage({ source: "olslab", type: "score", score, outOf }, "*");
}

/**
 * @param {HTMLElement} block
 * @param {Record<string, string>} options
 */
export function snippet(block, options) {
  const url = new URL(location.pathname, location.href);
  url.search = String(new URLSearchParams({ embed: block.id, ...options }));
  const frame = build([
    "iframe",
    { src: url.href, title: block.dataset.title ?? block.id, width: "100%" },
  ]);
  frame.height = HEIGHTS[block.id] ?? Math.ceil(block.offsetHeight / 20) * 20 + SPARE_HEIGHT;
  frame.setAttribute("loading", "lazy");
  frame.setAttribute("style", "border: 0");
  return frame.outerHTML;
}
