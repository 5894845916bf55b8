/** What the build tells the page and the worker about the runtime. See site/runtime/packs.py. */

/**
 * @typedef {{url: string, size: number, integrity: string, title: string}} Asset
 * @typedef {object} Manifest
 * @property {string} build the same for any two pages that could share a Python
 * @property {Record<string, Asset>} assets
 * @property {string[]} packs the assets that hold Python's files
 * @property {Record<string, string[]>} imports the packs that each module reads when imported
 * @property {Record<string, string>} follows for a library's first pack, the one with the rest of it
 * @property {string[]} core what a copy must have to work offline
 * @property {{header: number[], key: string}} snapshot `key` is shared by builds that can share a head start
 * @property {boolean} inline whether the assets are inside the page
 * @property {string} [base]
 */

export {};
