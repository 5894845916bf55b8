/** One worker with Python in it, and a record of what it has been given. */

/**
 * @typedef {import("./protocol.js").Reply} Reply
 * @typedef {Pick<Worker, "postMessage" | "terminate" | "onmessage" | "onerror">} WorkerLike
 * @typedef {object} Listener whoever is using the worker at present
 * @property {import("./requests.js").OnEvent} onEvent
 * @property {(pack: string | null) => void} onWait Python has stopped for a download, or gone on
 * @property {() => void} onEnd
 */

/** @param {Omit<import("./protocol.js").Crash, "type">} crash */
function explain({ reason, unsupported }) {
  if (unsupported) return "This browser is too old to run Python. Use a current one.";
  if (/memory|allocat/i.test(reason))
    return "There is not enough free memory for Python. Close other tabs or apps, then retry.";
  const cause = /stack|recursion/i.test(reason) ? "it ran out of stack" : reason.slice(0, 200);
  return `Python stopped: ${cause}. Your code is safe.`;
}

export class Python {
  /** @type {(result: Reply) => void} */
  #resolve = () => {};
  #worker;
  /** @type {Set<string>} */
  #packs = new Set();
  /** @type {Map<string, ArrayBuffer>} */
  #files = new Map();
  #stopUrl = "";
  /** Whether it has started, and can take requests. */
  ready = false;
  /** Whether it holds names that a learner would lose with it. */
  holdsNames = false;

  /**
   * @param {WorkerLike} worker one that is running worker/launcher.js
   * @param {Listener} listener
   */
  constructor(worker, listener) {
    this.listener = listener;
    this.#worker = worker;
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crashed({ reason: event.message || "its worker could not start" });
    };
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    // A worker dies with the frame that made it, even while another frame is borrowing it.
    addEventListener("pagehide", this.#onPageHide);
  }

  /** @param {PageTransitionEvent} event */
  #onPageHide = ({ persisted }) => {
    if (!persisted && window !== parent) this.#crashed({ reason: "its frame was closed" });
  };

  /** @param {import("./protocol.js").FromWorker} message */
  #receive(message) {
    // The controls of `interact` call a function that stays in Python.
    this.holdsNames ||= message.type === "event" && message.event.type === "controls";
    if (message.type === "event") this.listener.onEvent(message.event, message.data);
    else if (message.type === "waiting") this.listener.onWait(message.name);
    else if (message.type === "crashed") this.#crashed(message);
    else if (message.result.restart) this.end(message.result);
    else this.#resolve(message.result);
  }

  /** @param {Omit<import("./protocol.js").Crash, "type">} crash */
  #crashed(crash) {
    this.end({ problem: explain(crash), retry: !(this.ready || crash.unsupported) });
  }

  /** @type {(message: import("./protocol.js").ToWorker, transfer?: Transferable[]) => void} */
  #post(message, transfer = []) {
    this.#worker.postMessage(message, transfer);
  }

  /** @type {(message: import("./protocol.js").Start | import("./protocol.js").Ask) => Promise<Reply>} */
  #call(message) {
    return new Promise((resolve) => {
      this.#resolve = resolve;
      this.#post(message);
    });
  }

  /**
   * @param {import("./manifest.js").Manifest} manifest
   * @param {Pick<import("./protocol.js").Start, "headStart" | "makesHeadStart">} how
   */
  start(manifest, how) {
    const [located, touchPoints] = [
      { ...manifest, base: document.baseURI },
      navigator.maxTouchPoints,
    ];
    return this.#call({ type: "start", manifest: located, touchPoints, ...how });
  }

  /** @type {(request: object, stoppable: boolean) => Promise<Reply>} */
  run(request, stoppable) {
    this.#stopUrl ||= URL.createObjectURL(new Blob());
    return this.#call({ type: "request", request, stopUrl: stoppable ? this.#stopUrl : undefined });
  }

  /** Raises KeyboardInterrupt in the running request. See worker/interrupt.js. */
  interrupt() {
    URL.revokeObjectURL(this.#stopUrl);
    this.#stopUrl = "";
    this.#post({ type: "answer" }); // a Python that waits at `input()` is not polling
  }

  /** @param {string} text what the learner typed for `input()` */
  answer(text) {
    this.#post({ type: "answer", text });
  }

  /** @param {string} pack */
  has(pack) {
    return this.#packs.has(pack);
  }

  /** @type {(name: string, file: import("./unpack.js").Delivered) => void} */
  give(name, file) {
    if (this.has(name)) return;
    this.#packs.add(name);
    this.#post({ type: "pack", name, file }, "byteLength" in file ? [file] : []);
  }

  /** @param {string} path */
  remove(path) {
    this.#files.delete(path);
    this.#post({ type: "place", path });
  }

  /**
   * Writes and removes files, so that those it has been given are exactly these.
   * @param {Map<string, ArrayBuffer>} files
   */
  mirror(files) {
    for (const path of this.#files.keys()) if (!files.has(path)) this.remove(path);
    for (const [path, bytes] of files)
      if (this.#files.get(path) !== bytes) this.#post({ type: "place", path, bytes });
    this.#files = new Map(files);
  }

  /** @param {Reply} result for the request in hand, if there is one */
  end(result = { stopped: true }) {
    this.#worker.terminate();
    this.#worker.onmessage = null;
    removeEventListener("pagehide", this.#onPageHide);
    this.listener.onEnd();
    this.#resolve({ ...result, restart: true });
  }
}
