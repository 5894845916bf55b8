/** Still copies of parts of the page: text, tables, formulas and pictures, with nothing that acts. */

/** @typedef {import("../ui/dom.js").ViewNode | string} Still */

const TAGS = new Set(
  `p div span pre code strong em b i small sub sup del br hr h1 h2 h3 h4 h5 h6 ul ol li dl dt dd
  blockquote table caption thead tbody tfoot tr th td img details summary math mrow mi mn mo ms
  mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mstyle
  mpadded mphantom`.split(/\s+/),
);
const ATTRIBUTES = new Set(
  `class colspan rowspan scope alt width display stretchy mathvariant accent fence form lspace
  rspace linethickness displaystyle`.split(/\s+/),
);
const LEFT_OUT =
  "button, input, select, textarea, form, script, style, svg, annotation, [hidden], .unseen, .values, .buttons";
const PICTURE = /^data:image\/[a-z+]+[;,]/;

/** @type {(canvas: HTMLCanvasElement) => Still[]} */
function picture(canvas) {
  if (canvas.closest(".figure:is([data-state=preview], [data-state=empty])")) return [];
  // A plot is drawn for the page's own background, which may be dark.
  const backed = Object.assign(document.createElement("canvas"), {
    width: canvas.width,
    height: canvas.height,
  });
  const pen = backed.getContext("2d");
  if (!pen || !canvas.width || !canvas.height) return [];
  pen.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--card");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(canvas, 0, 0);
  const width = String(Math.round(canvas.width / devicePixelRatio));
  return [["img", { src: backed.toDataURL(), alt: canvas.ariaLabel ?? "A plot", width }]];
}

/** @type {(node: Node) => Still[]} */
export function stillOf(node) {
  if (node instanceof Text) return [node.data];
  // A name that can be pressed, or a value that was typed, is part of what a result says.
  if (node instanceof HTMLButtonElement && node.ariaPressed)
    return [["b", {}, `${node.textContent} `]];
  if (node instanceof HTMLInputElement && node.type === "text")
    return [["b", {}, ` ${node.value} `]];
  if (!(node instanceof Element) || node.matches(LEFT_OUT)) return [];
  if (node instanceof HTMLCanvasElement) return picture(node);
  const attributes = Object.fromEntries([...node.attributes].map((a) => [a.name, a.value]));
  return [[node.localName, attributes, ...[...node.childNodes].flatMap(stillOf)]];
}

/** @param {string} text */
export const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * A still may have come from someone else's file, so only what is known to be inert is written.
 * @type {(still: unknown) => string}
 */
export function htmlOf(still) {
  if (typeof still === "string") return escaped(still);
  if (!Array.isArray(still)) return "";
  const [tag, attributes, ...children] = still;
  const inner = children.map(htmlOf).join("");
  if (!TAGS.has(tag)) return inner;
  const kept = Object.entries(attributes ?? {}).filter(
    ([name, value]) =>
      typeof value === "string" &&
      (ATTRIBUTES.has(name) || (name === "src" && PICTURE.test(value))),
  );
  if (tag === "table") kept.push(["tabindex", "0"]); // it may scroll
  const opening = `<${tag}${kept.map(([name, value]) => ` ${name}="${escaped(value)}"`).join("")}>`;
  if (tag === "img") return kept.some(([name]) => name === "src") ? opening : "";
  if (tag === "br" || tag === "hr") return opening;
  return `${opening}${tag === "pre" ? "\n" : ""}${inner}</${tag}>`; // a parser drops that newline
}
