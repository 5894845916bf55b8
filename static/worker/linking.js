/** What the build's patches to Emscripten's linker rely on, and allow. See build/bundle.js. */

/**
 * Where a compiled module was put when the snapshot was taken.
 * @typedef {object} Linked
 * @property {string} name its path
 * @property {number} handle what `dlopen` returned
 * @property {[start: number, end: number]} memory
 * @property {[start: number, end: number]} table
 */

/**
 * The symbols that modules have asked for since the last link, which SciPy does a hundred times.
 * Emscripten would look through all the symbols there are, tens of thousands, to find them.
 * @type {[string, WebAssembly.Global][]}
 */
export const unresolved = [];

/**
 * Links a module again in the same place. Its constructors do not run: the snapshot has their work.
 * @type {(module: any, linked: Linked, binary: Uint8Array) => void}
 */
export function relink(module, { name, handle, memory, table }, binary) {
  const { wasmTable } = module;
  wasmTable.grow(table[0] - wasmTable.length); // iOS has one function fewer to begin with
  module.HEAPU8.fill(0, ...memory);
  const exports = module.loadWebAssemblyModule(binary, { memoryBase: memory[0] }, name, {});
  module.newDSO(name, handle, exports).global = false;
  if (wasmTable.length !== table[1]) throw new Error(`${name} was not linked as it was built`);
}
