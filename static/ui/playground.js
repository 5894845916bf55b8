/** The two solvers, their plot and their answers. */

import { stepThrough } from "../stepper/open.js";
import {
  actions,
  all,
  announce,
  button,
  coalesced,
  notice,
  one,
  outcome,
  show,
  whenNear,
} from "./dom.js";
import { Figure } from "./figure.js";
import { SolverPanel } from "./solver-panel.js";
import { watchRun } from "./watch-run.js";

/** @typedef {import("../runtime/messages.js").Data} Data */
/** @typedef {import("../runtime/requests.js").Result<"solve">} Solved */

export class Playground {
  /** Each side's last result, with the code and data that it answers. @type {Record<string, Solved & {code: string}>} */
  #results = {};
  /** The data that the results are for. @type {Data} */
  #solved = { id: "" };
  #wanted = { solve: false, moving: false, patient: false, spoken: false, asked: false };
  /** Counts changes that make work in progress worthless. */
  #generation = 0;
  /** @type {Set<string>} */
  #marked = new Set();
  #seen = false;
  #deferred = false;
  /** Stop has been pressed since a run was last asked for. */
  #halted = false;
  /** The code of both solvers, while either is running. */
  #running = "";
  /** The data set that the plot and its history of moves belong to. */
  #shownData = "";

  /**
   * @param {HTMLElement} element
   * @param {import("../app.js").Page} page
   */
  constructor(element, page) {
    const { kernel, data, onLive } = page;
    this.element = element;
    this.kernel = kernel;
    this.data = data;
    this.onLive = onLive;
    this.answer = one(".answer", element);
    this.picker = one("select", element);
    this.asSquares = one("[name=squares]", element);
    const listeners = { onRun: () => this.run(), onChange: () => this.#showEdited() };
    this.sides = all(".solver", element).map((panel) => new SolverPanel(panel, page, listeners));
    this.figure = new Figure(one(".figure", element), {
      redraw: (extra) => (extra ? this.#plot(extra) : this.#refresh()),
      onPoints: (points, moving) => {
        this.#wanted.moving = moving;
        data.movePoints(points, moving);
      },
    });

    const stop = one(".runs [data-action=stop]", element);
    kernel.addEventListener("change", () => stop.setAttribute("aria-disabled", !kernel.stoppable));
    kernel.addEventListener("stop", () => {
      this.#wanted.solve = false;
      this.#halted = true;
    });
    actions(element, {
      run: () => this.run(),
      retry: () => this.#solveAgain(),
      patient: () => {
        this.#wanted.patient = true;
        this.#solveAgain();
      },
      stop: () => kernel.stop(),
      restore: () => {
        this.figure.handles?.remember();
        data.movePoints(undefined, false);
      },
      step: (opener) => this.#step(opener),
    });
    this.picker.addEventListener("change", () => data.choose(this.picker.value));
    this.asSquares.addEventListener("change", () => this.#refresh());
    data.addEventListener("change", (event) =>
      this.#dataChanged(/** @type {CustomEvent} */ (event).detail),
    );

    element.closest(".view")?.addEventListener("shown", () => this.#deferred && this.#solveAgain());

    this.#showData();
    const asBuilt = !data.moved && data.id === element.dataset.built;
    if (!asBuilt || this.sides.some(({ box }) => box.code !== box.starter)) this.#blank();
    const begin = () => {
      if (!this.#seen) this.#solveAgain();
    };
    if (this.#deferIfHidden()) return;
    if (window === parent) begin();
    else whenNear(element, (near) => near && begin());
  }

  /** The learner asked for it, so code from elsewhere may now run too. */
  run() {
    for (const { box } of this.sides) box.release();
    if (this.#running && this.#running !== JSON.stringify(this.#codes)) this.#generation++;
    Object.assign(this.#wanted, { spoken: true, asked: true, moving: false });
    this.#solveAgain();
  }

  get #codes() {
    return Object.fromEntries(this.sides.map(({ side, box }) => [side, box.code]));
  }

  /** @param {HTMLElement} opener names the solver to step through, or is inside its panel */
  #step(opener) {
    const own = this.sides.find(({ element }) => element.contains(opener));
    own?.box.release();
    const lead = this.sides.findIndex(({ side }) => side === (own?.side ?? opener.dataset.lead));
    stepThrough(this.kernel, {
      block: this.element,
      opener,
      programs: this.sides,
      lead,
      data: this.data,
      record: async (options) =>
        this.kernel.request(
          { op: "step_solvers", codes: this.#codes, data: await this.data.request() },
          options,
        ),
    });
  }

  /** Out of sight it waits, so as not to slow the view that the learner is in. */
  #deferIfHidden() {
    this.#deferred = Boolean(this.element.closest(".view[hidden]"));
    if (this.#deferred) this.onLive();
    return this.#deferred;
  }

  #solveAgain() {
    this.#seen = true;
    this.#deferred = false;
    this.#wanted.solve = true;
    this.#halted = false;
    if (!this.#wanted.moving) this.answer.ariaBusy = "true";
    this.#refresh();
  }

  /** @param {{dragged: boolean}} change */
  #dataChanged({ dragged }) {
    if (!dragged) {
      this.#generation++;
      this.#wanted.moving = false;
      this.figure.handles?.update(null);
    }
    if (!this.#wanted.moving) this.#showData();
    this.#wanted.spoken = !dragged;
    if (this.#deferIfHidden()) {
      this.#blank();
      this.answer.ariaBusy = "true";
    } else if (this.#seen) this.#solveAgain();
  }

  #showData() {
    const shown = JSON.stringify([this.data.id, this.data.id === "own" && this.data.own]);
    if (this.#shownData && shown !== this.#shownData) {
      this.figure.clear();
      this.figure.handles?.forget();
    }
    this.#shownData = shown;
    const own = one("option[value=own]", this.picker);
    own.hidden = own.disabled = !this.data.own;
    own.textContent = `Your file: ${this.data.own?.file ?? ""}`;
    this.picker.value = this.data.id;
    one(".credit", this.element).textContent = this.picker.selectedOptions[0]?.dataset.credit ?? "";
    one("[data-action=restore]", this.element).hidden = !this.data.moved;
  }

  #showEdited() {
    const edited = this.sides.some(
      ({ side, box }) => this.#results[side] && this.#results[side].code !== box.code,
    );
    one(".edited", this.element).hidden = !edited;
  }

  #blank() {
    this.figure.clear();
    show(this.answer, []);
    delete this.element.dataset.built;
  }

  #refresh = coalesced(async () => {
    const generation = this.#generation;
    const { solve, ...how } = this.#wanted;
    Object.assign(this.#wanted, { solve: false, patient: false, spoken: false, asked: false });
    const data = await this.data.request();
    const isCurrent = () => generation === this.#generation;
    const healthy = this.sides.every(
      ({ side, box }) => this.#results[side]?.coefficients && this.#results[side].code === box.code,
    );
    // Results are only ever shown against the data that they were worked out from.
    if (JSON.stringify(data) !== JSON.stringify(this.#solved)) this.#results = {};
    this.#solved = data;

    if (solve && how.moving && healthy && (await this.#refit(isCurrent))) return;
    if (solve && !this.#halted && isCurrent()) await this.#solveBoth(data, how, isCurrent);
    if (!isCurrent()) return;
    const loading = !this.#marked.has("plot");
    // Once matplotlib is here the picture goes first, since that is what the hand is waiting for.
    const early = loading ? this.#compare(true, isCurrent) : undefined;
    const drawing = this.#plot({}, how.moving, isCurrent);
    const comparison = await (early ?? this.#compare(true, isCurrent));
    if (loading && comparison.spoken) this.#mark("numpy");
    const drawn = await drawing;
    if (!isCurrent()) return;
    if (!this.#wanted.solve || how.moving) this.answer.ariaBusy = "false";
    if (how.spoken) announce(comparison.spoken ?? this.answer.textContent);
    if (how.asked) this.sides.find(({ side }) => this.#results[side]?.failed)?.showError();
    const trouble = drawn.problem || drawn.failed;
    show(one(".trouble", this.element), trouble && comparison.spoken ? outcome(drawn) : []);
    if (drawn.failed) this.onLive(); // the data is at fault, and the rest of the page need not wait
    if (trouble) this.figure.clear();
    else if (loading) this.#mark("plot").then(this.onLive);
  });

  /**
   * @param {Data} data
   * @param {{moving: boolean, patient: boolean}} how
   * @param {() => boolean} isCurrent
   */
  async #solveBoth(data, { moving, patient }, isCurrent) {
    const earlier = this.#results;
    this.#results = {};
    this.#showEdited();
    let stopped = false;
    /** A failed download would only fail again for the other side. @type {Solved | undefined} */
    let unreachable;
    for (const { side, title, box, output } of this.sides) {
      const { code, held } = box;
      output.begin();
      /** @type {Solved} */
      let result = { skipped: true };
      if (stopped) result = earlier[side]?.code === code ? earlier[side] : { stopped: true };
      else if (unreachable) result = unreachable;
      else if (!held) {
        const run = this.kernel.request(
          { op: "solve", side, code, data, moving, patient },
          { owner: this.element, onEvent: output.add },
        );
        const mayLoop = code !== box.starter;
        result = await this.#watched(run, isCurrent, mayLoop ? `The ${title} solver` : "");
      }
      if (!isCurrent()) return output.end({});
      stopped ||= Boolean(result.stopped);
      if (result.retry) unreachable = result;
      this.#results[side] = { ...result, code };
      // The answer panel reports a failed download, once, with the button to retry it.
      output.end(result.retry ? {} : result);
      if (box.code === code) box.markLine(result.line);
      if (side === "builtins" && !this.#marked.has(side) && result.coefficients) {
        await this.#compare(false, isCurrent);
        this.#mark(side);
      }
    }
    this.#showEdited();
  }

  /**
   * Stops a run whose code or data has been replaced, and says so if the learner's code is slow.
   * @type {<T>(run: Promise<T>, isCurrent: () => boolean, suspect: string) => Promise<T>}
   */
  async #watched(run, isCurrent, suspect) {
    const endWatch = watchRun(this.kernel, this.element, isCurrent, () => this.#showSlow(suspect));
    this.#running = JSON.stringify(this.#codes);
    const result = await run;
    this.#running = "";
    endWatch();
    return result;
  }

  /** @param {string} suspect the solver, unless its code is the lesson's own */
  #showSlow(suspect) {
    if (!suspect) return;
    const text = `${suspect} is still running. If it has an endless loop, stop it, or mend it and run again.`;
    this.#blank();
    show(this.answer, [notice(text), button("Stop the solver", "stop")]);
    show(one(".trouble", this.element), [notice("The plot is waiting for the solvers.")]);
    announce(text);
  }

  /**
   * A whole frame of a drag, without waiting for this thread between its steps.
   * @param {() => boolean} isCurrent
   * @returns {Promise<boolean>} whether it was shown
   */
  async #refit(isCurrent) {
    const codes = this.#codes;
    const run = this.figure.draw(
      this.kernel,
      { op: "refit", codes, ...this.#plotted(true) },
      { isCurrent, owner: this.element },
    );
    const result = await this.#watched(run, isCurrent, "A solver");
    if (!result.results || !isCurrent()) return false;
    for (const [side, code] of Object.entries(codes))
      this.#results[side] = { ...result.results[side], code };
    show(this.answer, outcome(result));
    return true;
  }

  /** What Python needs of the results. */
  #answers() {
    const entries = Object.entries(this.#results);
    return Object.fromEntries(entries.map(([side, { code, view, ...rest }]) => [side, rest]));
  }

  /** @type {(exact: boolean, isCurrent: () => boolean) => Promise<import("../runtime/requests.js").Result<"compare">>} */
  async #compare(exact, isCurrent) {
    const result = await this.kernel.request({
      op: "compare",
      data: this.#solved,
      results: this.#answers(),
      exact,
    });
    if (!isCurrent()) return result;
    show(this.answer, outcome(result));
    delete this.element.dataset.built;
    if (!exact) this.answer.ariaBusy = "false";
    return result;
  }

  /**
   * @param {boolean} moving
   * @returns {Omit<import("../runtime/messages.js").PlotRequest, "viewport">}
   */
  #plotted(moving) {
    const axes = this.figure.handles?.layout;
    return {
      data: this.#solved,
      results: this.#answers(),
      limits: moving && axes ? [axes.x, axes.y] : undefined,
      squares: this.asSquares.checked,
    };
  }

  /** @param {import("./figure.js").AsFile} asFile */
  #plot(asFile, moving = false, isCurrent = () => true) {
    return this.figure.draw(
      this.kernel,
      { op: "plot", ...this.#plotted(moving), ...asFile },
      { isCurrent },
    );
  }

  /**
   * Sets a User Timing mark, once, in the frame that shows the result.
   * @param {string} name
   */
  async #mark(name) {
    if (this.#marked.has(name)) return;
    this.#marked.add(name);
    await new Promise(requestAnimationFrame);
    performance.mark(`olslab:${name}`);
  }
}
