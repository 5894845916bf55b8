/** The .ipynb format. Whatever is not understood here is carried along untouched. */

import { isObject } from "../storage/kinds.js";

/**
 * @typedef {{id: string, cell_type: string, source: string, metadata: Record<string, any>, outputs?: any[], execution_count?: number | null, attachments?: any}} Cell
 * @typedef {{cells: Cell[], metadata: Record<string, any>, nbformat: number, nbformat_minor: number}} Ipynb
 */

export const MOST_BYTES = 30_000_000;
const MOST_CELLS = 2000;
const MOST_DEPTH = 100;

/** Why a file cannot be taken. The message follows the file's name. */
export class Refusal extends Error {}

/** @param {string} what */
const damaged = (what) => new Refusal(`is damaged: ${what}`);

/** Jupyter writes a long text as a list of its lines. @param {any} value */
const isText = (value) =>
  typeof value === "string" ||
  (Array.isArray(value) && value.every((line) => typeof line === "string"));
/** @param {unknown} text */
export const joined = (text) => (Array.isArray(text) ? text.join("") : String(text ?? ""));

/** @type {(value: any, levels: number) => boolean} */
const isShallow = (value, levels) =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1)));

/**
 * Keeps the digits of a number that JavaScript would round, where the browser can.
 * @param {string} text
 */
function parseJson(text) {
  const { rawJSON } = /** @type {any} */ (JSON);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exactly = (_, value, context) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context
      ? rawJSON(context.source)
      : value;
  return JSON.parse(text, rawJSON && exactly);
}

/** @returns {Ipynb} */
export const emptyNotebook = () => ({
  cells: [],
  metadata: { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } },
  nbformat: 4,
  nbformat_minor: 5,
});

/** What IPython's notebooks, of format 3, called each form of an output. */
const OLD_FORMS = {
  text: "text/plain",
  html: "text/html",
  latex: "text/latex",
  png: "image/png",
  jpeg: "image/jpeg",
  svg: "image/svg+xml",
  javascript: "application/javascript",
};

/** @param {any} old */
function upgradedOutput(old) {
  const { output_type: type, prompt_number = null, stream, metadata = {}, ...rest } = old ?? {};
  if (type === "pyerr") return { ...rest, output_type: "error" };
  if (type === "stream") return { ...rest, output_type: type, name: stream ?? "stdout" };
  const data = Object.fromEntries(
    Object.entries(rest).map(([form, value]) => [
      Object.hasOwn(OLD_FORMS, form) ? /** @type {any} */ (OLD_FORMS)[form] : form,
      value,
    ]),
  );
  return type === "pyout"
    ? { output_type: "execute_result", execution_count: prompt_number, data, metadata }
    : { output_type: "display_data", data, metadata };
}

/** @param {any} old */
function upgradedCell(old) {
  if (!isObject(old)) return old;
  const { input, prompt_number = null, level, language: _, collapsed: __, ...cell } = old;
  if (cell.cell_type === "heading" && isText(cell.source)) {
    const marks = "#".repeat([2, 3, 4, 5, 6].includes(level) ? level : 1);
    return { ...cell, cell_type: "markdown", source: `${marks} ${joined(cell.source)}` };
  }
  if (cell.cell_type !== "code") return cell;
  const outputs = Array.isArray(cell.outputs) ? cell.outputs.map(upgradedOutput) : cell.outputs;
  return { ...cell, source: input, execution_count: prompt_number, outputs };
}

/** @param {any} old */
function upgraded({ worksheets, ...rest }) {
  if (!Array.isArray(worksheets) || !worksheets.every((sheet) => Array.isArray(sheet?.cells)))
    throw damaged("it has no list of cells");
  const cells = worksheets.flatMap((sheet) => sheet.cells).map(upgradedCell);
  return { ...rest, cells, nbformat: 4, nbformat_minor: 5 };
}

/** @param {any} data */
const isBundle = (data) =>
  isObject(data) &&
  Object.entries(data).every(([type, value]) => !/^(text|image)\//.test(type) || isText(value));

/** @param {any} output */
function isOutput(output) {
  const type = output?.output_type;
  if (type === "stream") return isText(output.text);
  if (type === "error") return Array.isArray(output.traceback) && isText(output.traceback);
  if (type === "display_data" || type === "execute_result") return isBundle(output.data);
  return typeof type === "string";
}

/** @type {(cell: any, number: number, ids: Set<string>) => Cell} */
function checkedCell(cell, number, ids) {
  if (!isObject(cell) || typeof cell.cell_type !== "string" || !isText(cell.source))
    throw damaged(`cell ${number} has no type or no text`);
  const { outputs = [], attachments = {} } = cell;
  if (!Array.isArray(outputs) || !outputs.every(isOutput))
    throw damaged(`the output of cell ${number} cannot be read`);
  if (!isObject(attachments) || !Object.values(attachments).every(isBundle))
    throw damaged(`a picture in cell ${number} cannot be read`);
  let id =
    typeof cell.id === "string" && /^[\w-]{1,64}$/.test(cell.id) ? cell.id : `cell-${number}`;
  for (let n = 2; ids.has(id); n++) id = `cell-${number}-${n}`;
  ids.add(id);
  const metadata = isObject(cell.metadata) ? cell.metadata : {};
  const count = Number.isInteger(cell.execution_count) ? cell.execution_count : null;
  const running = cell.cell_type === "code" && { outputs, execution_count: count };
  return { ...cell, id, metadata, source: joined(cell.source), ...running };
}

/**
 * Every cell comes back with an id of its own, and with its source as one string.
 * @param {string} text
 * @returns {Ipynb}
 * @throws {Refusal}
 */
export function readIpynb(text) {
  let book;
  try {
    book = parseJson(text);
  } catch {
    throw text.trimStart().startsWith("<")
      ? new Refusal("is a web page, not a notebook. Download the raw file from its site")
      : damaged("it is cut short, or is not JSON");
  }
  if (!isObject(book) || !Number.isInteger(book.nbformat) || !isShallow(book, MOST_DEPTH))
    throw new Refusal("is not a Jupyter notebook");
  if (book.nbformat === 3) book = upgraded(book);
  if (book.nbformat !== 4)
    throw new Refusal(`is in format ${book.nbformat}. Only formats 3 and 4 open here`);
  if (!Array.isArray(book.cells)) throw damaged("it has no list of cells");

  const metadata = isObject(book.metadata) ? book.metadata : {};
  const language = [metadata.kernelspec?.language, metadata.language_info?.name].find(
    (name) => typeof name === "string" && name,
  );
  if (language && !/python/i.test(language))
    throw new Refusal(`is written in ${language.slice(0, 30)}. Only Python runs here`);
  if (book.cells.length > MOST_CELLS)
    throw new Refusal(`has ${book.cells.length} cells. The limit is ${MOST_CELLS}`);

  const ids = new Set();
  const cells = book.cells.map((/** @type {any} */ cell, /** @type {number} */ i) =>
    checkedCell(cell, i + 1, ids),
  );
  // Cells have had ids since 4.5.
  const minor = Number.isInteger(book.nbformat_minor) ? Math.max(book.nbformat_minor, 5) : 5;
  return { ...book, cells, metadata, nbformat_minor: minor };
}

/**
 * Laid out as Jupyter does it, so that a comparison of two versions stays short.
 * @param {Ipynb} book
 */
export function writeIpynb(book) {
  const cells = book.cells.map((cell) => ({
    ...cell,
    source: cell.source.match(/[^\n]*\n|[^\n]+/g) ?? [],
  }));
  return `${JSON.stringify({ ...book, cells }, null, 1)}\n`;
}
