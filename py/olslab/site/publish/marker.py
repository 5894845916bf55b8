"""The instructor's page: one file that marks hand-ins, with no network."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from olslab.site import cache
from olslab.site.builder import Build
from olslab.site.fonts import font_faces
from olslab.site.lesson.blocks import Block
from olslab.site.lesson.carried import secret_files
from olslab.site.lesson.key import answer_key
from olslab.site.lesson.page import colours, script
from olslab.site.lesson.prose import Prose
from olslab.site.media import data_url
from olslab.site.paths import WEB
from olslab.site.publish.editions import icon
from olslab.site.publish.single import with_packs
from olslab.site.runtime.stages import SOLVERS


def marker_file(build: Build) -> bytes:
    """It has every library that a learner could have used, or it would fail a right answer.

    Its Python is the learners' own, without the secrets. The key is in the page alone.
    """
    document, runtime = build.document, build.runtime(heavy=True)

    def url(name: str, file: Path) -> str:
        return data_url(name, file.read_bytes())

    prose = Prose(document, url)
    key = answer_key(document)
    secret = secret_files(document)
    files = {name: base64.b64encode(file.read_bytes()).decode() for name, file in secret.items()}
    manifest = runtime.manifest(lambda name, file: "", inline=True)
    config = {
        "lesson": document.id,
        "title": document.title,
        "questions": [_with_html(entry, document.blocks[entry["id"]], prose) for entry in key],
        "outline": [_outline(block) for block in document.blocks.values()]
        + [_OWN_DATA] * ("own-data" not in document.blocks),
        "edition": cache.digest(key, files, manifest),
        # The same lesson gives the same cases, and so the same marks, on any computer.
        "seed": int.from_bytes(cache.digest(key).encode()) % 2**32,
        "files": files,
        "manifest": manifest,
    }
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(WEB), autoescape=True, trim_blocks=True
    )
    fonts = "".join(font_faces("".join(prose.formulas.values()), url))
    page = jinja.get_template("static/marker/page.html").render(
        title=document.title,
        icon=data_url("icon.png", icon(48)),
        licences=url("licences.txt", build.licences(heavy=True)),
        style=Markup(colours() + fonts) + script("marker-style.css"),
        config=Markup(json.dumps(config).replace("<", r"\u003c")),
        script=script("marker.js"),
    )
    return with_packs(page, runtime)


def _with_html(entry: dict[str, Any], block: Block, prose: Prose) -> dict[str, Any]:
    def html(text: str, inline: bool = False) -> str:
        return prose.text(text, block.where, inline)

    solution = entry["solution"]
    return entry | {
        "html": html(block.body),
        "solutionHtml": Markup('<pre class="source">{}</pre>').format(solution)
        if block.kind == "exercise"
        else html(solution),
        "options": [
            option
            | {"html": html(option["text"], True), "feedbackHtml": html(option["feedback"], True)}
            for option in entry["options"]
        ],
    }


def _outline(block: Block) -> dict[str, Any]:
    """As `outlineOf` in hand-in/shown.js reads it, less the words of its question."""
    solvers = {f"solver:{side}": f"{side} solver" for side in SOLVERS}
    editors = solvers if block.kind == "playground" else {block.id: ""}
    return {
        "id": block.id,
        "kind": block.kind,
        "title": block.title or block.id,
        "graded": block.graded,
        "editors": [{"key": f"code:{key}", "label": label} for key, label in editors.items()],
    }


_OWN_DATA = {
    "id": "own-data",
    "kind": "own-data",
    "title": "Your data",
    "graded": False,
    "editors": [],
}
