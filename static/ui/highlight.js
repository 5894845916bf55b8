/** Python in an editor's colours, with or without an editor. */

import { pythonLanguage } from "@codemirror/lang-python";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

/** Short class names, since every cell in the page's HTML repeats them. */
export const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "k" },
  { tag: [tags.number, tags.bool, tags.null], class: "n" },
  { tag: tags.string, class: "s" },
  { tag: tags.comment, class: "c" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "d" },
]);

/**
 * Each line of the code, as pieces of text with the class that colours them.
 * @param {string} code
 */
export function tokens(code) {
  /** @type {[string, string][][]} */
  const lines = [[]];
  /** @type {(text: string, style: string) => unknown} */
  const add = (text, style) => lines[lines.length - 1].push([text, style]);
  highlightCode(code, pythonLanguage.parser.parse(code), highlighter, add, () => lines.push([]));
  return lines;
}

/** The same in one list, with the line ends. @type {(code: string) => [string, string][]} */
export const pieces = (code) =>
  tokens(code).flatMap((line, i) => (i ? [["\n", ""], ...line] : line));

/** @type {(piece: [string, string]) => string | [string, {class: string}, string]} */
const coloured = ([text, style]) => (style ? ["span", { class: style }, text] : text);

/** @param {string} code */
export const highlighted = (code) => pieces(code).map(coloured);
