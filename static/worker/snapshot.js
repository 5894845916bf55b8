/**
 * A small form of Pyodide's memory snapshot, which saves starting Python from nothing.
 *
 * Pyodide's own header travels in the page. The file is a Zstandard frame that holds only the blocks of
 * memory that differ from a newly instantiated module, each after its address, and XORed with
 * what it replaces. That drops the empty space and the data that the WebAssembly file carries.
 */

import { release, unzstd } from "./zstd.js";

/** Covers the module's data segments. */
export const STATIC_BYTES = 4 << 20;
const BLOCK = 1024;

/** @param {Uint8Array} bytes */
const words = (bytes) => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);

/**
 * Pyodide's part of a snapshot, which says where the heap would begin.
 * @param {Uint8Array} snapshot
 */
export const snapshotHeader = (snapshot) => snapshot.subarray(0, words(snapshot)[1]);

/**
 * @param {Uint8Array} full from `makeMemorySnapshot`
 * @param {Uint8Array} pristine
 * @returns {Uint8Array} what the build compresses, to follow the header
 */
export function changedBlocks(full, pristine) {
  const heap = words(full.subarray(snapshotHeader(full).length));
  words(pristine).forEach((word, i) => {
    heap[i] ^= word;
  });
  const kept = new Int32Array(heap.length * 2);
  let end = 0;
  for (let at = 0; at < heap.length; at += BLOCK) {
    const block = heap.subarray(at, at + BLOCK);
    if (!block.some(Boolean)) continue;
    kept[end] = at;
    kept.set(block, end + 1);
    end += BLOCK + 1;
  }
  return new Uint8Array(kept.buffer, 0, end * 4);
}

/**
 * Overwrites the memory, but for one word that suits this browser: iOS calls C another way.
 * @type {(module: any, overwrite: () => void) => void}
 */
export function keepingTrampoline(module, overwrite) {
  const offset = module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET >> 2];
  const address = (module.__PyRuntime + offset) >> 2;
  const trampoline = module.HEAP32[address];
  overwrite();
  module.HEAP32[address] = trampoline;
}

/**
 * @param {any} module
 * @param {Uint8Array} snapshot
 * @param {Uint8Array} pristine
 */
export function restoreHeap(module, snapshot, pristine) {
  const blocks = words(unzstd(module, snapshot));
  const [heap, original] = [module.HEAP32, words(pristine)];
  keepingTrampoline(module, () => {
    // All but the stack, whose ten megabytes cost no memory for as long as nothing touches them.
    heap.fill(0, module._emscripten_stack_get_base() >> 2, module._sbrk(0) >> 2);
    heap.fill(0, 0, Math.max(STATIC_BYTES, module._emscripten_stack_get_end()) >> 2);
    for (let at = 0; at < blocks.length; at += BLOCK + 1) {
      heap.set(blocks.subarray(at + 1, at + 1 + BLOCK), blocks[at]);
    }
    for (let i = 0; i < original.length; i++) heap[i] ^= original[i];
  });
  release(blocks);
}
