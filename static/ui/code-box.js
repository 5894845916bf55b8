/** A piece of code that the learner owns: its editor, its saved copy, and versions on offer. */

import { loadScript } from "../runtime/scripts.js";
import { fingerprint } from "../storage/store.js";
import { actions, button, one, show, whenNear } from "./dom.js";
import { afterRush } from "./rush.js";

/** @typedef {import("../storage/work.js").SavedCode} SavedCode */

const OFFERS = {
  imported: ["An imported version of this code is waiting.", "Switch to it"],
  previous: ["Your previous version is kept.", "Switch back"],
};

/**
 * How many characters of a listing come before the place where it was clicked.
 * @param {HTMLElement} listing
 */
function caretIn(listing) {
  const { focusNode = null, focusOffset = 0 } = getSelection() ?? {};
  if (!focusNode || !listing.contains(focusNode)) return 0;
  const before = new Range();
  before.setStart(listing, 0);
  before.setEnd(focusNode, focusOffset);
  return String(before).length;
}

export class CodeBox {
  /** @type {import("./editor.js").Editor | undefined} */
  #editor;
  /** The line that the last run failed on. @type {number | null} */
  #blamed = null;
  /** Versions that came from a link or a file. If Undo brings one back, it is held again. @type {Set<string>} */
  #foreign = new Set();
  /** Versions that Reset or an offer has swapped in or out, as opposed to typed ones. @type {Set<string>} */
  #switched = new Set();

  /**
   * @param {HTMLElement} element
   * @param {import("../app.js").Page} page
   * @param {{onRun: () => void, onChange?: () => void}} listeners
   */
  constructor(element, { store, kernel }, listeners) {
    this.assets = kernel.assets;
    this.element = element;
    this.store = store;
    this.listeners = listeners;
    this.key = `code:${element.dataset.code}`;
    /** @type {string} */
    this.starter = one("pre", element).textContent;
    this.edition = fingerprint(this.starter);

    whenNear(element, (near) => near && afterRush(() => this.#mount()));
    element.addEventListener("pointerenter", () => this.#mount(), { once: true });
    one("pre", element).addEventListener("focus", () => this.#mount());
    store.watch(this.key, () => {
      this.#show();
      listeners.onChange?.();
      element.dispatchEvent(new Event("codechange"));
    });
    actions(element, {
      reset: () => {
        this.#switchTo({ code: this.starter }, this.edition);
        // With the focus there, Ctrl+Z undoes the reset. On a touch screen it would raise the keyboard.
        if (matchMedia("(pointer: fine)").matches) this.#editor?.view.focus();
      },
      keep: () => this.#save({ starter: this.edition }),
      swap: () => {
        const [offer, ...offers] = this.saved.offers ?? [];
        this.#switchTo(offer, this.saved.starter, offers);
      },
      dismiss: () => this.#save({ offers: this.saved.offers?.slice(1) }),
    });
    this.#show();
  }

  /** @returns {SavedCode} */
  get saved() {
    return this.store.get(this.key) ?? { code: this.starter };
  }

  get code() {
    return this.saved.code;
  }

  /** Whether the code came from elsewhere, and the learner has not yet chosen to run it. */
  get held() {
    return Boolean(this.saved.held) && this.code !== this.starter;
  }

  /** The learner pressed Run. */
  release() {
    this.#foreign.delete(this.code);
    if (this.saved.held) this.#save({ held: undefined });
    this.markLine(null);
  }

  /** @param {number | null | undefined} line */
  markLine(line) {
    this.#blamed = line ?? null;
    this.#editor?.markLine(this.#blamed);
  }

  async #mount() {
    // Only a single file that was cut short can lack it, and a banner says so.
    /** @type {Partial<typeof import("../lazy/editor.js")>} */
    const { Editor } = await loadScript(this.assets, "editor").catch(() => ({}));
    if (this.#editor || !Editor) return;
    const holder = one(".editor", this.element);
    const hadFocus = holder.contains(document.activeElement);
    const anchor = Math.min(caretIn(holder), this.code.length);
    holder.replaceChildren();
    this.#editor = new Editor(holder, {
      label: this.element.dataset.label ?? "",
      code: this.code,
      onRun: this.listeners.onRun,
      onEdit: (code) => this.#edited(code),
    });
    this.#editor.markLine(this.#blamed);
    if (!hadFocus) return;
    this.#editor.view.dispatch({ selection: { anchor } });
    this.#editor.view.focus();
  }

  /** @param {string} code */
  #edited(code) {
    const offers = this.saved.offers?.filter((offer) => offer.code !== code);
    const held = this.#foreign.has(code) || undefined;
    // This edit is the Undo of a swap, so the version that it replaces must be kept too.
    if (this.#switched.has(code) && this.#switched.has(this.code))
      this.#switchTo({ code, held }, this.saved.starter, offers ?? []);
    else this.#save({ code, offers, held: this.saved.held || held });
  }

  /**
   * Whatever is replaced goes on offer, so that no switch loses anything, even after a reload.
   * @param {{code: string, held?: boolean}} next
   * @param {string | undefined} starter
   * @param {SavedCode["offers"]} [waiting] offers that come before it, so that each gets its turn
   */
  #switchTo(next, starter, waiting) {
    const { code, held } = this.saved;
    this.#switched.add(code).add(next.code);
    const worthKeeping = code !== next.code && code !== this.starter;
    const kept = worthKeeping ? [{ code, held, from: /** @type {const} */ ("previous") }] : [];
    const offers = waiting ? [...waiting, ...kept] : [...kept, ...(this.saved.offers ?? [])];
    this.#save({ code: next.code, held: next.held, starter, offers });
  }

  /** @param {Partial<SavedCode>} changes */
  #save(changes) {
    const next = { starter: this.edition, ...this.saved, ...changes };
    const untouched = next.code === this.starter && !next.offers?.length;
    this.store.set(this.key, untouched && !this.store.isLink ? undefined : next);
  }

  #show() {
    if (this.held) this.#foreign.add(this.code);
    const listing = one("pre", this.element);
    if (this.#editor) this.#editor.replace(this.code);
    else if (listing.textContent !== this.code) listing.textContent = this.code;

    const { offers: [offer, ...more] = [], starter = this.edition } = this.saved;
    /** @type {(text: string, ...buttons: any[]) => import("./dom.js").ViewNode} */
    const bar = (text, ...buttons) => ["p", { class: "offer" }, ["span", {}, text], ...buttons];
    const outdated = starter !== this.edition && this.code !== this.starter;
    show(one(".offers", this.element), [
      this.held
        ? bar(
            "This code came from a link or a file. Read it first: it runs only when you press Run.",
          )
        : null,
      outdated
        ? bar(
            "The lesson's starter code has changed.",
            button("Use the new starter", "reset"),
            button("Keep mine", "keep"),
          )
        : null,
      offer &&
        bar(
          OFFERS[offer.from][0] +
            (more.length ? ` There ${more[1] ? "are" : "is"} ${more.length} more.` : ""),
          button(OFFERS[offer.from][1], "swap"),
          button("Discard it", "dismiss"),
        ),
    ]);
  }
}
