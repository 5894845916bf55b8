/** Runs app.js. Nothing else can report that it is missing, so this has a banner of its own. */

import { INCOMPLETE, isWhole } from "./assets.js";

const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

/** @type {(message: string, retry?: () => void) => void} */
function showFailure(message, retry) {
  const banner = Object.assign(document.createElement("p"), { className: "banner", role: "alert" });
  banner.append(message);
  if (retry) {
    const onclick = () => {
      banner.remove();
      retry();
    };
    banner.append(Object.assign(document.createElement("button"), { innerText: "Retry", onclick }));
  }
  document.documentElement.classList.add("stranded");
  (document.querySelector(".banners") ?? document.body).append(banner);
}

/** @type {(src: string, integrity?: string) => Promise<unknown>} */
const run = (src, integrity = "") =>
  new Promise((onload, onerror) => {
    const script = document.createElement("script");
    document.head.append(Object.assign(script, { src, integrity, onload, onerror }));
  });

/** @param {import("./assets.js").Assets} assets */
export async function runPageScript(assets) {
  try {
    const [script] = await Promise.all([assets.get("page"), assets.get("editor"), parsed]);
    const { url, integrity } = assets.manifest.assets.page;
    document.documentElement.classList.remove("stranded");
    // By its address, the browser compiles and keeps it once for all the frames of a course.
    await run(url, integrity).catch(() =>
      run(URL.createObjectURL(new Blob([script], { type: "text/javascript;charset=utf-8" }))),
    );
  } catch (error) {
    await parsed;
    showFailure(/** @type {Error} */ (error).message, () => runPageScript(assets));
  }
}

/**
 * The single file has its script inside it, but may have been cut short as it was copied.
 * @param {import("./manifest.js").Manifest} manifest
 */
export async function warnIfCutShort({ assets }) {
  await parsed;
  const packs = Object.keys(assets).map((name) => document.getElementById(`pack:${name}`));
  if (!packs.every(isWhole)) showFailure(INCOMPLETE);
}
