/** Starts Pyodide. The page's worker and the build both use this, with different sources of bytes. */

import { loadPyodide } from "pyodide";
// @ts-expect-error Pyodide ships no types for this file.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { mountLibrary } from "./library-fs.js";
import { STATIC_BYTES } from "./snapshot.js";
import { release, unzstd } from "./zstd.js";

export const LIBRARY = "/lib/olslab";
const UPLOADS = "/uploads";
const NOWHERE = "https://pyodide.invalid/";
const EMPTY_ZIP = "PK\x05\x06".padEnd(22, "\0");

/**
 * @typedef {object} Snapshot
 * @property {Uint8Array} header
 * @property {(module: any, pristine: Uint8Array) => unknown} restore fills the module's memory
 */

/**
 * @typedef {object} Sources
 * @property {WebAssembly.Module} wasm
 * @property {Snapshot} [snapshot] without one, Python starts from nothing
 * @property {(inflate: (bytes: Uint8Array) => Uint8Array) => import("./library-fs.js").Library} open
 * @property {Promise<unknown>} [listed] resolves when `open` can be called
 * @property {boolean} [forSnapshot]
 * @property {Record<string, string>} [env] for a Python that starts from nothing
 * @property {string} [home] under Node, the folder that Pyodide reads its WebAssembly from
 */

/**
 * @param {Sources} sources
 * @returns {Promise<{pyodide: any, pristine: Uint8Array}>}
 */
export async function startInterpreter({
  wasm,
  snapshot,
  open,
  listed,
  forSnapshot = false,
  env = {},
  home = NOWHERE,
}) {
  let pristine = new Uint8Array();
  const { instantiate: realInstantiate, instantiateStreaming } = WebAssembly;
  const realFetch = fetch;
  /** @type {(error: unknown) => never} */
  let giveUp;
  // Pyodide only logs a failure to instantiate, such as a lack of memory, and then waits for ever.
  const failed = new Promise((_, reject) => {
    giveUp = (error) => {
      reject(error);
      throw error;
    };
  });

  // Pyodide insists on fetching its own WebAssembly and standard library. Ours is already
  // compiled, and was not at the mercy of a host's MIME types.
  /** @type {(source: any, imports?: WebAssembly.Imports) => Promise<any>} */
  const instantiate = async (source, imports) => {
    if (!imports?.env) return realInstantiate(source, imports);
    const instance = await realInstantiate(wasm, imports).catch(giveUp);
    const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    pristine = new Uint8Array(memory.buffer.slice(0, STATIC_BYTES));
    return { instance, module: wasm };
  };
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  Object.assign(WebAssembly, { instantiate, instantiateStreaming: instantiate });
  try {
    const loading = loadPyodide(
      /** @type {any} */ ({
        indexURL: home,
        stdLibURL: NOWHERE,
        packageCacheDir: home,
        lockFileContents: { info, packages: {} },
        env: { PYTHONPATH: LIBRARY, PYTHONDONTWRITEBYTECODE: "1", ...env },
        stdin: () => null,
        _sysExecutable: "/home/pyodide/python",
        _makeSnapshot: forSnapshot,
        _loadSnapshot: snapshot?.header,
        /** @param {any} settings */
        async createPyodideModule(settings) {
          /** @param {any} module */
          const mount = (module) => {
            module.FS.mkdirTree(UPLOADS);
            mountLibrary(
              module.FS,
              LIBRARY,
              open((bytes) => unzstd(module, bytes)),
            );
          };
          if (!snapshot) settings.preRun.push(mount);
          const module = await createPyodideModule(settings);
          if (snapshot) {
            await Promise.all([snapshot.restore(module, pristine), listed]);
            if (!forSnapshot) release(pristine);
            mount(module);
          }
          return module;
        },
      }),
    );
    const pyodide = await Promise.race([loading, failed]);
    return { pyodide, pristine };
  } finally {
    globalThis.fetch = realFetch;
    Object.assign(WebAssembly, { instantiate: realInstantiate, instantiateStreaming });
  }
}

/**
 * Python's memory, with these modules imported, in Pyodide's own form.
 * @type {(pyodide: any, files: string[]) => Uint8Array<ArrayBuffer>}
 */
export function snapshotWith(pyodide, files) {
  for (const file of files)
    pyodide.pyimport(file.replace(/(\/__init__)?\.pyc?$/, "").replaceAll("/", ".")).destroy();
  pyodide.pyimport("sys").path_importer_cache.clear(); // the library may have more in it
  pyodide.pyimport("gc.collect")();
  return pyodide.makeMemorySnapshot();
}

/**
 * @param {any} pyodide
 * @param {{emit: (event: string, data?: Uint8Array<ArrayBuffer>) => void, ask: (prompt: string) => Promise<string | undefined>}} page
 * @returns {{needs: (request: string) => string, handle: (request: string) => string | Promise<string>}}
 */
export function startKernel(pyodide, page) {
  return pyodide.pyimport("olslab.bridge").Bridge(page, `${LIBRARY}/course`, UPLOADS);
}
