"""Writes the page: the shell in `index.html`, filled with the lesson and its previews."""

import json
import re
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from olslab.lesson.datasets import DATASETS
from olslab.plots.palette import PALETTES
from olslab.site import cache, node
from olslab.site.fonts import first_fonts, font_faces
from olslab.site.lesson.blocks import Block
from olslab.site.lesson.carried import stock_files
from olslab.site.lesson.document import Document
from olslab.site.lesson.key import options_of
from olslab.site.lesson.links import Url
from olslab.site.lesson.outputs import markdown_outputs, with_markup
from olslab.site.lesson.previews import Previews
from olslab.site.lesson.prose import Prose
from olslab.site.paths import WEB
from olslab.site.runtime.stages import SOLVERS
from olslab.tables.limits import MOST_BYTES

_VOID = ("input", "br", "img")


def datasets_of(document: Document) -> dict[str, dict[str, Any]]:
    """The picker's entries. An author's own come first, and the first is shown at the start."""
    carried = stock_files(document)
    return document.datasets | {
        key: vars(dataset)
        for key, dataset in DATASETS.items()
        if not isinstance(dataset.source, Path) or dataset.source in carried
    }


def view_html(view: Any) -> Markup:
    """The build's counterpart of `build` in dom.js: strings are escaped, never read as markup."""
    if view is None or isinstance(view, str):
        return escape(view or "")
    if len(view) < 2 or not isinstance(view[1], dict):
        return Markup("").join(map(view_html, view))
    tag, attributes, *children = view
    written = Markup("").join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    opening = Markup("<{}{}>").format(tag, written)
    return (
        opening
        if tag in _VOID
        else opening + view_html([None, None, *children]) + Markup("</{}>").format(tag)
    )


def _merged(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Consecutive writes to one stream, as one event."""
    merged: list[dict[str, Any]] = []
    for stream, group in groupby(events, lambda event: event.get("stream")):
        run = list(group)
        merged += [run[0] | {"text": "".join(event["text"] for event in run)}] if stream else run
    return merged


def colours() -> str:
    light, dark = (
        f"color-scheme:{theme};" + ";".join(f"--{name}:{value}" for name, value in palette.items())
        for theme, palette in PALETTES.items()
    )
    return f":root{{{light}}}@media screen{{:root[data-theme=dark]{{{dark}}}}}"


def script(name: str) -> Markup:
    return Markup((node.bundles() / name).read_text(encoding="utf-8").replace("<!--", r"\x3c!--"))


def render_page(
    document: Document,
    previews: Previews,
    url: Url,
    edition: str,
    manifest: Mapping[str, Any],
    **links: Any,
) -> str:
    """`edition` is "site", "scorm" or "single"."""
    prose = Prose(document, url, markdown_outputs(document, previews))
    previews = with_markup(document, previews, prose)

    def picture(event: dict[str, Any]) -> str:
        return url(
            "figure.webp", cache.file("figures", cache.digest(event["data"]), lambda: event["data"])
        )

    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(WEB),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(
        view=view_html, picture=picture, merged=_merged, code=prose.code, options=options_of
    )
    datasets = datasets_of(document)
    solvers = {side: file.read_text(encoding="utf-8").rstrip() for side, file in SOLVERS.items()}
    jinja.globals.update(
        prose=prose, datasets=datasets, solvers=solvers, edition=edition, document=document
    )

    jinja.globals["failed"] = [
        key for key, tried in previews.items() if tried.get("run", {}).get("fails")
    ]

    def render_block(block: Block) -> str:
        template = jinja.get_template(f"static/templates/blocks/{block.kind}.html")
        return template.render(block=block, preview=previews[block.id])

    prose.render_block = render_block
    opening, *chapters = prose.chapters(document)
    # A lead paragraph joins the title, and a playground straight after it fills the first screen.
    lead = 3 * (document.has_tagline and [t.type for t in opening.tokens[:1]] == ["paragraph_open"])
    blocks = [token.meta.get("block") for token in opening.tokens[lead : lead + 1]]
    stage = lead + any(block and block.kind == "playground" for block in blocks)
    config = {
        "lesson": document.id,
        "title": document.marked_up_title,
        "cells": [
            {"id": c.id, "title": c.title, "code": c.body}
            for c in document.of_kind("cell")
            if document.shared
        ],
        "datasets": list(datasets),
        "mostBytes": MOST_BYTES,
        "edition": edition,
        "manifest": manifest,
    }
    fonts = "".join(font_faces("".join(prose.formulas.values()), url))
    return jinja.get_template("index.html").render(
        title=prose.html(document.tokens[1:2]),
        lead=prose.html(opening.tokens[:lead]),
        stage=prose.html(opening.tokens[lead:stage]),
        preface=prose.html(opening.tokens[stage:]),
        chapters=chapters,
        # Or an author's "2. Fitting" would read "3 2. Fitting".
        numbered=not any(re.match(r"\d+(\.\d+)*[.):]? ", c.title.striptags()) for c in chapters)
        or not document.jupyter,
        lang=document.language,
        config=Markup(json.dumps(config, separators=(",", ":")).replace("<", r"\u003c")),
        style=Markup(colours() + fonts) + script("style.css"),
        fonts=[] if edition == "single" else first_fonts(url),
        boot=script("boot.js"),
        app=script("app.js") if edition == "single" else url("app.js", node.bundles() / "app.js"),
        **links,
    )
