/**
 * Runs Python under Node for the build, exactly as the page will, and notes which files it reads.
 * Usage: node rehearse.js JOB.json. Results are written beside the job.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { snapshotWith, startInterpreter, startKernel } from "../worker/interpreter.js";
import { changedBlocks, restoreHeap, snapshotHeader } from "../worker/snapshot.js";

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));
/** @type {(name: string, data: Uint8Array | string) => void} */
const save = (name, data) => writeFileSync(join(dirname(process.argv[2]), name), data);

/** @type {Map<string, Uint8Array>} */
const read = new Map();
const { pyodide, pristine } = await startInterpreter({
  wasm: await WebAssembly.compile(readFileSync(job.wasm)),
  snapshot: job.snapshot && {
    header: new Uint8Array(readFileSync(join(job.snapshot, "header"))),
    restore: (module, pristine) =>
      restoreHeap(module, readFileSync(join(job.snapshot, "blocks")), pristine),
  },
  home: dirname(job.wasm),
  env: job.task === "compile" ? { PYTHONNODEBUGRANGES: "1" } : {},
  forSnapshot: job.task === "snapshot",
  open: () => ({
    root: job.root,
    read(entry) {
      const [, name, path] = /** @type {[number, string, string]} */ (entry);
      const bytes = read.get(name) ?? readFileSync(path);
      read.set(name, bytes);
      return bytes;
    },
  }),
});

let reported = 0;
/** @type {object[]} */
const steps = [];
/** @param {object} step */
function report(step) {
  const { user, system } = process.threadCpuUsage();
  steps.push({ ...step, seconds: (user + system) / 1e6, read: [...read.keys()].slice(reported) });
  reported = read.size;
  save("steps.json", JSON.stringify(steps));
}

if (job.task === "snapshot") {
  const full = snapshotWith(pyodide, job.modules);
  save("header", snapshotHeader(full));
  save("blocks", changedBlocks(full, pristine));
  report({});
} else if (job.task === "compile") {
  /** @type {(name: string, code: Uint8Array) => void} */
  const keep = (name, code) => save(name, code);
  pyodide.pyimport("_olslab_compile").compile_all(JSON.stringify(job.sources), keep);
  report({});
} else {
  /** @type {object[]} */
  let events = [];
  let saved = 0;
  const kernel = startKernel(pyodide, {
    emit(event, data) {
      const file = data && `data-${saved++}`;
      if (file) save(file, data);
      events.push({ ...JSON.parse(event), file });
    },
    ask: async () => "",
  });
  for (const request of job.requests) {
    events = [];
    const text = JSON.stringify(request);
    try {
      kernel.needs(text);
      report({ result: JSON.parse(await kernel.handle(text)), events });
    } catch (error) {
      if (!(error instanceof pyodide.ffi.PythonError)) throw error;
      report({ result: { problem: /** @type {Error} */ (error).message }, events });
    }
  }
}
process.exit(0);
