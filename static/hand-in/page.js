/** A page that can be read anywhere, with no scripts and no network: a hand-in, or its feedback. */

import { escaped } from "./still.js";

const STYLE = `
:root{color-scheme:light dark;--ink:#23272d;--paper:#fff;--sunken:#f6f4ee;--rule:#e2ddd1;--muted:#5a616b;--good:#17695d;--bad:#b02a37}
@media screen and (prefers-color-scheme:dark){:root{--ink:#e6e3dc;--paper:#1c2026;--sunken:#242931;--rule:#313740;--muted:#a4abb5;--good:#66cbb8;--bad:#f5929b}}
body{max-width:48rem;margin:2rem auto;padding:0 1rem;background:var(--paper);color:var(--ink);font:1rem/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1,h2{font-family:Georgia,serif;line-height:1.2}h1{margin-bottom:.3rem}h2{font-size:1.25rem}h3,h4{font-size:1rem;margin-bottom:.3rem}
section{margin-top:1.8rem;border-top:1px solid var(--rule)}
pre{margin:.5rem 0;font:.85rem/1.45 ui-monospace,Menlo,Consolas,monospace;white-space:pre-wrap}
.source,.listing{padding:.6rem .8rem;border-radius:.4rem;background:var(--sunken)}
.given,.notice{margin:.6rem 0;padding:.1rem .8rem;border-left:3px solid var(--muted)}.given{white-space:pre-wrap}
.good{border-color:var(--good)}.bad{border-color:var(--bad)}
.task,.about,caption,dt,small{color:var(--muted)}dd,dd p{margin:0}dl>div{display:flex;gap:1rem}dl>div>dt{flex:0 0 7rem}td{white-space:nowrap}section h1{font-size:1.2rem}caption{text-align:left}
li>span{margin-right:.8em}
img{display:block;max-width:100%;height:auto;margin:.6rem 0}
table{display:block;overflow:auto;margin:.6rem 0;border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums;overflow-wrap:normal}
th,td{padding:.2rem .6rem;border-bottom:1px solid var(--rule);text-align:right}th:first-child{text-align:left}
`;

/** Whatever a learner's output holds, the page can load nothing and run nothing. */
export const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/**
 * @param {{title: string, about: string, sections: string[], start?: string, data?: string}} parts
 *   `title` and `about` are text, and the rest is HTML
 */
export const readablePage = ({ title, about, sections, start = "<!doctype html>", data = "" }) =>
  `${start}
<html lang="${escaped(document.documentElement.lang)}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(`${title} · ${about}`)}</title><style>${STYLE}</style></head>
<body><main><h1>${escaped(title)}</h1><p class="about">${escaped(about)}</p>
${sections.map((section) => `<section>${section}</section>`).join("\n")}
</main>${data}</body></html>
`;

/** @type {(count: number, noun: string) => string} */
export const some = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string | number} time */
export const dateOf = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * A person's name, as part of a file's.
 * @param {string} name
 */
export const nameForFile = (name) =>
  [...name.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim()].slice(0, 60).join("") || "unnamed";
