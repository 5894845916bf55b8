/**
 * A head start is Python's memory with NumPy and matplotlib imported, kept for the next visit.
 * The browser makes it for itself, since it is twice the size of those libraries to download.
 *
 * The file is the length of its layout, the layout as JSON, and then the parts that this lists.
 */

import { snapshotWith } from "./interpreter.js";
import { relink } from "./linking.js";
import { keepingTrampoline, snapshotHeader } from "./snapshot.js";
import { release } from "./zstd.js";

/** @typedef {{sizes: number[], linked: import("./linking.js").Linked[]}} Layout */

/** One for the whole origin, so that a course of many lessons does not fill the disk. */
const ADDRESS = "https://olslab.invalid/head-start";
const cache = () => caches.open("olslab head start");

/** @param {ArrayBuffer} file */
async function hashOf(file) {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", file))));
}

/**
 * @param {any} pyodide one that has run nobody's code
 * @param {string[]} modules their files
 * @param {Uint8Array} engine Pyodide's WebAssembly, which then needs no unzipping
 * @returns {Promise<string>} its hash
 */
export async function keepHeadStart(pyodide, modules, engine) {
  const module = pyodide._module;
  /** @type {Layout["linked"]} */
  const linked = [];
  module.onLinked = linked.push.bind(linked);
  module.freeTableIndexes.push = () => {}; // with no slot reused, linking again takes the same ones
  const whole = snapshotWith(pyodide, modules);
  const header = snapshotHeader(whole);
  const memory = whole.subarray(header.length);
  const parts = [
    engine,
    header,
    memory.subarray(0, module._emscripten_stack_get_end()),
    memory.subarray(module._emscripten_stack_get_base(), module._sbrk(0)),
    ...linked.map(({ name }) => module.FS.readFile(name)),
  ];
  const layout = new Blob([JSON.stringify({ sizes: parts.map(({ length }) => length), linked })]);
  const file = new Blob([Uint32Array.of(layout.size), layout, ...parts]);
  await (await cache()).put(ADDRESS, new Response(file));
  return hashOf(await file.arrayBuffer());
}

/**
 * @param {string} hash
 * @returns {Promise<import("./interpreter.js").Snapshot & {engine: Uint8Array<ArrayBuffer>}>}
 */
export async function readHeadStart(hash) {
  const file = await (await (await cache()).match(ADDRESS))?.arrayBuffer();
  if (!file || (await hashOf(file)) !== hash) throw new Error("The head start has gone");
  let at = 0;
  /** @param {number} size */
  const next = (size) => {
    at += size;
    return new Uint8Array(file, at - size, size);
  };
  next(4);
  /** @type {Layout} */
  const { sizes, linked } = JSON.parse(
    new TextDecoder().decode(next(new Uint32Array(file, 0, 1)[0])),
  );
  const [engine, header, statics, heap, ...binaries] = sizes.map(next);
  return {
    engine,
    header: header.slice(),
    restore(module) {
      const base = module._emscripten_stack_get_base();
      const end = base + heap.length;
      if (end > module.HEAPU8.length && !module.growMemory(end))
        throw new RangeError("Out of memory");
      keepingTrampoline(module, () => {
        for (const each of linked) relink(module, each, binaries.shift());
        module.HEAPU8.set(statics);
        module.HEAPU8.set(heap, base);
      });
      release(heap);
    },
  };
}
