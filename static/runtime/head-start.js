/**
 * The page's part in worker/head-start.js. It keeps the file's hash where no worker can write, so
 * that code which has run once cannot leave itself there for the next visit.
 */

const KEY = "olslab:head-start";

/**
 * @param {import("./manifest.js").Manifest} manifest
 * @returns {string | undefined} the hash of one that suits this build
 */
export function knownHeadStart({ snapshot }) {
  try {
    const { key, hash } = JSON.parse(localStorage.getItem(KEY) ?? "");
    return key === snapshot.key ? hash : undefined;
  } catch {} // there is none, or a frame may store nothing
}

/** @type {(manifest: import("./manifest.js").Manifest, hash?: string) => void} */
export function noteHeadStart({ snapshot }, hash) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ key: snapshot.key, hash }));
  } catch {} // the next visit then starts as this one did
}
