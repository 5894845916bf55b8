/** The worker: it runs one request at a time, and answers each exactly once. */

import { gunzipped } from "../runtime/unpack.js";
import { keepHeadStart, readHeadStart } from "./head-start.js";
import { startInterpreter, startKernel } from "./interpreter.js";
import { interruptBuffer } from "./interrupt.js";
import { Packs } from "./packs.js";
import { place } from "./place.js";
import { restoreHeap } from "./snapshot.js";

/** WebAssembly never gives memory back, so past this much a new worker takes over. */
const MOST_HEAP = 1.2e9;
const IDLE_MS = 500;

/** @type {Packs} */
let packs;
/** @type {any} */
let pyodide;
/** @type {ReturnType<typeof startKernel>} */
let kernel;
/** @type {(text?: string) => void} */
let answer = () => {};

/** @type {ReturnType<typeof setTimeout> | undefined} */
let idle;

/** @type {(message: import("../runtime/protocol.js").FromWorker, transfer?: Transferable[]) => void} */
const post = (message, transfer = []) => postMessage(message, transfer);

const page = {
  /** @type {(event: string, data?: Uint8Array<ArrayBuffer>) => void} */
  emit(event, data) {
    post({ type: "event", event: JSON.parse(event), data }, data ? [data.buffer] : []);
  },
  /** @type {(prompt: string) => Promise<string | undefined>} */
  ask(prompt) {
    post({ type: "event", event: { type: "ask", prompt } });
    return new Promise((resolve) => {
      answer = (text) => {
        answer = () => {};
        // No text means Stop, which `input()` now raises. A second interrupt would cut tidying short.
        if (text === undefined) pyodide.setInterruptBuffer(undefined);
        resolve(text);
      };
    });
  },
};

/** @returns {Promise<import("./interpreter.js").Snapshot & {engine: Uint8Array<ArrayBuffer>}>} */
async function delivered() {
  const { assets, snapshot } = packs.manifest;
  const file = await gunzipped(await packs.arrival("wasm"), assets.wasm.size);
  return {
    engine: new Uint8Array(await file.arrayBuffer()),
    header: Uint8Array.from(snapshot.header),
    async restore(module, pristine) {
      await packs.arrival("snapshot");
      restoreHeap(module, packs.bytes("snapshot"), pristine);
    },
  };
}

/** @typedef {import("../runtime/protocol.js").ToWorker} ToWorker */

/** @type {{[Type in ToWorker["type"]]: (message: ToWorker & {type: Type}) => unknown}} */
const handlers = {
  async start({ manifest, headStart, makesHeadStart }) {
    packs = new Packs(manifest, (name) => post({ type: "waiting", name }));
    const { engine, ...snapshot } = await (headStart ? readHeadStart(headStart) : delivered());
    ({ pyodide } = await startInterpreter({
      wasm: await WebAssembly.compile(engine),
      snapshot,
      open: (inflate) => packs.open(inflate),
      listed: packs.arrival("index"),
      forSnapshot: makesHeadStart,
    }));
    if (makesHeadStart) {
      const names = manifest.imports.matplotlib;
      await Promise.all(names.map(packs.arrival));
      const hash = await keepHeadStart(pyodide, packs.modulesIn(names), engine);
      return post({ type: "done", result: { headStart: hash } });
    }
    await packs.arrival("app");
    kernel = startKernel(pyodide, page);
    post({ type: "done", result: {} });
  },
  pack: ({ name, file }) => packs.add(name, file),
  answer: ({ text }) => answer(text),

  place: ({ path, bytes }) => place(pyodide.FS, path, bytes && new Uint8Array(bytes)),

  async request({ request, stopUrl }) {
    clearTimeout(idle);
    const text = JSON.stringify(request);
    const missing = packs.missingFor(JSON.parse(kernel.needs(text)));
    if (missing.length) return post({ type: "done", result: { missing } });
    pyodide.setInterruptBuffer(stopUrl && interruptBuffer(stopUrl));
    /** @type {import("../runtime/protocol.js").Reply} */
    let result;
    try {
      result = JSON.parse(await kernel.handle(text));
    } catch (error) {
      if (!(error instanceof pyodide.ffi.PythonError)) throw error;
      result = {
        problem: String(/** @type {Error} */ (error).message)
          .trim()
          .split("\n")
          .at(-1),
      };
    }
    pyodide.setInterruptBuffer(undefined);
    idle = setTimeout(() => packs.forgetUnpacked(), IDLE_MS);
    result.unread = packs.unread; // a library whose import was cut short may stay broken
    result.restart ||= Boolean(packs.unread) || pyodide._module.HEAPU8.length > MOST_HEAP;
    post({ type: "done", result });
  },
};

/** @param {any} error */
function crash(error) {
  const unsupported = error instanceof WebAssembly.CompileError;
  post({ type: "crashed", reason: String(error?.message ?? error), unsupported });
}

self.onmessage = async ({ data }) => {
  try {
    await handlers[/** @type {ToWorker} */ (data).type](data);
  } catch (error) {
    crash(error);
  }
};
// A fatal error inside a coroutine surfaces here, and not where the coroutine was awaited.
self.onunhandledrejection = (event) => {
  if (!event.reason?.pyodide_fatal_error && event.reason?.name !== "Exit") return;
  event.preventDefault();
  crash(event.reason);
};
