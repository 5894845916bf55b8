/** Inlined at the top of the page, so that Python is on its way before the rest has been read. */

import { Assets } from "./runtime/assets.js";
import { Kernel } from "./runtime/kernel.js";
import { runPageScript, warnIfCutShort } from "./runtime/page-script.js";
import { beginRush } from "./ui/rush.js";
import { applyTheme } from "./ui/theme.js";

/** Written in by the build. @type {string} */
const LAUNCHER = /** @type {any} */ (globalThis).LAUNCHER_SOURCE;
const root = document.documentElement;
const config = JSON.parse(document.getElementById("config")?.textContent ?? "");
const embedded = new URLSearchParams(location.search).has("embed");

root.classList.toggle("embed", embedded);
root.classList.toggle("elsewhere", ["#notebook", "#own-data"].includes(location.hash));
// Heard from the start, since a reload can begin before app.js has run. See storage/scorm.js.
if (config.edition === "scorm")
  addEventListener("beforeunload", () => root.classList.add("leaving"));
applyTheme();
const needed = [globalThis.WebAssembly, globalThis.DecompressionStream, globalThis.Worker];
if (needed.every(Boolean) && CSS.supports("selector(:has(a))")) {
  root.classList.replace("static", "live");
  const kernel = new Kernel(new Assets(config.manifest), LAUNCHER);
  Object.assign(globalThis, { olslab: { config, kernel } });
  if (config.manifest.inline) warnIfCutShort(config.manifest);
  else runPageScript(kernel.assets);
  // A frame may be one of many, far down someone else's page. It waits until it is seen.
  if (window === parent && !embedded) {
    kernel.start();
    beginRush();
  }
}
