/** What a piece of code prints and draws, shown as it happens. */

import { joined } from "../notebook/ipynb.js";
import { loadScript } from "../runtime/scripts.js";
import { all, build, coalesced, controlValue, notice, one, outcome } from "./dom.js";
import { Drawing } from "./drawing.js";

/**
 * @typedef {import("../runtime/messages.js").FigureEvent} FigureEvent
 * @typedef {import("../runtime/messages.js").ViewEvent} ViewEvent
 * @typedef {import("../runtime/messages.js").ControlsEvent} ControlsEvent
 * @typedef {Record<string, any>} Saved an output, as a notebook file has it
 */

/** The codes with which a terminal colours text and moves its cursor. */
const ESCAPES = new RegExp(`${"\x1b"}\\[[\\d;?]*[A-Za-z]`, "g");

export class Output {
  #stale = false;
  /** How each element would be saved. @type {WeakMap<Element, () => Saved[]>} */
  #saved = new WeakMap();
  /** @type {Map<string, HTMLElement>} */
  #slots = new Map();
  /** @type {WeakMap<Element, Drawing>} */
  #drawings = new WeakMap();

  /**
   * @param {HTMLElement} element
   * @param {import("../runtime/kernel.js").Kernel} kernel
   */
  constructor(element, kernel) {
    this.element = element;
    this.kernel = kernel;
  }

  /** The old output stays, dimmed, until there is something new, so that the page does not jump. */
  begin() {
    this.#stale = true;
    this.element.ariaBusy = "true";
  }

  /** @type {import("../runtime/requests.js").OnEvent} */
  add = (event, data) => {
    if (event.type === "written") return;
    this.#clearIfStale();
    if (event.type === "text") this.#write(event.text, event.stream);
    else if (event.type === "view") this.#show(event);
    else if (event.type === "ask") this.#ask(event.prompt);
    else if (event.type === "figure" && data) this.#draw(event, data);
    else if (event.type === "controls") this.#interact(event);
    else if (event.type === "clear") {
      this.#stale = true;
      if (!event.wait) this.#clearIfStale();
    }
  };

  /** @param {import("../runtime/requests.js").Outcome} result */
  end(result) {
    if (this.element.ariaBusy === "true") this.#clearIfStale();
    this.#stale = false;
    this.element.querySelector("form.ask")?.remove();
    const [first, ...rest] = outcome(result).flatMap((node) => (node ? [build(node)] : []));
    if (!first) return;
    this.element.append(first, ...rest);
    if (!result.error) return;
    const { name, value, traceback } = result.error;
    this.#keep(first, { output_type: "error", ename: name, evalue: value, traceback });
  }

  /** @returns {Saved[]} what is showing, as a notebook file keeps it */
  saved() {
    return [...this.element.children].flatMap((child) => this.#saved.get(child)?.() ?? []);
  }

  /**
   * Shows the outputs of a notebook file. Nothing in them runs.
   * @param {Saved[]} outputs
   */
  async restore(outputs) {
    const rendering = [];
    this.#stale = true;
    this.#clearIfStale();
    for (const output of outputs) {
      if (output.output_type === "stream") {
        this.#write(joined(output.text), output.name === "stderr" ? "err" : "out");
        continue;
      }
      const holder = this.#place(build(["div", {}]));
      this.#keep(holder, output);
      if (output.output_type === "error") {
        const lines = [output.traceback ?? []].flat().join("\n").replace(ESCAPES, "");
        holder.className = "error";
        holder.append(build(["pre", { tabindex: "0" }, lines || String(output.ename)]));
      } else rendering.push(this.#render(holder, output.data ?? {}, output.metadata));
    }
    await Promise.all(rendering);
  }

  #clearIfStale() {
    if (!this.#stale) return;
    this.#stale = false;
    this.#slots.clear();
    this.element.replaceChildren();
    this.element.ariaBusy = "false";
  }

  /** @type {(element: Element, saved: Saved) => void} */
  #keep(element, saved) {
    this.#saved.set(element, () => [saved]);
  }

  /** @type {(element: HTMLElement, slot?: string) => HTMLElement} */
  #place(element, slot) {
    const old = slot && this.#slots.get(slot);
    if (old) old.replaceWith(element);
    else this.element.append(element);
    if (slot) this.#slots.set(slot, element);
    return element;
  }

  /** @type {(text: string, stream: string) => void} */
  #write(text, stream) {
    if (!this.element.lastElementChild?.matches(`pre.${stream}`)) {
      const pre = this.#place(build(["pre", { class: stream, tabindex: "0" }]));
      const name = `std${stream}`;
      this.#saved.set(pre, () => [{ output_type: "stream", name, text: shown(pre.textContent) }]);
    }
    const pre = /** @type {Element} */ (this.element.lastElementChild);
    const plain = text.replace(ESCAPES, "");
    // After a carriage return, as in a progress bar, the line is written afresh.
    if (plain.includes("\r") || pre.lastChild?.textContent?.endsWith("\r")) {
      pre.textContent = shown(pre.textContent + plain);
    } else pre.append(plain);
  }

  /** @param {ViewEvent} event */
  #show({ view, bundle, markup, result, slot }) {
    if (!bundle) return this.element.append(...view.map(build));
    const holder = this.#place(build(["div", {}, ...(markup ? [] : view)]), slot);
    const kind = result
      ? { output_type: "execute_result", execution_count: null }
      : { output_type: "display_data" };
    this.#keep(holder, { ...kind, data: bundle, metadata: {} });
    if (markup) this.#render(holder, bundle);
  }

  /** @type {(holder: HTMLElement, bundle: Saved, metadata?: Saved) => Promise<void>} */
  async #render(holder, bundle, metadata) {
    try {
      holder.append((await loadScript(this.kernel.assets, "markup")).bundle(bundle, metadata));
    } catch {
      holder.append(
        build(["pre", { tabindex: "0" }, joined(bundle["text/plain"])]),
        build(notice("This is plain text, because the page could not render its richer form.")),
      );
    }
  }

  /** @type {(event: FigureEvent, data: Uint8Array<ArrayBuffer>) => void} */
  #draw(event, data) {
    const old = event.slot && this.#slots.get(event.slot);
    const drawing = (old && this.#drawings.get(old)) || new Drawing();
    drawing.show(event, data);
    if (drawing.element === old) return;
    this.#drawings.set(this.#place(drawing.element, event.slot), drawing);
    this.#saved.set(drawing.element, () => [drawing.saved()]);
  }

  /** @param {ControlsEvent} event */
  #interact({ id, view, manual }) {
    const button = manual ? [["button", { type: "button" }, "Run the function"]] : [];
    const controls = ["div", { class: "controls" }, ...view, ...button];
    const holder = this.#place(build(["div", { class: "interact" }, controls, ["div", {}]]));
    const inner = new Output(one(":scope > :last-child", holder), this.kernel);
    inner.element.className = "output";
    this.#saved.set(holder, () => inner.saved());
    /** Only what has been changed, since a slider would round its first value to a step. */
    const values = /** @type {Record<string, string | boolean>} */ ({});
    const refresh = coalesced(async () => {
      if (!holder.isConnected) return;
      inner.begin();
      const room = { width: holder.clientWidth || 640, ratio: devicePixelRatio };
      const owner = /** @type {HTMLElement} */ (this.element.closest("[id]") ?? this.element);
      inner.end(
        await this.kernel.request(
          { op: "interact", id, values: { ...values }, ...room },
          { owner, onEvent: inner.add },
        ),
      );
    });
    for (const control of all("[name]", holder)) {
      control.addEventListener("input", (/** @type {Event} */ event) => {
        event.stopPropagation();
        values[control.name] = controlValue(control);
        if (control.type === "range") one(".value", control.parentNode).textContent = control.value;
        if (!manual) refresh();
      });
    }
    if (manual) one("button", holder).onclick = refresh;
    else refresh();
  }

  /** @param {string} prompt */
  #ask(prompt) {
    const label = ["label", {}, prompt || "Input", ["input", { autocomplete: "off" }]];
    const form = build(["form", { class: "ask" }, label, ["button", { type: "button" }, "Enter"]]);
    const input = form.querySelector("input");
    // Not a submit: a sandboxed frame may forbid forms.
    const send = () => {
      form.remove();
      this.kernel.answer(input.value);
    };
    form.querySelector("button").onclick = send;
    input.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      send();
    };
    this.element.append(form);
    input.focus();
  }
}

/** @param {string} text without what a carriage return has had written over */
const shown = (text) => text.replace(/\r+\n/g, "\n").replace(/(^|\n)[^\n]*\r(?=[^\r\n])/g, "$1");
