/** Changes to Emscripten's linker, made as Pyodide is bundled. See worker/linking.js. */

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

/** What each piece of text is to become. `$&` is the text itself. */
const PATCHES = {
  // In brackets, this function is parsed once, and not skimmed first.
  "async function _createPyodideModule(": "export default (async function(",
  "}export default _createPyodideModule;": "});",
  // Only the symbols that were asked for since the last link need resolving.
  'rtn=GOT[symName]=new WebAssembly.Global({value:"i32",mutable:true},-1)':
    "$&;unresolved.push([symName,rtn])",
  "for(var[symName,entry]of Object.entries(GOT)){if(entry.value==-1){":
    "for(;unresolved.length;unresolved.shift()){var[symName,entry]=unresolved[0];if(entry.value==-1){",
  // `isImmutableGlobal` finds out by throwing, which is slow. Only a few globals can be mutable.
  "if(isImmutableGlobal(value)){":
    "if(/^__(stack|tls|asyncify)/.test(name)?isImmutableGlobal(value):value instanceof WebAssembly.Global){",
  // Hundreds of functions have a few signatures between them.
  "var module=new WebAssembly.Module(bytes);var instance=new WebAssembly.Instance(module,{e:":
    "var module=wrappers[sig]??=new WebAssembly.Module(bytes);var instance=new WebAssembly.Instance(module,{e:",
  // `dlopen` would keep a copy of each module's file in the heap for good.
  "var libData=HEAP8.slice(data,data+dataSize);": "$&_free(data);HEAPU32[handle+28>>>2]=0;",
  // A head start notes where each module went, and it is put there again.
  "alignMemory(getMemory(metadata.memorySize+memAlign),memAlign)": "flags.memoryBase??$&",
  'var applyRelocs=moduleExports["__wasm_apply_data_relocs"]':
    "if(flags.memoryBase!==undefined)return moduleExports;" +
    "Module.onLinked?.({name:libName,handle,memoryBase,table:[tableBase,wasmTable.length]});$&",
};

/** @type {import("esbuild").Plugin} */
export const patchedPyodide = {
  name: "patched-pyodide",
  setup(bundler) {
    bundler.onLoad({ filter: /pyodide\.asm\.mjs$/ }, async ({ path }) => {
      let source = await readFile(path, "utf8");
      for (const [old, patched] of Object.entries(PATCHES)) {
        if (source.split(old).length !== 2) throw new Error(`This patch does not match: ${old}`);
        source = source.replace(old, patched);
      }
      const helpers = JSON.stringify(resolve("worker/linking.js"));
      return { contents: `import {unresolved, wrappers} from ${helpers};${source}` };
    });
  },
};
