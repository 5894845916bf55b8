/** The page's side of the worker: a queue of requests, each of which ends exactly once. */

import { forgetHeadStart, knownHeadStart, startUpFiles } from "./head-start.js";
import { borrow, lendersFor } from "./neighbours.js";
import { Python } from "./python.js";

/**
 * @typedef {import("./requests.js").Outcome} Outcome
 * @typedef {object} Options
 * @property {import("./requests.js").OnEvent} [onEvent]
 * @property {HTMLElement} [owner] marks work that Stop can end, and says which block's it is
 * @property {boolean} [lasting] it leaves names that later requests need, so this Python is kept
 * @typedef {object} Progress
 * @property {object} request
 * @property {(result: any) => void} resolve
 * @property {number} [since] when Python began on it
 * @property {number} [deadline] once Stop has been pressed, the timer that will end the worker
 * @typedef {Options & Progress} Job
 */

/** How long Python has to notice Stop before its worker is ended. */
const GRACE_MS = 110;
/** The same where that would lose names, which is worth a longer wait. */
const LASTING_GRACE_MS = 1000;
/** How long another frame waits for a running job before it starts a Python of its own. */
const LENDING_PATIENCE_MS = 2500;

/** @param {string} source */
const plainWorker = (source) =>
  new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));

export class Kernel extends EventTarget {
  /** @type {Job[]} */
  #queue = [];
  /** @type {Job | undefined} */
  #current;
  /** @type {Python | undefined} */
  #python;
  /** @type {Promise<Python> | undefined} */
  #started;
  /** Packs that have arrived, which any new worker gets at once. @type {Set<string>} */
  #fetched = new Set();
  /** @type {Map<string, ArrayBuffer>} */
  #files = new Map();
  /** The packs that the request in hand is waiting for. @type {string[]} */
  awaited = [];
  /** Goes up, with a "restart" event, whenever this page's Python goes, and its names with it. */
  generation = 0;

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {string} launcher the source of worker/launcher.js
   * @param {(source: string) => import("./python.js").WorkerLike} spawn
   */
  constructor(assets, launcher, spawn = plainWorker) {
    super();
    this.assets = assets;
    this.launcher = launcher;
    this.spawn = spawn;
  }

  get ready() {
    return Boolean(this.#python?.ready);
  }

  /** Whether there is anything for Stop to end. */
  get stoppable() {
    return [this.#current, ...this.#queue].some((job) => job?.owner);
  }

  /** The running job, if another block has work waiting behind it. */
  get obstacle() {
    const job = this.#current;
    const holdsUp = this.#queue.some(({ owner }) => owner && owner !== job?.owner);
    return job?.owner && job.since && holdsUp ? { block: job.owner, since: job.since } : undefined;
  }

  /** Whether another frame should wait for this one's Python. */
  get mayLend() {
    const busyFor = performance.now() - (this.#current?.since ?? Infinity);
    return Boolean(this.#python && !this.#python.holdsNames && busyFor < LENDING_PATIENCE_MS);
  }

  /** Gives up this frame's Python, if it is idle. */
  lend() {
    const python = this.#python;
    if (!python?.ready || this.#current) return;
    this.#forget();
    return python;
  }

  /** Starts Python, if it has not started. A failure is reported by the next request. */
  start() {
    if (!this.#started) {
      const started = this.#launch();
      this.#started = started;
      started.catch(() => started === this.#started && this.restart());
    }
    return this.#started;
  }

  /** Ends Python, and whatever it is running. The next request gets a new one. */
  restart() {
    if (this.#python) this.#python.end();
    else this.#forget();
  }

  /** Ends Python and every request, and starts no other. */
  end() {
    for (const job of [this.#current, ...this.#queue.splice(0)]) job?.resolve({ stopped: true });
    this.#current = undefined;
    this.restart();
  }

  /**
   * Puts a file in Python's file system, or removes it, for every request from now on.
   * @param {string} path
   * @param {ArrayBuffer} [bytes]
   */
  place(path, bytes) {
    if (bytes) this.#files.set(path, bytes);
    else {
      this.#files.delete(path);
      if (this.ready) this.#python?.remove(path); // code may have written it, unknown to `mirror`
    }
  }

  /**
   * Never rejects. A result may be `stopped`, or name a `problem` that was not the code's doing.
   * @template {keyof import("./requests.js").Operations} Op
   * @param {import("./requests.js").Request<Op>} request
   * @param {Options} options
   * @returns {Promise<import("./requests.js").Result<Op>>}
   */
  request(request, options = {}) {
    return new Promise((resolve) => {
      this.#queue.push({ request, resolve, ...options });
      this.#next();
    });
  }

  /**
   * Ends one owner's work, or everybody's.
   * @param {HTMLElement} [owner]
   * @param {number} [olderThan] spares a running job younger than this, in milliseconds
   */
  stop(owner, olderThan = 0) {
    /** @param {Job} job */
    const doomed = (job) => job.owner && (!owner || job.owner === owner);
    const [job, python] = [this.#current, this.#python];
    if (olderThan && !(job?.since && performance.now() - job.since > olderThan)) return;
    if (!owner) this.dispatchEvent(new Event("stop"));
    for (const waiting of this.#queue.filter(doomed)) waiting.resolve({ stopped: true });
    this.#queue = this.#queue.filter((waiting) => !doomed(waiting));
    if (job && doomed(job) && !job.deadline) {
      if (job.since && python) {
        python.interrupt();
        const grace = python.holdsNames ? LASTING_GRACE_MS : GRACE_MS;
        job.deadline = window.setTimeout(() => python.end(), grace);
      } else this.#finish(job, { stopped: true });
    }
    this.#changed();
  }

  /** @param {string} text */
  answer(text) {
    this.#python?.answer(text);
  }

  /**
   * Fetches packs one after another, so that the first is never slowed by the second.
   * @param {string[]} names
   */
  async prefetch(names) {
    for (const name of names) await this.#supply([name]).catch(() => {});
  }

  /** Resolves once no request is running or waiting. */
  async idle() {
    while (this.#current)
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
  }

  /** @param {string[]} names */
  async #supply(names) {
    /** @param {string} name */
    const supply = async (name) => {
      if (this.#python?.has(name)) return;
      const file = await this.assets.get(name);
      this.#fetched.add(name);
      this.#python?.give(name, file);
    };
    await Promise.all(names.map(supply));
  }

  /** @returns {Promise<Python>} */
  async #launch() {
    /** @type {import("./python.js").Listener} */
    const listener = {
      onEvent: (event, data) => this.#current?.onEvent?.(event, data),
      onWait: (pack) => this.#changed(pack ? [pack] : []),
      onEnd: () => this.#forget(),
    };
    const borrowed = lendersFor(this).length ? await borrow(this) : undefined;
    const python = borrowed ?? new Python(this.spawn(this.launcher), listener);
    python.listener = listener;
    this.#python = python;
    if (borrowed) return python;

    const { manifest } = this.assets;
    const headStart = knownHeadStart(manifest);
    const started = python.start(manifest, { headStart });
    const needed = startUpFiles(headStart);
    const supplied = this.#supply([...needed, ...this.#fetched]).then(() => {
      this.prefetch(manifest.imports.matplotlib); // what the first plot needs
      return started;
    });
    this.#changed(needed);
    // Whichever goes wrong first is reported: the worker would wait for ever for a failed download.
    const ending = await Promise.race([started, supplied]);
    if (headStart && ending.problem) {
      forgetHeadStart(); // the browser may have cleared it away
      return this.start();
    }
    if (ending.restart) throw new Error(ending.problem, { cause: ending });
    python.ready = true;
    this.#changed([]);
    return python;
  }

  #forget() {
    this.#python = this.#started = undefined;
    this.generation++;
    this.dispatchEvent(new Event("restart"));
    this.#changed([]);
  }

  async #next() {
    const job = this.#current ? undefined : this.#queue.shift();
    this.#current ??= job;
    this.#changed();
    if (!job) return;
    try {
      this.#finish(job, await this.#perform(job));
    } catch (error) {
      const { message, cause } = /** @type {Error & {cause?: Outcome}} */ (error);
      const result = cause ?? { problem: message, retry: true };
      // Without Python nothing in the queue can run, and each would try to start it again.
      if (result.problem && !this.ready)
        for (const waiting of this.#queue.splice(0)) waiting.resolve(result);
      this.#finish(job, result);
    }
  }

  /**
   * @param {Job} job
   * @returns {Promise<Outcome>}
   */
  async #perform(job) {
    const { assets } = this;
    const { inline, packs, follows } = assets.manifest;
    while (this.#current === job) {
      const python = await this.start();
      // The worker can fetch a pack from a server by itself, but not from the single file.
      await this.prefetch(inline ? packs : assets.doubted.splice(0));
      if (this.#current !== job || python !== this.#python) continue;
      python.mirror(this.#files);
      python.holdsNames ||= Boolean(job.lasting);
      job.since = performance.now();
      this.#changed();
      const { missing, unread, ...result } = await python.run(job.request, Boolean(job.owner));
      job.since = undefined;
      clearTimeout(job.deadline);
      if (result.restart && this.#current === job) this.start();
      if (unread) return { problem: assets.doubt(unread), retry: true, restart: true };
      if (!missing) return result;
      if (job.deadline) break; // Stop was pressed while the worker was answering
      this.#changed(missing);
      await this.#supply(missing);
      this.#changed([]);
      if (!assets.savesData) this.prefetch(missing.flatMap((name) => follows[name] ?? []));
    }
    return { stopped: true };
  }

  /** @type {(job: Job, result: Outcome) => void} */
  #finish(job, result) {
    if (this.#current !== job) return;
    this.#current = undefined;
    if (this.ready) this.awaited = [];
    job.resolve(result);
    this.#next();
  }

  #changed(awaited = this.awaited) {
    this.awaited = awaited;
    this.dispatchEvent(new Event("change"));
  }
}
