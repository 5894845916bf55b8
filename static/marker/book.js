/**
 * The mark book: the hand-ins, their verdicts, and the instructor's marks and comments.
 *
 * Stored, as version 1 of the marking: `entry:ID` names a hand-in's file and the result of marking
 * it, and `mark:ID:QUESTION` is what the instructor said.
 */

import { fingerprint, Store } from "../storage/store.js";
import { readWorkFile } from "../storage/work.js";
import { judge } from "../ui/answers.js";

/**
 * @typedef {object} Question an entry of the answer key
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {number} points
 * @property {(import("../ui/answers.js").Option & {html: string, feedbackHtml: string})[]} options
 * @property {string} html
 * @property {string} solutionHtml
 * @property {string} function
 * @property {string} starter
 * @property {string} solution
 * @property {string} check
 * @typedef {object} Config
 * @property {string} lesson
 * @property {string} title
 * @property {Question[]} questions
 * @property {Omit<import("../hand-in/shown.js").Outline, "question" | "choices">[]} outline
 * @property {string} edition changes whenever marking could give another result
 * @property {number} seed
 * @property {Record<string, string>} files what secret checks read, by path, in base 64
 * @property {import("../runtime/manifest.js").Manifest} manifest
 * @typedef {object} Verdict
 * @property {"right" | "wrong" | "blank" | "open" | "trouble"} state `open` waits for the instructor
 * @property {string} [mistake] the same for everyone who made the same one
 * @property {number} [option]
 * @property {string} [hint]
 * @property {Record<string, string>} [case]
 * @typedef {object} Result
 * @property {string} edition
 * @property {string} [name]
 * @property {string} [time]
 * @property {string[]} [history]
 * @property {string} [problem] why it could not be read
 * @property {Record<string, string>} answers
 * @property {Record<string, Verdict>} verdicts an exercise has none until it has run
 * @typedef {Result & {id: string, path: string, name: string}} Learner
 * @typedef {{points?: number, comment?: string}} Mark
 */

export const USUAL_SECONDS = 10;
const LANES = Math.min(Math.max(navigator.hardwareConcurrency - 1, 2), 4);

/** @type {(question: Question, answer: string | undefined) => Verdict | undefined} */
function verdictOn(question, answer) {
  if (!answer?.trim() || answer === question.starter) return { state: "blank" };
  if (question.kind === "written") return { state: "open" };
  if (question.kind === "exercise") return undefined;
  const { correct, option, readable } = judge(question, answer);
  if (!readable && question.kind === "number")
    return { state: "open", hint: "That is not a plain number." };
  if (question.kind === "quiz" && option === undefined) return { state: "open" }; // reworded since
  if (correct) return { state: "right", option };
  return { state: "wrong", option, mistake: option === undefined ? undefined : `option ${option}` };
}

export class Book extends EventTarget {
  /** @type {Map<string, Result>} */
  #results = new Map();
  /** The hand-ins whose code is yet to run, and the time limit for each. @type {Map<string, number>} */
  #waiting = new Map();
  #running = 0;

  /**
   * @param {Config} config
   * @param {import("./exercises.js").ExerciseMarker} exercises
   */
  constructor(config, exercises) {
    super();
    this.config = config;
    this.exercises = exercises;
    this.store = new Store(`marking 1|${config.title}|${config.lesson}`);
    for (const kind of ["mark:", "entry:"]) this.store.watch(kind, () => this.#changed());
  }

  /** Carries on from what was saved. */
  async open() {
    for (const [id, entry] of this.store.list("entry")) {
      const saved = await (await this.store.file(entry.result?.stamp))?.text();
      const result = saved && JSON.parse(saved);
      if (result?.edition === this.config.edition) this.#take(id, result);
      else this.#take(id, await this.#read(await this.store.file(entry.stamp), entry.problem));
    }
  }

  /**
   * @param {import("./intake.js").Arrival} arrival
   * @returns {Promise<{id: string, isNew: boolean}>}
   */
  async add({ path, file, problem }) {
    const result = await this.#read(file, problem);
    // Two learners may well send the same wrong file, and each needs a row.
    const text = file && !result.problem ? await file.text() : path;
    const id = `${fingerprint(text)}-${text.length.toString(36)}`;
    const known = this.#results.get(id);
    const wasLost = known?.problem && !result.problem;
    if (known && !wasLost && this.store.get(`entry:${id}`)) return { id, isNew: false };
    const stamp = file && !result.problem ? await this.store.attach(file) : undefined;
    this.store.set(`entry:${id}`, {
      ...this.store.get(`entry:${id}`),
      path,
      stamp,
      problem: result.problem,
      ...(result.problem && { name: result.name }), // its file is not kept
    });
    this.#take(id, result);
    return { id, isNew: true };
  }

  /** Its marks stay, in case it is added again. @param {string} id */
  remove(id) {
    this.#results.delete(id);
    this.#waiting.delete(id);
    this.store.set(`entry:${id}`, undefined);
  }

  /** @type {(id: string, name: string) => void} */
  rename(id, name) {
    this.store.set(`entry:${id}`, {
      ...this.store.get(`entry:${id}`),
      name: name.trim() || undefined,
    });
  }

  /** @type {(id: string, question: Question, seconds: number) => void} */
  runAgain(id, question, seconds) {
    const result = this.#results.get(id);
    if (!result) return;
    delete result.verdicts[question.id];
    this.#take(id, result, seconds);
  }

  /** @returns {Learner[]} */
  get learners() {
    const learners = [...this.#results].flatMap(([id, result]) => {
      const entry = this.store.get(`entry:${id}`);
      const name = entry?.name ?? result.name ?? entry?.path;
      return entry ? [{ ...result, id, path: entry.path, name }] : [];
    });
    return learners.sort(
      (a, b) => a.name.localeCompare(b.name) || (a.time ?? "").localeCompare(b.time ?? ""),
    );
  }

  /** Whether there is a later hand-in under the same name. @param {Learner} learner */
  isSuperseded({ name, time = "" }) {
    return this.learners.some(
      (other) => other.name.toLowerCase() === name.toLowerCase() && (other.time ?? "") > time,
    );
  }

  /** How many hand-ins still have code to run. */
  get pending() {
    return this.#waiting.size + this.#running;
  }

  /** @type {(learner: {id: string}, question: Question) => Mark} */
  markOf(learner, question) {
    const mark = this.store.get(`mark:${learner.id}:${question.id}`) ?? {};
    // The question may have been made worth less since.
    return mark.points > question.points ? { ...mark, points: undefined } : mark;
  }

  /** @type {(learner: {id: string}, question: Question, change: Mark) => void} */
  setMark(learner, question, change) {
    const mark = { ...this.markOf(learner, question), ...change };
    const isEmpty = mark.points === undefined && !mark.comment;
    this.store.set(`mark:${learner.id}:${question.id}`, isEmpty ? undefined : mark);
  }

  /** Nothing, while it is unmarked. @type {(learner: Learner, question: Question) => number | undefined} */
  pointsOf(learner, question) {
    return this.markOf(learner, question).points ?? this.automaticPoints(learner, question);
  }

  /** @type {(learner: Learner, question: Question) => number | undefined} */
  automaticPoints(learner, question) {
    const state = learner.verdicts[question.id]?.state ?? "open";
    if (state === "open") return undefined;
    return state === "right" ? question.points : 0;
  }

  /** @param {Learner} learner */
  totalOf(learner) {
    const points = this.config.questions.map((question) => this.pointsOf(learner, question));
    if (learner.problem && points.every((p) => p === undefined)) return undefined;
    return Number(points.reduce((/** @type {number} */ sum, p) => sum + (p ?? 0), 0).toFixed(6));
  }

  /** @param {{id: string}} learner */
  fileOf(learner) {
    return this.store.file(this.store.get(`entry:${learner.id}`)?.stamp);
  }

  /**
   * Takes only the answers and the code. What a hand-in says that it solved is never read.
   * @type {(file: Blob | undefined, problem?: string) => Promise<Result>}
   */
  async #read(file, problem) {
    const { edition, lesson, questions } = this.config;
    /** @type {Result} */
    const result = { edition, answers: {}, verdicts: {} };
    let work;
    try {
      if (!file) throw new Error(problem ?? "This browser has lost the file. Add it again.");
      work = await readWorkFile(file);
    } catch (error) {
      return { ...result, problem: /** @type {Error} */ (error).message };
    }
    const { items, time, history } = work;
    const name =
      items.name
        ?.replace(/[\s\p{Cc}]+/gu, " ")
        .trim()
        .slice(0, 100) || undefined;
    if (work.lesson !== lesson)
      return { ...result, name, problem: `That is from the lesson “${work.lesson.slice(0, 80)}”.` };
    for (const question of questions) {
      const { id, kind } = question;
      const answer = kind === "exercise" ? items[`code:${id}`]?.code : items[`answer:${id}`];
      const verdict = verdictOn(question, answer);
      if (verdict?.state !== "blank") result.answers[id] = answer;
      if (verdict) result.verdicts[id] = verdict;
    }
    return { ...result, name, time, history };
  }

  /** @type {(id: string, result: Result, seconds?: number) => void} */
  #take(id, result, seconds = USUAL_SECONDS) {
    this.#results.set(id, result);
    if (this.#unrun(result).length) this.#waiting.set(id, seconds);
    this.#runWaiting();
    this.#changed();
  }

  /** @type {(result: Result) => [Question, string][]} */
  #unrun({ answers, verdicts }) {
    const unrun = this.config.questions.filter(
      ({ id }) => Object.hasOwn(answers, id) && !Object.hasOwn(verdicts, id),
    );
    return unrun.map((question) => [question, answers[question.id]]);
  }

  async #runWaiting() {
    const [next] = this.#waiting;
    const result = next && this.#results.get(next[0]);
    if (!result || this.#running >= LANES) return;
    const [id, seconds] = next;
    this.#waiting.delete(id);
    this.#running++;
    Object.assign(result.verdicts, await this.exercises.mark(this.#unrun(result), seconds));
    await this.#save(id, result);
    this.#running--;
    this.#changed();
    this.#runWaiting();
  }

  /**
   * An exercise that could not be marked is left out, so that it is tried again next time.
   * @type {(id: string, result: Result) => Promise<void>}
   */
  async #save(id, result) {
    const settled = Object.entries(result.verdicts).filter(
      ([, v]) => !(v.state === "open" && v.hint),
    );
    const text = JSON.stringify({ ...result, verdicts: Object.fromEntries(settled) });
    const stamp = await this.store.attach(new Blob([text]));
    const entry = this.store.get(`entry:${id}`);
    if (entry) this.store.set(`entry:${id}`, { ...entry, result: { stamp } });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
