/** CodeMirror, which is most of the page's script and is not needed for the first plot. */

export { Editor } from "../ui/editor.js";
export { highlighted, tokens } from "../ui/highlight.js";
