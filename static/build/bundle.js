/** Bundles every script and the style sheet. Usage: node bundle.js NODE_MODULES OUT BROWSERS */

import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { patchedPyodide } from "./pyodide-patches.js";

const [modules, outdir, browsers] = process.argv.slice(2);
/** @type {typeof import("esbuild")} */
const { build } = createRequire(join(modules, "_"))("esbuild");
const shared = {
  plugins: [patchedPyodide],
  bundle: true,
  outdir,
  nodePaths: [modules],
  external: ["node:*", "ws"],
};
const forBrowsers = {
  ...shared,
  target: browsers.split(","),
  minify: true,
  legalComments: /** @type {const} */ ("none"),
};

const launcher = await build({ ...forBrowsers, entryPoints: ["worker/launcher.js"], write: false });
const define = {
  "globalThis.LAUNCHER_SOURCE": JSON.stringify(launcher.outputFiles[0].text),
  "import.meta.url": '"https://pyodide.invalid/"', // Pyodide would look for files there, but is given them all
};

const lazy = await readdir("lazy").catch(() => []);

await Promise.all([
  build({
    ...forBrowsers,
    entryPoints: lazy.map((name) => `lazy/${name}`),
    outdir: join(outdir, "lazy"),
    globalName: "exported",
  }),
  build({
    ...forBrowsers,
    entryPoints: {
      boot: "boot.js",
      app: "app.js",
      worker: "worker/main.js",
      sw: "sw.js",
      marker: "marker/main.js",
      "marker-style": "marker/style.css",
      "ols-lab": "ols-lab.js",
      style: "styles/index.css",
    },
    define,
  }),
  build({
    ...shared,
    entryPoints: ["build/rehearse.js", "build/typeset.js"],
    outExtension: { ".js": ".mjs" },
    format: "esm",
    platform: "node",
  }),
]);
