"""Reads a lesson: text with mathematics, and blocks for everything that runs or is answered."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it.token import Token

from olslab.lesson.datasets import DATASETS
from olslab.site import cache
from olslab.site.lesson import outline
from olslab.site.lesson.blocks import (
    GRADED,
    ID,
    PARTS,
    RESERVED,
    SHOWN,
    SINGLE,
    Block,
    check_exercise,
    check_not_secret,
    read_fence,
)
from olslab.site.lesson.datasets import read_dataset
from olslab.site.lesson.markup import Where, parse, plain_text, without_comments
from olslab.site.lesson.questions import read_options
from olslab.site.lesson.sources import read_source
from olslab.site.lesson.stock import built_in_widgets
from olslab.site.media import data_url
from olslab.wording import listing

_PICTURE = re.compile(r"(!\[[^\]]*\]\()(?:<([^>]*)>|([^)\s]+))")

_CONDITIONAL_SPAN = re.compile(r"\]\{[^}]*\.content-(hidden|visible[^}]*when-(profile|meta))")


@dataclass
class Document:
    id: str
    path: Path
    title: str = ""
    """As plain text."""
    marked_up_title: str = ""
    """With its Markdown. A single file keeps its learner's work under this name."""
    has_tagline: bool = True
    """Whether a paragraph straight after the title belongs with it."""
    language: str = "en"
    jupyter: bool = False
    """It was written for Jupyter, MyST or Quarto."""
    shared: bool = False
    """Its cells share one namespace, as a notebook's do."""
    tokens: list[Token] = field(default_factory=list)
    """The title's three come first. A fence that is one of ours has its `block` in `meta`."""
    blocks: dict[str, Block] = field(default_factory=dict)
    datasets: dict[str, dict[str, Any]] = field(default_factory=dict)
    targets: dict[str, outline.Target] = field(default_factory=dict)
    file_patterns: list[str] = field(default_factory=list)
    private: set[Path] = field(default_factory=set)
    """The files that hold a secret, and so never travel."""
    warnings: list[str] = field(default_factory=list)

    def complain(self, where: Where, message: str) -> None:
        """Stops the build of a lesson written for olslab. Any other is built as it stands."""
        if not where.jupyter:
            raise where.error(message)
        self.warn(where, message)

    def warn(self, where: Where, message: str) -> None:
        if (warning := f"{where}: {message}") not in self.warnings:
            self.warnings.append(warning)

    def of_kind(self, kind: str) -> list[Block]:
        return [block for block in self.blocks.values() if block.kind == kind]

    @property
    def has_points(self) -> bool:
        return any(block.points != 1 for block in self.blocks.values())

    def passages(self) -> Iterator[str | Block]:
        """The blocks, and between them the text as Markdown that needs no file beside it."""
        passage: list[str] = []
        for token in self.tokens:
            if block := token.meta.get("block"):
                yield from filter(None, ["\n\n".join(passage), block])
                passage.clear()
            elif source := token.meta.get("source"):
                folder = token.meta["where"].file.parent
                passage.append(_PICTURE.sub(partial(_inlined, folder), source))
        if passage:
            yield "\n\n".join(passage)


def _inlined(folder: Path, found: re.Match[str]) -> str:
    picture = folder / unquote(found[2] or found[3] or "")
    if not os.path.isfile(picture):
        return found[0]
    return found[1] + data_url(picture.name, picture.read_bytes())


def read_lesson(path: Path, files: Iterable[str] = ()) -> Document:
    """`files` are patterns for files beside it that travel even if it does not name them."""
    document = Document(re.sub(r"[^\w-]+", "-", path.stem), path)
    settings, tokens = read_source(path, Where(path, 1))
    start = Where(path, 1, jupyter=settings["jupyter"])
    document.jupyter = start.jupyter
    document.language = settings.get("lang", "en")
    document.shared = settings.get("shared", start.jupyter)
    document.file_patterns = [*map(str, settings.get("files", ())), *files]
    body = list(_with_blocks(document, tokens, (path.resolve(),)))
    title = _title(body, settings.get("title"), start)
    if start.jupyter:
        outline.even_out(body)
    tagline = parse(settings.get("subtitle", ""), start)
    document.has_tagline = bool(tagline) or not start.jupyter
    document.tokens = title + tagline + body
    document.title, document.marked_up_title = plain_text(title[1]), title[1].content
    document.targets = outline.name_targets(document.tokens, document.blocks)
    for exercise in document.of_kind("exercise"):
        check_exercise(exercise)
    return document


def _title(body: list[Token], given: str | None, start: Where) -> list[Token]:
    """Takes the title out of the body. Where the settings give one, a heading may be a section."""
    if given:
        first = next((token.content for token in body if token.type == "inline"), "")
        repeated = first == given or (not start.jupyter and [t.tag for t in body[:1]] == ["h1"])
        return (outline.take_title(body) if repeated else []) or outline.title_from(given, start)
    if not start.jupyter and (not body or body[0].tag != "h1"):
        raise start.error("A lesson starts with its title, as in: # Fitting lines")
    return outline.take_title(body) or outline.title_from(start.file.stem.replace("_", " "), start)


def _with_blocks(
    document: Document, tokens: list[Token], within: tuple[Path, ...]
) -> Iterator[Token]:
    """The tokens to show. Each block is added to the document, and included files are read."""
    for token in tokens:
        where: Where = token.meta["where"]
        if token.type in ("code_cell", "code_block"):
            check_not_secret(token)
        if token.type == "inline" and _CONDITIONAL_SPAN.search(token.content):
            raise where.error("This span would be published. Put what it hides in a ::: block.")
        if token.type == "code_cell":
            block, file = _notebook_cell(document, token), None
        elif token.type == "fence" and (fence := read_fence(token)):
            block, file = fence
        else:
            has_secrets = any(block.secret for block in document.blocks.values())
            if has_secrets and token.info.partition(" ")[0] in ("solution", "check", "answer"):
                document.warn(where, "This belongs to no block, so learners can read it.")
            yield token
            continue
        if block.kind == "include" and file:
            if file.resolve() in within:
                raise where.error(f"{file.name} includes itself.")
            if where.jupyter and not os.path.isfile(file):
                document.complain(where, f"There is no {file.name} to include.")
                continue
            included = read_source(file, where)[1]
            yield from _with_blocks(document, included, (*within, file.resolve()))
            continue
        _add(document, block, where)
        if block.kind != "data" and document.blocks[block.id].secret:
            is_public = block.kind in ("starter", "hint")
            document.private |= {
                where.file.resolve(),
                *([] if is_public else [block.where.file.resolve()]),
            }
        if block.kind in SHOWN:
            token.meta["block"] = block
            yield token


def _notebook_cell(document: Document, token: Token) -> Block:
    """Saved work follows a cell's id, which must therefore outlast the adding of other cells."""
    if token.meta["meant_to_be_private"]:
        advice = "Delete it if it holds an answer, or make it a secret exercise."
        document.warn(token.meta["where"], f"Learners can read this cell. {advice}")
    label = outline.slug(token.meta["label"]).replace("_", "-")
    if not ID.fullmatch(label) or RESERVED.fullmatch(label):
        label = "cell-" + cache.digest(token.meta["id"] or token.content)[:6]
    names = (f"{label}-{n}" if n > 1 else label for n in count(1))
    return Block(
        "cell",
        next(name for name in names if name not in document.blocks),
        token.meta["title"] or f"Cell {len(document.of_kind('cell')) + 1}",
        token.content,
        token.meta["where"],
        may_fail=token.meta["may_fail"],
    )


def _add(document: Document, block: Block, where: Where) -> None:
    if block.kind == "data":
        if block.id in document.datasets or block.id in (*DATASETS, "own"):
            raise where.error(f"There is already a data set called {block.id!r}.")
        document.datasets[block.id] = read_dataset(block, where)
    elif block.kind in PARTS:
        _add_part(document.blocks.get(block.id), block, where)
    elif block.id in document.blocks or (RESERVED.fullmatch(block.id) and block.kind not in SINGLE):
        raise where.error(f"The id {block.id!r} is already in use.")
    else:
        document.blocks[block.id] = block
        if block.graded:
            block.body = without_comments(block.body)
        if block.kind in ("quiz", "number"):
            read_options(block, where)
        if block.kind == "written" and not block.body.strip():
            raise where.error("A written block holds its question.")
        if block.kind == "widget" and not block.body and block.id not in built_in_widgets():
            raise where.error(
                f"A widget needs code, or one of these ids: {listing(built_in_widgets(), 20)}."
            )
        if block.kind == "widget" and block.body:
            block.functions()  # reports a syntax error


def _add_part(whole: Block | None, part: Block, where: Where) -> None:
    if whole is None or whole.kind not in PARTS[part.kind]:
        or_question = ", or a question," * (PARTS[part.kind] == GRADED)
        raise where.error(
            f"This {part.kind} needs an exercise block{or_question} called {part.id!r} above it."
        )
    if part.kind != "hint" and part.kind in whole.parts:
        raise where.error(f"{part.id!r} already has a {part.kind}.")
    if part.kind == "hint" or whole.kind != "exercise":
        part.body = without_comments(part.body)
    whole.parts.setdefault(part.kind, []).append(part)
