/**
 * Reports to a learning management system, by SCORM 1.2.
 *
 * A session belongs to the LMS's page, and outlives ours: some LMSs refuse to open a second one,
 * so it is left open whenever this page may be coming back, as after a reload.
 */

import { fingerprint, newId } from "./store.js";

const SUSPEND_VERSION = "1";
const MOST_SUSPEND_DATA = 4096;
const [STATUS, SCORE, SUSPEND] = [
  "cmi.core.lesson_status",
  "cmi.core.score.raw",
  "cmi.suspend_data",
];

/** The LMS puts `API` in a frame above ours, or above the window that opened it. */
export function connect() {
  for (const start of [window, window.opener, window.top?.opener]) {
    for (let frame = start; frame; frame = frame === frame.parent ? null : frame.parent) {
      try {
        if (frame.API) return new Session(frame);
      } catch {} // a frame from another origin
    }
  }
}

/**
 * Calls back when the LMS closes the lesson, and not when the learner reloads it or follows a link.
 * @type {(lms: Window, callback: () => void) => void}
 */
function whenDismissed(lms, callback) {
  const [frame, folder] = [window.frameElement, new URL(".", location.href).href];
  const source = frame?.getAttribute("src");
  let sentAway = false;
  /** @type {any} */ (window).navigation?.addEventListener(
    "navigate",
    (/** @type {any} */ event) => {
      const byScript = !event.userInitiated && event.navigationType !== "traverse";
      sentAway = byScript && !event.sourceElement && !event.destination.url.startsWith(folder);
    },
  );
  addEventListener("pagehide", ({ persisted }) => {
    const replaced = sentAway || frame?.getAttribute("src") !== source;
    // A frame that is taken out of its page gets no "beforeunload", which boot.js notes.
    const navigating = document.documentElement.classList.contains("leaving");
    if (!persisted && (replaced || (frame && !navigating))) callback();
  });
  // A page that is kept for the Back button keeps its session too.
  lms.addEventListener("pagehide", ({ persisted }) => persisted || callback());
}

class Session {
  #api;
  /** What the LMS's page remembers for us across our reloads. @type {{student: string, since: number, failed?: boolean}} */
  #launch;
  #finished = false;

  /** @param {any} lms the window that has the API */
  constructor(lms) {
    this.#api = lms.API;
    this.#call("LMSInitialize", ""); // refused if the session is open already, which is as good
    const id = this.#call("LMSGetValue", "cmi.core.student_id");
    this.#api.olslab ??= { student: id ? fingerprint(id) : newId(), since: Date.now() };
    this.#launch = this.#api.olslab;
    /** Keeps apart two students who share a computer. */
    this.student = id ? fingerprint(id) : this.#launch.student;
    /** SCORM writes it as "Last, First". */
    this.name = this.#call("LMSGetValue", "cmi.core.student_name").split(/, */).reverse().join(" ");
    addEventListener("pagehide", () => this.#finished || this.#noteTime());
    whenDismissed(lms, () => {
      if (this.#finished) return;
      this.#finished = true;
      this.#noteTime();
      this.#call("LMSFinish", "");
      this.#launch.since = Date.now();
    });
  }

  /**
   * Which of these blocks the LMS remembers as done, perhaps on another computer.
   * @param {string[]} ids
   */
  finished(ids) {
    const [version, ...marks] = this.#call("LMSGetValue", SUSPEND).split(" ");
    return version === SUSPEND_VERSION ? ids.filter((id) => marks.includes(fingerprint(id))) : [];
  }

  /**
   * @param {import("../ui/progress.js").Progress} progress
   * @returns {boolean} whether the LMS has saved it
   */
  report({ done, complete, score, outOf }) {
    const resume = [SUSPEND_VERSION, ...done.map(fingerprint)].join(" ");
    const percent = score && Math.round((100 * score) / outOf);
    const values = {
      [STATUS]: complete ? "completed" : "incomplete",
      "cmi.core.exit": "suspend",
      [SUSPEND]: resume.slice(0, MOST_SUSPEND_DATA),
      // No score is sent before there is one: Moodle can take any score to mean "completed".
      ...(score && { "cmi.core.score.min": 0, "cmi.core.score.max": 100, [SCORE]: percent }),
    };
    if (this.#launch.failed) {
      this.#call("LMSInitialize", "");
      // Moodle sends only what has changed since its last commit, even if that commit failed.
      this.#commit({
        [STATUS]: "incomplete",
        [SUSPEND]: `${resume.slice(0, MOST_SUSPEND_DATA - 1)} `,
        ...(percent && { [SCORE]: percent - 0.01 }),
      });
    }
    this.#noteTime();
    this.#launch.failed = !this.#commit(values);
    return !this.#launch.failed;
  }

  /** @param {Record<string, string | number>} values */
  #commit(values) {
    const results = Object.entries(values).map(([name, value]) =>
      this.#call("LMSSetValue", name, String(value)),
    );
    return [...results, this.#call("LMSCommit", "")].every((result) => result === "true");
  }

  #noteTime() {
    const elapsed = new Date(Math.min(Date.now() - this.#launch.since, 86_399_000));
    this.#call("LMSSetValue", "cmi.core.session_time", elapsed.toISOString().slice(11, 19));
  }

  /** @type {(method: string, ...values: string[]) => string} */
  #call(method, ...values) {
    try {
      return String(this.#api[method](...values) ?? "");
    } catch {
      return ""; // its request failed, or its window has closed
    }
  }
}
