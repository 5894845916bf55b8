/** Opens the stepper. The rest of it is loaded on first use, and needs Python only to record. */

import { filesOf } from "../notebook/files.js";
import { cellsAbove } from "../notebook/lesson-cells.js";
import { Written } from "../notebook/written.js";
import { loadScript } from "../runtime/scripts.js";
import { actions, announce, build, button, one, outcome, show } from "../ui/dom.js";
import { Output } from "../ui/output.js";

/**
 * @typedef {import("../ui/code-box.js").CodeBox} CodeBox
 * @typedef {import("../runtime/kernel.js").Kernel} Kernel
 * @typedef {import("../runtime/requests.js").Result<"step_cell">} Stepped
 * @typedef {object} Subject
 * @property {HTMLElement} block the stepper opens at its foot
 * @property {HTMLElement} opener gets the focus back
 * @property {{box: CodeBox, title: string, side?: string}[]} programs
 * @property {number} [lead] the program to step through
 * @property {boolean} [needsHeld] other code would have to run, which the learner has not approved
 * @property {EventTarget} [data] says when the data that they run on has changed
 * @property {(options: import("../runtime/kernel.js").Options) => Promise<Stepped>} record
 */

const HELD =
  "Stepping would also run other code here that came from a link or a file. Read that code, and " +
  "run it first.";

/** Only one stepper is open at a time. */
let closeOpen = () => {};

/**
 * @param {HTMLElement} opener
 * @param {HTMLElement} block
 * @param {CodeBox} box
 * @param {import("../app.js").Page} page
 */
export function stepThroughCell(opener, block, box, page) {
  const { kernel, data } = page;
  const above = cellsAbove(page, block.id);
  box.release();
  const given = block.dataset.kind === "scratch" ? data : undefined;
  return stepThrough(kernel, {
    block,
    opener,
    programs: [{ box, title: box.element.dataset.label ?? "" }],
    data: given,
    needsHeld: above.some(({ held }) => held),
    async record({ owner, onEvent = () => {} }) {
      const cell = { code: box.code, before: above.map(({ code }) => code) };
      const files = filesOf(page);
      if (given) await files.settled();
      const options = { owner, onEvent: new Written(files).before(onEvent) };
      return kernel.request({ op: "step_cell", ...cell, data: await given?.request() }, options);
    },
  });
}

/** @type {(kernel: Kernel, subject: Subject) => Promise<void>} */
export async function stepThrough(kernel, subject) {
  closeOpen();
  const { block, opener, programs } = subject;
  const panel = build([
    "div",
    { class: "stepper", role: "group", "aria-label": "Stepper", tabindex: "-1" },
    ["div", { class: "waiting" }, ["div", { class: "output" }], ["p", { class: "buttons" }]],
  ]);
  panel.dataset.title = `Stepping through ${block.dataset.title}`;
  const closed = new AbortController();
  const { signal } = closed;
  closeOpen = () => {
    closed.abort();
    kernel.stop(panel);
    panel.remove();
  };
  const close = () => {
    closeOpen();
    (opener.isConnected ? opener : one("[data-action=step]", block)).focus();
  };
  actions(panel, { close, retry: () => stepThrough(kernel, subject) });
  panel.addEventListener("keydown", (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Escape") close();
  });

  const output = new Output(one(".output", panel), kernel);
  show(one(".buttons", panel), [
    ["span", { role: "status" }, "Recording…"],
    button("Stop", "close"),
  ]);
  block.append(panel);
  panel.focus();

  /** @param {import("../runtime/requests.js").Outcome} trouble */
  const refuse = (trouble) => {
    show(one(".output", panel), outcome(trouble));
    show(one(".buttons", panel), [button("Close", "close")]);
    announce(one(".output", panel).textContent);
  };
  if (subject.needsHeld || programs.some(({ box }) => box.held)) return refuse({ problem: HELD });

  const codes = programs.map(({ box }) => box.code);
  let otherData = false;
  const checkAge = () => {
    const edited = programs.some(({ box }, k) => box.code !== codes[k]);
    one(".outdated", panel)?.toggleAttribute("hidden", !(edited || otherData));
  };
  const dataChanged = () => {
    otherData = true;
    checkAge();
  };
  subject.data?.addEventListener("change", dataChanged, { signal });
  for (const { box } of programs) box.element.addEventListener("codechange", checkAge, { signal });

  const [result, lazy] = await Promise.all([
    subject.record({ owner: panel, onEvent: output.add }),
    Promise.all(["stepper", "editor"].map((name) => loadScript(kernel.assets, name))).catch(
      (error) => error,
    ),
  ]);
  if (signal.aborted) return;
  if (lazy instanceof Error) return refuse({ problem: lazy.message, retry: true });
  if (!result.recordings) return refuse(result);
  /** @type {[typeof import("../lazy/stepper.js"), typeof import("../lazy/editor.js")]} */
  const [{ Player }, { tokens }] = lazy;
  const listed = programs.map(({ title, side }, k) => ({ title, side, lines: tokens(codes[k]) }));
  new Player(panel, listed, result.recordings, result.pairs ?? [], subject.lead ?? 0, signal);
  checkAge();
}
