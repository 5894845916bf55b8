/** A cell of the lesson, the scratch pad, or an exercise, which can also be checked. */

import { filesOf } from "../notebook/files.js";
import {
  cellsAbove,
  lessonCells,
  notYetRunAbove,
  releaseAbove,
  runInLesson,
} from "../notebook/lesson-cells.js";
import { sendToNotebook } from "../notebook/start.js";
import { Written } from "../notebook/written.js";
import { stepThroughCell } from "../stepper/open.js";
import { CodeBox } from "./code-box.js";
import { actions, announce, button, notice, one } from "./dom.js";
import { Output } from "./output.js";

/**
 * @typedef {import("../runtime/requests.js").Result<"check">} Result
 * @typedef {import("../runtime/kernel.js").Options} Options
 * @typedef {"run" | "check"} Task
 */

const HELD_ABOVE =
  "This cell needs those above it, and some of their code came from a link or a file. " +
  "Read it before you run it.";

export class Cell {
  /** Counts runs, so that one that was overtaken shows nothing. */
  #turn = 0;
  /** @type {Task} */
  #lastTask = "run";
  /** The task and code of the run in hand. */
  #running = "";
  /** The code that the output came from. @type {string | undefined} */
  #shownFor;
  #passed = false;
  /** The cell above that is being run for this one. @type {Cell | undefined} */
  #waitingFor;
  /** @type {Promise<Result>} */
  #result = Promise.resolve({});

  /**
   * @param {HTMLElement} element
   * @param {import("../app.js").Page} page
   */
  constructor(element, page) {
    const { kernel, data } = page;
    this.element = element;
    this.page = page;
    this.kind = element.dataset.kind;
    this.isShared = "shared" in element.dataset;
    this.output = new Output(one(".output", element), kernel);
    this.stop = one("[data-action=stop]", element);
    this.box = new CodeBox(one(".code", element), page, {
      onRun: () => this.perform("run"),
      onChange: () => this.#showAge(),
    });

    // A result from the build belongs to the lesson's code and data, not to the learner's.
    const otherData = this.kind === "scratch" && (data.moved || data.id !== data.datasets[0]);
    if (this.box.code !== this.box.starter || otherData) this.output.element.replaceChildren();
    else this.#shownFor = this.box.code;
    element.addEventListener("focusin", () => kernel.start().catch(() => {}), { once: true });
    actions(element, {
      run: () => this.perform("run"),
      check: () => this.perform("check"),
      retry: () => this.perform(this.#lastTask),
      stop: () => kernel.stop(this.#waitingFor?.element ?? element),
      step: (pressed) => stepThroughCell(pressed, element, this.box, page),
      send: () => this.#send(),
      "run-held": () => this.perform("run", { trusting: true }),
    });
  }

  /** Where the output came from, unless it is older than the code. */
  get origin() {
    if (this.#shownFor !== this.box.code || this.#lastTask === "check") return undefined;
    return this.#turn ? "run" : "built";
  }

  /**
   * @param {Task} task
   * @param {{trusting?: boolean, forAnother?: boolean}} options `trusting` runs held code above
   *   it too. `forAnother` means that a cell below is running this one.
   * @returns {Promise<Result>}
   */
  async perform(task, { trusting = false, forAnother = false } = {}) {
    const { element, output, box, stop, page } = this;
    const { code } = box;
    if (this.#running === task + code) return this.#result; // a double click
    this.#running = task + code;
    this.#lastTask = task;
    const turn = ++this.#turn;
    page.kernel.stop(element);
    box.release();
    output.begin();
    stop.hidden = false;
    this.#shownFor = code;
    this.#showAge();

    const written = new Written(filesOf(page));
    const onEvent = written.before(
      (event, bytes) => turn === this.#turn && output.add(event, bytes),
    );
    this.#result = this.#request(task, code, { owner: element, onEvent }, trusting);
    const result = await this.#result;
    if (this.kind === "scratch") await written.files.settled();
    if (turn !== this.#turn) return result;

    this.#running = "";
    if (document.activeElement === stop) one("[data-action=run]", element).focus();
    stop.hidden = true;
    output.end(result);
    written.listIn(output.element);
    this.#passed = Boolean(result.passed);
    this.#showAge();
    if (box.code === code) box.markLine(result.line);
    if (forAnother) return result;
    announce(output.element.innerText || "Finished.");
    const ran = !(result.failed || result.stopped || result.problem);
    // Only the marker can check a secret exercise, so here an attempt that runs is enough.
    const isSolved = "secret" in element.dataset ? ran && code !== box.starter : result.passed;
    if (this.kind === "exercise" ? isSolved : ran) page.store.set(`done:${element.id}`, true);
    return result;
  }

  /** @type {(task: Task, code: string, options: Options, trusting: boolean) => Promise<Result>} */
  async #request(task, code, options, trusting) {
    const { page } = this;
    const { kernel } = page;
    const { id } = this.element;
    const data = await page.data.request();
    const width = this.output.element.clientWidth - 32;
    const cell = { code, width: width > 0 ? width : 640, ratio: devicePixelRatio };
    if (task === "check") return kernel.request({ op: "check", id, code }, options);
    if (this.isShared) return this.#runShared(cell, options, trusting);
    if (this.kind !== "scratch") return kernel.request({ op: "cell", ...cell }, options);
    await filesOf(page).settled();
    return kernel.request({ op: "scratch", ...cell, data }, options);
  }

  /**
   * Runs the cells above that have not run, and then this one.
   * @type {(cell: import("../runtime/messages.js").CellRequest, options: Options, trusting: boolean) => Promise<Result>}
   */
  async #runShared(cell, options, trusting) {
    const { page, element } = this;
    const turn = this.#turn;
    if (trusting) releaseAbove(page, element.id);
    const above = () => notYetRunAbove(page, element.id);
    if (above().some(({ held }) => held))
      return { failed: true, view: [notice(HELD_ABOVE), button("Run them all", "run-held")] };
    const failed = [];
    for (let [next] = above(); next; [next] = above()) {
      const shown = lessonCells.get(next.id); // a frame has no other cell
      this.#waitingFor = shown;
      const result = await (shown?.perform("run", { forAnother: true }) ??
        runInLesson(page, next.id, { code: next.code }, { owner: element }));
      if (this.#waitingFor === shown) this.#waitingFor = undefined;
      if (turn !== this.#turn) return { stopped: true };
      if (result.stopped || result.problem) return result;
      if (result.restart) return { problem: `Python had to be replaced after ${next.label}.` };
      if (result.failed) failed.push(next.label);
    }
    const result = await runInLesson(page, element.id, cell, options);
    if (!result.failed || !failed.length) return result;
    const cause = notice(`Above this one, ${failed.join(", ")} failed too. That may be the cause.`);
    return { ...result, view: [...(result.view ?? []), cause] };
  }

  /** Output says when it is older than the code. "Correct" goes, and so does any verdict on Reset. */
  #showAge() {
    const { output } = this;
    const isOld = this.#shownFor !== this.box.code && !this.#running;
    const wasReset = this.#lastTask === "check" && this.box.code === this.box.starter;
    if (isOld && (this.#passed || wasReset)) output.element.replaceChildren();
    one(".age", this.element).hidden = !isOld || !output.element.hasChildNodes();
  }

  async #send() {
    const { page, box } = this;
    const needs = cellsAbove(page, this.element.id).map(({ code }) => code);
    if (this.kind === "scratch") {
      const { names } = await page.kernel.request(
        { op: "notebook", data: await page.data.request(), scratch: box.code, uploaded: false },
        { owner: this.element },
      );
      if (names) needs.push(names);
    }
    await sendToNotebook(page, { code: box.code, needs });
  }
}

/**
 * @param {HTMLElement} element
 * @param {import("../app.js").Page} page
 */
export function startCell(element, page) {
  lessonCells.set(element.id, new Cell(element, page));
}
