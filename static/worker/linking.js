/** What build/pyodide-patches.js relies on, and what it allows. */

/**
 * Where a compiled module was put.
 * @typedef {object} Linked
 * @property {string} name its path
 * @property {number} handle what `dlopen` returned
 * @property {number} memoryBase
 * @property {[start: number, end: number]} table
 */

/**
 * The symbols that modules have asked for since the last link, which SciPy does a hundred times.
 * Emscripten would look through all the symbols there are, tens of thousands, to find them.
 * @type {[string, WebAssembly.Global][]}
 */
export const unresolved = [];

/** By signature, what lets C call a JavaScript function. @type {Record<string, WebAssembly.Module>} */
export const wrappers = {};

/**
 * Links a module again in the same place. Its constructors do not run: the memory has their work.
 * @type {(module: any, linked: Linked, binary?: Uint8Array) => void}
 */
export function relink(module, { name, handle, memoryBase, table }, binary) {
  const { wasmTable } = module;
  wasmTable.grow(table[0] - wasmTable.length); // past any slot that was taken and given back
  const exports = module.loadWebAssemblyModule(binary, { memoryBase }, name, {});
  module.newDSO(name, handle, exports).global = false;
  if (wasmTable.length !== table[1]) throw new Error(`${name} could not be linked as it was`);
}
