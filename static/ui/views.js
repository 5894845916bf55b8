/**
 * The page shows one view at a time: the one that holds what the address points to.
 *
 * Each entry in the browser's history remembers its target and how far the reader had scrolled.
 * A view hears "shown" whenever it takes another's place.
 */

import { hasLink } from "../storage/link.js";
import { startContents } from "./contents.js";
import { all, one } from "./dom.js";
import { bringToTop, layOutChapters, placeIn, returnTo, stayPutIn } from "./place.js";

/**
 * @typedef {{at: string, place?: import("./place.js").Place}} Stop `at` is the id of its target
 * @typedef {{entries: Record<string, Stop>, views: Record<number, Stop>}} Memory
 */

const KEY = `olslab:places:${location.pathname}`;
/** Where the reader left each entry of the history, and each view. @type {Memory} */
let memory = { entries: {}, views: {} };
/** None in an embedded block. @type {HTMLElement[]} */
let views = [];
let here = { key: "", at: "", view: 0 };
let title = "";

/** @param {string} hash */
function idIn(hash) {
  try {
    return decodeURIComponent(hash.slice(1));
  } catch {
    return hash.slice(1);
  }
}

/** -1 for what is in no view. @param {Element | null} element */
const viewOf = (element) => views.findIndex((view) => view.contains(element));

/** @param {HTMLAnchorElement} link */
const targetOf = (link) => document.getElementById(idIn(link.hash));

function remember() {
  const stop = { at: here.at, place: placeIn(views[here.view]) };
  memory.entries[here.key] = memory.views[here.view] = stop;
}

/** @param {number} wanted */
function display(wanted) {
  const wasHidden = views[wanted].hidden;
  views.forEach((view, i) => {
    view.hidden = i !== wanted;
  });
  for (const tab of all(".bar .tab")) {
    const isCurrent = viewOf(targetOf(tab)) === wanted;
    tab.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = wanted ? `${tab.textContent} · ${title}` : title;
  }
  document.documentElement.classList.toggle("away", wanted > 0);
  if (wasHidden) views[wanted].dispatchEvent(new Event("shown"));
}

/**
 * @param {string} key
 * @param {string} at
 * @param {Stop} [left] how the reader left it, if they have been here before
 */
function arrive(key, at, left) {
  const target = document.getElementById(at);
  const view = views[Math.max(viewOf(target), 0)];
  here = { key, at, view: views.indexOf(view) };
  display(here.view);
  const opensView = !target || target === view || target === view.firstElementChild;
  if (!here.view && (left ? left.place : !opensView)) layOutChapters();
  if (left || opensView) returnTo(left?.place);
  else bringToTop(target);
  remember();
}

/**
 * A share link is the whole fragment, so there the address stays as it is.
 * @type {(how: "pushState" | "replaceState", at: string) => string}
 */
function record(how, at) {
  const key = Math.random().toString(36).slice(2);
  const url = new URL(location.href);
  if (how === "pushState" && !hasLink()) url.hash = at;
  history[how]({ key, at }, "", url);
  return key;
}

/** @type {(at: string, left?: Stop) => void} */
function go(at, left) {
  remember();
  arrive(record(at === here.at ? "replaceState" : "pushState", at), at, left);
}

function followHistory() {
  const at = history.state?.at ?? (hasLink() ? "" : idIn(location.hash));
  const key = history.state?.key ?? record("replaceState", at);
  arrive(key, at, memory.entries[key]);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href^='#']");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || opensElsewhere) return;
  if (link.hash.startsWith("#share=")) return;
  event.preventDefault();
  const target = targetOf(link);
  if (!target) return;
  const view = viewOf(target);
  if (link.matches(".tab") && view !== here.view) {
    const left = memory.views[view];
    return go(left?.at ?? (view ? target.id : ""), left);
  }
  go(target.id);
  if (!target.matches("[tabindex]")) target.tabIndex = -1; // so that Tab carries on from there
  target.focus({ preventScroll: true });
}

/**
 * Shows the view that holds an element, as the reader left it. Back undoes this.
 * @param {Element | null} element
 */
export function showViewOf(element) {
  const view = Math.max(viewOf(element), 0);
  if (!views.length || view === here.view) return;
  const left = memory.views[view];
  go(left?.at ?? (views[view].id || views[view].firstElementChild?.id) ?? "", left);
}

/**
 * Shows an element, in whichever view it is.
 * @param {Element} element
 */
export function reveal(element) {
  showViewOf(element);
  layOutChapters();
  bringToTop(element);
}

/**
 * Starts at the block that a share link names, unless the reader has moved on and then reloaded.
 * @param {string} at
 */
export function startAt(at) {
  if (views.length && !here.at) arrive(record("replaceState", at), at);
}

export function startViews() {
  views = all("main > .view");
  title = document.title;
  history.scrollRestoration = "manual";
  try {
    memory = JSON.parse(sessionStorage.getItem(KEY) ?? "");
  } catch {} // a first visit, or a frame that may store nothing
  addEventListener("pagehide", () => {
    remember();
    try {
      sessionStorage.setItem(KEY, JSON.stringify(memory));
    } catch {} // a reload then goes to the start of the section
  });
  addEventListener("scroll", () => {
    if (scrollY && !here.view) layOutChapters();
    remember();
  });
  // The browser's find bar takes the focus. Its jump would miss if chapters changed height after it.
  addEventListener("blur", layOutChapters);
  addEventListener("popstate", followHistory);
  document.addEventListener("click", followLink);
  stayPutIn(one("main"));
  startContents();
  followHistory();
}
