/**
 * A notebook's cell with no id of its own is known by its code, so an author's edit renames it.
 * What a learner saved under the old name is then offered in the cell that is most like it.
 */

import { all, one } from "./dom.js";

const UNNAMED = /^cell-[\da-f]{6}(-\d+)?$/;

/** @param {string} code */
const wordsIn = (code) => new Set(code.match(/\w+/g));

/** @type {(a: Set<string>, b: Set<string>) => number} */
const likeness = (a, b) => [...a].filter((word) => b.has(word)).length / new Set([...a, ...b]).size;

/** @type {(store: import("../storage/store.js").Store, blocks: () => HTMLElement[]) => void} */
export function offerStrayCode(store, blocks) {
  const saved = store.list("code").filter(([id]) => UNNAMED.test(id));
  if (!saved.length) return;
  const cells = blocks()
    .flatMap((block) => all("[data-code]", block))
    .map((box) => ({ id: box.dataset.code, starter: one("pre", box).textContent }));
  for (const [id, { code, held, offers = [] }] of saved) {
    if (!cells.length || cells.some((cell) => cell.id === id)) continue;
    /** @param {{starter: string}} cell */
    const score = ({ starter }) => likeness(wordsIn(code), wordsIn(starter)) || 0;
    const home = cells.reduce((best, cell) => (score(cell) > score(best) ? cell : best));
    const own = store.get(`code:${home.id}`) ?? { code: home.starter };
    const offered = [{ code, held, from: "previous" }, ...offers, ...(own.offers ?? [])];
    store.set(`code:${home.id}`, { ...own, offers: offered });
    if (!store.failing) store.set(`code:${id}`, undefined);
  }
}
