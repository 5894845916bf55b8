/**
 * The page's part in worker/head-start.js. It keeps the file's hash where no worker can write, so
 * that code which has run once cannot leave itself there for the next visit.
 */

import { Python } from "./python.js";

/** @typedef {import("./manifest.js").Manifest} Manifest */

const KEY = "olslab:head-start";

/**
 * @param {Manifest} manifest
 * @returns {{hash?: string} | undefined} with no hash if making one has been tried, and failed
 */
function noteFor({ snapshot }) {
  try {
    const note = JSON.parse(localStorage.getItem(KEY) ?? "");
    return note.key === snapshot.key ? note : undefined;
  } catch {} // there is none, or a frame may store nothing
}

/** @param {Manifest} manifest */
export const knownHeadStart = (manifest) => noteFor(manifest)?.hash;

export const forgetHeadStart = () => localStorage.removeItem(KEY);

/**
 * What Python needs in order to start. A head start holds the largest of these.
 * @param {string} [headStart]
 */
export const startUpFiles = (headStart) =>
  headStart ? ["worker", "index", "app"] : ["worker", "wasm", "snapshot", "index", "app"];

/**
 * Has a worker of its own make one. This is tried once, since it may fail for lack of memory.
 * @param {import("./kernel.js").Kernel} kernel
 */
export async function prepareHeadStart(kernel) {
  const { assets, launcher } = kernel;
  const { manifest } = assets;
  await kernel.idle();
  if (noteFor(manifest)) return;
  const names = [...startUpFiles(), ...manifest.imports.matplotlib];
  const files = await Promise.all(names.map((name) => assets.get(name)));
  /** @param {string} [hash] */
  const note = (hash) =>
    localStorage.setItem(KEY, JSON.stringify({ key: manifest.snapshot.key, hash }));
  note();
  const python = new Python(kernel.spawn(launcher), { onEvent() {}, onWait() {}, onEnd() {} });
  const made = python.start(manifest, { makesHeadStart: true });
  for (const [i, name] of names.entries()) python.give(name, files[i]);
  // Leaving in the middle is no failure.
  addEventListener("pagehide", forgetHeadStart);
  const { headStart } = await made;
  removeEventListener("pagehide", forgetHeadStart);
  python.end();
  note(headStart);
}
