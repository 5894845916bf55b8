/** The readable part of a hand-in: what the learner did, in the lesson's order, and nothing else. */

import { keptModels } from "../modelling/kept.js";
import { readable } from "../notebook/start.js";
import { keptFiles } from "../storage/kinds.js";
import { Store } from "../storage/store.js";
import { stateOf } from "./shown.js";
import { htmlOf, stillOf } from "./still.js";

/**
 * @typedef {import("../storage/work.js").Work} Work
 * @typedef {import("./shown.js").Outline} Outline
 * @typedef {import("./still.js").Still} Still
 */

/** @type {(stills: unknown[]) => string} */
const html = (stills) => stills.map(htmlOf).join("");
/** @type {(text: string) => Still} */
const remark = (text) => ["p", { class: "about" }, text];
/** @type {(code: string) => Still} */
const listing = (code) => ["pre", { class: "source" }, code];
/** @param {string[]} names */
const bullets = (names) => ["ul", {}, ...names.map((name) => ["li", {}, name])];

/** @type {(block: Outline, work: Work) => Promise<unknown[]>} */
async function results(block, { items, files }) {
  const state = stateOf(block, (key) => items[key]);
  // A block with tabs has one for each that the learner looked at.
  const keys = Object.keys(items).filter(
    (key) => state && `${key}:`.startsWith(`shown:${block.id}:`),
  );
  // What it showed before it had any tabs has been superseded.
  const views = keys
    .filter((key) => keys.length === 1 || key !== `shown:${block.id}`)
    .sort((a, b) => (items[a].stamp < items[b].stamp ? -1 : 1))
    .map(async (key) => {
      const [tab, text] = [key.split(":")[2], await files.get(items[key].stamp)?.text()];
      const heading = tab ? [["h4", {}, tab]] : [];
      const age =
        items[key].of === state ? [] : [remark("This result is from before the last change.")];
      try {
        return [...heading, ...age, ...JSON.parse(text ?? "")];
      } catch {
        return [remark("The result could not be read.")];
      }
    });
  return (await Promise.all(views)).flat();
}

/** @type {(kept: import("../storage/kinds.js").KeptFile, shown: unknown[]) => unknown[]} */
const dataFile = ({ own }, shown) => [
  ["h3", {}, own.file],
  ...(own.fields.formula ? [listing(String(own.fields.formula))] : []),
  ...shown,
  ...keptModels(own).flatMap(({ name, text }) => [
    ["h4", {}, name],
    ["pre", {}, text],
  ]),
];

/** @type {(block: Outline, work: Work) => Promise<unknown[]>} */
async function contents(block, work) {
  const { items } = work;
  const shown = await results(block, work);
  if (block.kind === "own-data")
    return keptFiles(items).flatMap((kept, i) => dataFile(kept, i ? [] : shown));
  const answer = items[`answer:${block.id}`];
  const chosen = block.choices.find(({ text }) => text === answer);
  const edited = block.editors.filter(({ key }) => items[key]);
  return [
    ...(answer?.trim() ? [["p", { class: "given" }, ...(chosen?.shown ?? [answer])]] : []),
    ...edited.flatMap(({ key, label }) => [
      block.editors.length > 1 ? ["h3", {}, label] : "",
      listing(items[key].code),
    ]),
    ...shown,
  ];
}

/** @type {(work: Work, assets: import("../runtime/assets.js").Assets) => Promise<string[]>} */
async function notebooks(work, assets) {
  if (!Object.keys(work.items).some((key) => key.startsWith("notebook:"))) return [];
  // The work may not be this page's, and nothing is run, so it gets a store and no Python.
  const store = new Store("being read", work);
  const reader = /** @type {any} */ ({ store, kernel: { assets, place() {} } });
  const sections = store.list("notebook").map(async ([id, { name, cells }]) => {
    // Without a network, the script that shows a notebook may be out of reach.
    const body = await readable(reader, id).then(stillOf, () =>
      cells.map(({ source = "" }) => listing(source)),
    );
    return html([["h2", {}, `Notebook: ${name}`], ...body]);
  });
  return Promise.all(sections);
}

/**
 * @param {Outline[]} outline
 * @param {Work[]} parts one for each store that the work is in
 * @param {import("../runtime/assets.js").Assets} assets
 * @returns {Promise<{sections: string[], unanswered: string[]}>} HTML, and titles of blocks
 */
export async function sectionsOf(outline, parts, assets) {
  const [sections, unanswered] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  for (const block of outline) {
    const found = await Promise.all(parts.map((part) => contents(block, part)));
    const body = [...new Set(found.map(html))].join("");
    if (body) sections.push(html([["h2", {}, block.title], ...block.question]) + body);
    else if (block.graded) unanswered.push(block.title);
  }
  for (const part of parts) sections.push(...(await notebooks(part, assets)));
  const files = parts.flatMap(({ items }) =>
    Object.keys(items).filter((key) => key.startsWith("file:")),
  );
  const names = files.map((key) => key.slice("file:".length));
  if (names.length) sections.push(html([["h2", {}, "Files with the notebooks"], bullets(names)]));
  const summary = ["summary", {}, `Not answered: ${unanswered.length}`];
  if (unanswered.length) sections.push(html([["details", {}, summary, bullets(unanswered)]]));
  return { sections, unanswered };
}
