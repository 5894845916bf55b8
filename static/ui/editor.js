/** A CodeMirror editor for Python, or for a notebook's text. */

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionStatus,
  moveCompletionSelection,
  startCompletion,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { globalCompletion, localCompletionSource, python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { highlighter } from "./highlight.js";

/** @type {import("@codemirror/state").StateEffectType<number | null>} */
const blame = StateEffect.define();
const fromOutside = Annotation.define();
const blamedLine = Decoration.line({ class: "blamed" });

const errorLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(blame));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (!effect.value || effect.value > newDoc.lines) return Decoration.none;
    return Decoration.set(blamedLine.range(newDoc.line(effect.value).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tells the style sheet each line's depth, so that on a phone it wraps under its own start. */
const depths = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const marks = [];
  for (let n = 1; n <= doc.lines; n++) {
    const { from, text } = doc.line(n);
    const depth = text.search(/[^ ]/);
    if (depth > 0)
      marks.push(Decoration.line({ attributes: { style: `--depth:${depth}` } }).range(from));
  }
  return Decoration.set(marks);
});

/**
 * Most names in a formula are a letter or two, and want no list of everything that starts so.
 * @param {import("@codemirror/autocomplete").CompletionSource} source
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
const afterThreeLetters = (source) => (context) =>
  context.explicit || context.matchBefore(/\w{3}/) ? source(context) : null;

/** Tab leaves the editor just after Escape, even an Escape that also closed the completions. */
const wayOut = EditorView.domEventObservers({
  keydown: ({ key }, view) => key === "Escape" && view.setTabFocusMode(5000),
});

/**
 * @typedef {object} InNotebook what a notebook's cell adds to an editor
 * @property {import("@codemirror/view").KeyBinding[]} keys
 * @property {(before: string) => Promise<{typed?: string, options?: string[]}>} [complete] from
 *   the live objects. Without it, the cell is text and not Python.
 */

/**
 * @param {NonNullable<InNotebook["complete"]>} complete
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
const liveNames = (complete) => async (context) => {
  if (!context.explicit && !context.matchBefore(/\w{3}|[\w\]]\.\w*|\[["']\w*/)) return null;
  const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  if (inside === "Comment" || (/String/.test(inside) && !context.matchBefore(/\[["'][^"']*/)))
    return null;
  const { typed = "", options = [] } = await complete(context.state.sliceDoc(0, context.pos));
  const from = context.pos - typed.length;
  return { from, options: options.map((label) => ({ label })), validFor: /^(?!_)\w*$/ };
};

/**
 * As in Jupyter, Tab completes what is before the cursor, and indents if nothing is.
 * @type {import("@codemirror/view").KeyBinding}
 */
const completeWithTab = {
  key: "Tab",
  run(view) {
    const { empty, head } = view.state.selection.main;
    if (completionStatus(view.state) === "active")
      return (
        acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view))
      );
    return empty && /[\w.("']/.test(view.state.sliceDoc(head - 1, head)) && startCompletion(view);
  },
};

/** @param {InNotebook["complete"]} [complete] */
const forPython = (complete) => [
  complete ? keymap.of([completeWithTab]) : [],
  lineNumbers(),
  indentOnInput(),
  indentUnit.of("    "),
  bracketMatching(),
  closeBrackets(),
  autocompletion({
    icons: false,
    selectOnOpen: false, // so that Enter after a whole name is a new line
    override: [
      ...[localCompletionSource, globalCompletion].map(afterThreeLetters),
      ...(complete ? [liveNames(complete)] : []),
    ],
  }),
  depths,
  python(),
  syntaxHighlighting(highlighter),
];

export class Editor {
  /**
   * @param {HTMLElement} parent
   * @param {{label: string, code: string, onEdit: (code: string) => void, onRun: () => void, notebook?: InNotebook}} options
   */
  constructor(parent, { label, code, onEdit, onRun, notebook }) {
    const run = () => {
      onRun();
      return true;
    };
    this.label = label;
    // A notebook has too many editors to pass through with Tab. Enter goes into a cell's.
    const attributes = notebook
      ? { "aria-describedby": "notebook-help", tabindex: "-1" }
      : { "aria-describedby": "editor-help", tabindex: "0" };
    this.view = new EditorView({
      parent,
      doc: code,
      extensions: [
        keymap.of(notebook?.keys ?? []),
        notebook && !notebook.complete ? [] : forPython(notebook?.complete),
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Ctrl-Enter", run },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          indentWithTab,
        ]),
        notebook ? EditorView.lineWrapping : wayOut,
        history(),
        errorLine,
        EditorView.contentAttributes.of(() => ({ "aria-label": this.label, ...attributes })),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const typed =
            docChanged && !transactions.some((change) => change.annotation(fromOutside));
          if (typed) onEdit(state.doc.toString());
        }),
      ],
    });
  }

  /**
   * Replaces the text, as one step that Undo takes back.
   * @param {string} code
   */
  replace(code) {
    const { doc } = this.view.state;
    if (doc.toString() === code) return;
    this.view.dispatch({
      changes: { from: 0, to: doc.length, insert: code },
      annotations: [isolateHistory.of("full"), fromOutside.of(true)],
    });
  }

  /** @param {string} label */
  rename(label) {
    if (label === this.label) return;
    this.label = label;
    this.view.dispatch({});
  }

  /** @param {number | null} line */
  markLine(line) {
    if (!line && !this.view.state.field(errorLine).size) return;
    this.view.dispatch({ effects: blame.of(line) });
    const { view } = this;
    if (!line || line > view.state.doc.lines) return;
    // Scrolls the editor alone: scrollIntoView would move the page, and a host page too.
    const { top } = view.lineBlockAt(view.state.doc.line(line).from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || top > scrollTop + clientHeight - 30)
      view.scrollDOM.scrollTop = top - clientHeight / 2;
  }
}
