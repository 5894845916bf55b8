/** Bundles every script and the style sheet. Usage: node bundle.js NODE_MODULES OUT BROWSERS */

import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const [modules, outdir, browsers] = process.argv.slice(2);
/** @type {typeof import("esbuild")} */
const { build } = createRequire(join(modules, "_"))("esbuild");
/** What each piece of Emscripten's linker is to become. See worker/linking.js. */
const LINKER_PATCHES = {
  'rtn=GOT[symName]=new WebAssembly.Global({value:"i32",mutable:true},-1)':
    "$&;unresolved.push([symName,rtn])",
  "for(var[symName,entry]of Object.entries(GOT)){if(entry.value==-1){":
    "for(;unresolved.length;unresolved.shift()){var[symName,entry]=unresolved[0];if(entry.value==-1){",
  // A snapshot notes where each module went, and it is put there again.
  "alignMemory(getMemory(metadata.memorySize+memAlign),memAlign)": "flags.memoryBase??$&",
  'var init=moduleExports["__wasm_call_ctors"]':
    "if(flags.memoryBase)return moduleExports;Module.onLinked?.({name:libName,handle," +
    "memory:[memoryBase,memoryBase+metadata.memorySize],table:[tableBase,wasmTable.length]});$&",
  // `dlopen` would keep a copy of each module's file in the heap for good.
  "var libData=HEAP8.slice(data,data+dataSize);": "$&_free(data);HEAPU32[handle+28>>>2]=0;",
};
/** @type {import("esbuild").Plugin} */
const patchedLinker = {
  name: "patched-linker",
  setup(bundler) {
    bundler.onLoad({ filter: /pyodide\.asm\.mjs$/ }, async ({ path }) => {
      let source = await readFile(path, "utf8");
      for (const [old, patched] of Object.entries(LINKER_PATCHES)) {
        if (source.split(old).length !== 2) throw new Error(`This patch does not match: ${old}`);
        source = source.replace(old, patched);
      }
      const helpers = JSON.stringify(resolve("worker/linking.js"));
      return { contents: `import {unresolved} from ${helpers};${source}` };
    });
  },
};
const shared = {
  plugins: [patchedLinker],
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
