/** Fetches what the first plot did not need, keeps the hosted site for use offline, and says so. */

import { prepareHeadStart } from "../runtime/head-start.js";
import { offlineCache } from "../runtime/offline-cache.js";
import { actions, megabytes, one } from "./dom.js";

/** @typedef {import("../runtime/kernel.js").Kernel} Kernel */

/** A class shares one network, so for each second of downloading ahead we leave it two. */
const COURTESY = 2;
const FIRST_RETRY_MS = 5000;
const REFUSED = "This browser will not keep the site. Download the single file instead.";
const OVER_HTTP =
  "Over plain HTTP a browser cannot keep the site. Download the single file instead.";

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Fetches the rest of the core, so that the page goes on working if the network goes.
 * @param {Kernel} kernel
 */
export async function fetchAhead(kernel) {
  const { assets } = kernel;
  const { core, packs } = assets.manifest;
  for (const name of core) {
    if (assets.bytesLeft(name)) await pause(COURTESY * assets.lastDownloadMs);
    await assets.get(name);
    if (packs.includes(name)) await kernel.prefetch([name]);
  }
}

/** Resolves once the service worker has kept the page, and rejects if it could not. */
async function install() {
  const { installing } = await navigator.serviceWorker.register("sw.js");
  await new Promise((resolve, reject) => {
    if (!installing) return resolve(undefined);
    installing.onstatechange = () =>
      installing.state === "redundant" ? reject(new TypeError()) : resolve(undefined);
  });
}

/** @param {Kernel} kernel */
export function startOffline(kernel) {
  const { assets } = kernel;
  const { core, assets: files } = assets.manifest;
  const element = one(".offline");
  const [state, fetchRest] = [one("[role=status]", element), one("[data-action=fetch]", element)];
  const scope = new URL(".", document.baseURI).href;
  let [busy, trouble] = [false, ""];

  async function missing() {
    const cache = await offlineCache(scope);
    const names = Object.keys(files);
    const kept = await Promise.all(names.map((name) => cache.match(files[name].url)));
    return names.filter((_, i) => !kept[i]);
  }

  async function describe() {
    const lacking = await missing();
    const hasPage = await (await offlineCache(scope)).match(scope);
    const titles = [...new Set(lacking.map((name) => files[name].title))];
    const size = lacking.reduce((sum, name) => sum + assets.bytesLeft(name), 0);
    const isReady = hasPage && !lacking.some((name) => core.includes(name));
    const ready = lacking.length
      ? `The lesson, both solvers, plots and your own data work offline. Not yet here: ${titles.join(", ")}.`
      : "Everything works offline.";
    const said = isReady ? ready : "The site is not yet ready for use offline.";
    if (!busy) state.textContent = `${trouble} ${said}`.trim();
    fetchRest.hidden = isReady && !lacking.length;
    fetchRest.textContent = size ? `Fetch the rest (${megabytes(size)})` : "Fetch the rest";
  }

  /**
   * The page stores the files itself, since it has checked them and has most of them already.
   * @param {(name: string) => boolean} wanted
   */
  async function keep(wanted) {
    const cache = await offlineCache(scope);
    for (const name of (await missing()).filter(wanted)) {
      if (busy) state.textContent = `Downloading ${files[name].title}…`;
      await cache.put(files[name].url, new Response(await assets.get(name)));
    }
    await install();
  }

  /**
   * @param {() => Promise<void>} task
   * @returns {Promise<boolean>} whether the network failed, so that trying again may help
   */
  async function reporting(task) {
    try {
      await task();
      trouble = "";
    } catch (error) {
      if (error instanceof DOMException) {
        busy = false;
        state.textContent = REFUSED;
        return false;
      }
      const { message } = /** @type {Error} */ (error);
      trouble = error instanceof TypeError ? "The connection failed." : message;
    }
    busy = false;
    await describe();
    return Boolean(trouble);
  }

  async function keepCore() {
    const task = () => fetchAhead(kernel).then(() => keep((name) => core.includes(name)));
    for (let wait = FIRST_RETRY_MS; await reporting(task); wait *= 2) {
      const online = new Promise((resolve) => addEventListener("online", resolve, { once: true }));
      await Promise.race([pause(wait), online]);
      assets.forgetFailures();
    }
    // Only in a browser that keeps the site. Without one, the next visit starts as this one did.
    if (await navigator.serviceWorker.getRegistration()) await prepareHeadStart(kernel);
  }

  if (!navigator.serviceWorker) {
    state.textContent = isSecureContext ? REFUSED : OVER_HTTP;
    return assets.savesData || fetchAhead(kernel).catch(() => {});
  }
  actions(element, {
    fetch() {
      busy = true;
      reporting(() => keep(() => true));
    },
  });
  // Running code may have fetched a library since we last looked.
  one("#work-dialog").addEventListener("focusin", () => fetchRest.hidden || describe());
  return assets.savesData ? reporting(async () => {}) : keepCore().catch(() => {});
}
