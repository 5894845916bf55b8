/** The envelopes that page and worker exchange. requests.js has the types of what Python reads. */

/** @typedef {import("./unpack.js").Delivered} Delivered */

/**
 * @typedef {object} Start
 * @property {"start"} type
 * @property {import("./manifest.js").Manifest} manifest
 * @property {number} touchPoints
 * @property {string} [headStart] the hash of one to start from
 * @property {boolean} [makesHeadStart] this worker is to make one, and will take no requests
 */

/**
 * @typedef {{type: "request", request: object, stopUrl?: string}} Ask
 * @typedef {Start | Ask
 *   | {type: "pack", name: string, file: Delivered}
 *   | {type: "place", path: string, bytes?: ArrayBuffer}
 *   | {type: "answer", text?: string}} ToWorker
 */

/**
 * The worker's answer to a `Start` or an `Ask`.
 * @typedef {object} Errand what the page must do about packs
 * @property {string[]} [missing] the request has not run: send these packs, then ask again
 * @property {{name: string, status: number}} [unread] the request failed for want of this pack
 * @typedef {import("./requests.js").Outcome & Errand & {headStart?: string}} Reply
 */

/**
 * @typedef {{type: "crashed", reason: string, unsupported?: boolean}} Crash
 * @typedef {Crash
 *   | {type: "event", event: import("./messages.js").Event, data?: Uint8Array<ArrayBuffer>}
 *   | {type: "waiting", name: string | null}
 *   | {type: "done", result: Reply}} FromWorker
 */

export {};
