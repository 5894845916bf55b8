/** Turns TeX into MathML, and Python into the same highlighting that the editors use. JSON in and out. */

import { readFileSync } from "node:fs";
import temml from "temml";
import { typeset } from "../notebook/tex.js";
import { pieces } from "../ui/highlight.js";

/** What a notebook's formulas have defined so far. */
const macros = {};

/** @param {{tex: string, display: boolean, jupyter: boolean}} formula */
function mathml({ tex, display, jupyter }) {
  try {
    const html = jupyter
      ? typeset(tex, display, macros)
      : temml.renderToString(tex, { displayMode: display, throwOnError: true });
    // The font's italic θ looks like ϑ. The text font's is the usual one.
    return { html: html.replaceAll("<mi>θ</mi>", '<mi mathvariant="normal" class="theta">θ</mi>') };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message };
  }
}

const { formulas, programs } = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(
  JSON.stringify({ formulas: formulas.map(mathml), programs: programs.map(pieces) }),
);
