/** Marking by hand: everyone's answers to one question, or one learner's answers to them all. */

import { dateOf, readablePage, some } from "../hand-in/page.js";
import { sectionsOf } from "../hand-in/sections.js";
import { escaped, stillOf } from "../hand-in/still.js";
import { readWorkFile } from "../storage/work.js";
import { linkTo } from "./grid.js";
import { mistakesIn } from "./patterns.js";
import { answerHtml, mistakeHtml, titleOf } from "./words.js";

/**
 * @typedef {import("./book.js").Book} Book
 * @typedef {import("./book.js").Learner} Learner
 * @typedef {import("./book.js").Question} Question
 */

export const LONGER_SECONDS = 60;

/** @type {(place: Record<string, string>, text: string) => string} */
const link = (place, text) => `<a href="${escaped(linkTo(place))}">${escaped(text)}</a>`;

/** The part of a card that changes as code is run. @type {(learner: Learner, question: Question) => string} */
export const resultHtml = (learner, question) =>
  answerHtml(learner, question) +
  (learner.verdicts[question.id]?.state === "trouble"
    ? `<p><button type="button" data-action="again">Run again, for up to ${LONGER_SECONDS} seconds</button></p>`
    : "");

/** @type {(book: Book, learner: Learner, question: Question, heading: string) => string} */
function card(book, learner, question, heading) {
  const { points = "", comment = "" } = book.markOf(learner, question);
  const whose = escaped(`${learner.name}, ${titleOf(question)}`);
  return `<li class="card" data-learner="${escaped(learner.id)}" data-question="${escaped(question.id)}">
    <div>${heading}<div class="result"></div></div>
    <div class="marks">
      <label class="field"><span>Mark, of ${question.points}</span><input name="points" inputmode="decimal"
        autocomplete="off" value="${points}" aria-label="Mark for ${whose}"></label>
      <p class="refusal notice bad" role="alert" hidden>Not saved: give a mark from 0 to ${question.points}.</p>
      <label class="field"><span>Comment</span><textarea name="comment" rows="2"
        aria-label="Comment for ${whose}">${escaped(comment)}</textarea></label>
    </div></li>`;
}

/** @type {(places: Record<string, string>[], here: number, noun: string) => string} */
const steps = (places, here, noun) =>
  `<nav aria-label="Marking">${[
    link({}, "All marks"),
    here > 0 ? link(places[here - 1], `Previous ${noun}`) : "",
    places[here + 1] ? link(places[here + 1], `Next ${noun}`) : "",
  ].join("")}</nav>`;

/** @type {(book: Book, question: Question) => string} */
export function questionSheet(book, question) {
  const [{ questions }, learners] = [book.config, book.learners.filter(({ problem }) => !problem)];
  const right = question.options
    .filter(({ correct }) => correct)
    .map(({ html }) => `<p>${html}</p>`);
  const key = question.solutionHtml || right.join("");
  const mistakes = mistakesIn(learners, question).map(
    ({ verdict, count }) =>
      `<li><small>${some(count, "learner")}</small> ${mistakeHtml(question, verdict)}</li>`,
  );
  const cards = learners.map((learner) => {
    const age = book.isSuperseded(learner) ? " <small>an earlier hand-in</small>" : "";
    return card(
      book,
      learner,
      question,
      `<h3>${link({ learner: learner.id }, learner.name)}${age}</h3>`,
    );
  });
  return `${steps(
    questions.map(({ id }) => ({ question: id })),
    questions.indexOf(question),
    "question",
  )}
    <h2 tabindex="-1">${escaped(titleOf(question))}</h2>
    <div class="task">${question.html}</div>
    ${key && `<details ${question.kind === "exercise" ? "" : "open"}><summary>The key</summary>${key}</details>`}
    ${mistakes.length ? `<details open><summary>Mistakes</summary><ul class="mistakes">${mistakes.join("")}</ul></details>` : ""}
    <ul class="cards">${cards.join("")}</ul>`;
}

/** @type {(book: Book, learner: Learner) => string} */
export function learnerSheet(book, learner) {
  const { learners } = book;
  const cards = book.config.questions.map((question) =>
    card(
      book,
      learner,
      question,
      `<h3>${link({ question: question.id, at: learner.id }, titleOf(question))}</h3>`,
    ),
  );
  const when = learner.time ? ` · ${dateOf(learner.time)}, by the learner's clock` : "";
  const body = learner.problem
    ? ""
    : `<details class="whole"><summary>Read the whole hand-in</summary></details>`;
  return `${steps(
    learners.map(({ id }) => ({ learner: id })),
    learners.findIndex(({ id }) => id === learner.id),
    "learner",
  )}
    <h2 tabindex="-1">${escaped(learner.name)}</h2>
    <p class="about">${escaped(learner.path + when)}</p>
    <p class="fields">
      <label class="field"><span>Name in the marks</span><input name="name" value="${escaped(learner.name)}"></label>
      <button type="button" data-action="remove">Remove this hand-in</button>
    </p>${body}<ul class="cards">${cards.join("")}</ul>`;
}

/** @param {string} innerHTML the author's */
const stillOfMarkup = (innerHTML) =>
  stillOf(Object.assign(document.createElement("div"), { innerHTML }));

/**
 * The hand-in, written afresh from its data, so that what is read is what was marked.
 * @type {(book: Book, learner: Learner) => Promise<HTMLIFrameElement>}
 */
export async function wholeHandIn(book, learner) {
  const work = await readWorkFile((await book.fileOf(learner)) ?? new Blob());
  const outline = book.config.outline.map((block) => {
    const { html = "", options = [] } =
      book.config.questions.find(({ id }) => id === block.id) ?? {};
    const choices = options.map(({ text, html }) => ({ text, shown: stillOfMarkup(html) }));
    return { ...block, question: stillOfMarkup(html), choices };
  });
  const { sections } = await sectionsOf(outline, [work], book.exercises.assets);
  const frame = document.createElement("iframe");
  frame.setAttribute("sandbox", "");
  frame.title = `The hand-in of ${learner.name}`;
  frame.srcdoc = readablePage({ title: learner.name, about: book.config.title, sections });
  return frame;
}
