"""The fenced blocks of a lesson, and how the first line of a fence names one."""

import ast
import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it.token import Token

from olslab.site.lesson.markup import Where, read_text
from olslab.wording import listing

SINGLE = ("playground", "scratch", "own-data")
QUESTIONS = ("quiz", "number", "written")
GRADED = (*QUESTIONS, "exercise")
SHOWN = (*SINGLE, "cell", "widget", *GRADED)
# The blocks that complete another, and the kinds that each can complete.
PARTS = {
    "starter": ("exercise",),
    "hint": GRADED,
    "solution": GRADED,
    "check": ("exercise",),
}
KINDS = (*SHOWN, *PARTS, "data", "include")
ID = re.compile(r"[a-z][a-z0-9-]*")
# Ids that the page itself uses.
RESERVED = re.compile(
    r"config|status|obstacle|announcer|lesson|notebook(-keys|-help)?|unsaved|retitled|(editor|points)-help"
    r"|copy-(dialog|title)|work-(dialog|title|edited)|hand-in(-.*)?|lms-.*|(in|bad)-link|own(-.*)?|playground|scratch"
)


@dataclass(frozen=True)
class Option:
    text: str
    correct: bool
    feedback: str
    low: float | None = None
    high: float | None = None
    """For a number, the answers that count as this one."""


@dataclass
class Block:
    kind: str
    id: str
    title: str
    body: str
    where: Where
    """The first line of the body."""
    parts: dict[str, list["Block"]] = field(default_factory=dict)
    options: list[Option] = field(default_factory=list)
    points: float = 1
    secret: bool = False
    """Its key, solution and check are for the marker alone."""
    may_fail: bool = False
    """A cell whose error is what its author means to show."""

    def part(self, kind: str) -> "Block":
        return self.parts[kind][0]

    @property
    def graded(self) -> bool:
        return self.kind in GRADED

    @property
    def checked(self) -> bool:
        """Whether the learner's page can say if an answer is right."""
        return self.graded and self.kind != "written" and not self.secret

    def as_markdown(self) -> str:
        """A question, with nothing that gives away its answer."""
        choices = self.options if self.kind == "quiz" else ()
        return self.body + "".join(f"\n- {option.text}" for option in choices)

    def programs(self, secrets: bool = False) -> list["Block"]:
        """This block, or those of its parts, that hold Python."""
        if self.kind == "exercise":
            hidden = self.secret and not secrets
            return [self.part(k) for k in ("starter", "solution", "check")[: 1 if hidden else 3]]
        return [self] if self.kind in ("cell", "scratch", "widget") else []

    def functions(self) -> list[str]:
        """The functions that its body defines."""
        try:
            tree = ast.parse(self.body)
        except (SyntaxError, ValueError) as error:
            raise self.where.below((getattr(error, "lineno", 1) or 1) - 1).error(
                f"SyntaxError: {error.args[0]}"
            ) from None
        return [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]


def read_fence(token: Token) -> tuple[Block, Path | None] | None:
    """The block that a fence holds and the file that it names, or None for a listing of code."""
    where: Where = token.meta["where"]
    kind, *words = token.info.split() or [""]
    # Someone who never heard of our blocks may well have written ```data or ```solution.
    coincidence = where.jupyter and not words and kind not in (*SINGLE, *GRADED)
    if kind not in KINDS or coincidence:
        _check_listing(kind, words, where)
        return None
    _check_closed(token, kind)
    named = _take("file", words)
    file = where.file.parent / named if named else None
    if kind == "include":
        if not file:
            raise where.error("Say which file, as in: ```include file=part.md")
        return Block(kind, "", "", "", where), file
    name = kind if kind in SINGLE else "".join(words[:1])
    if not ID.fullmatch(name) or (name == "secret" and kind in GRADED):
        raise where.error(
            f"This {kind} needs an id of small letters, digits and hyphens, as in: ```{kind} my-id"
        )
    body = read_text(file, where) if file else token.content
    start = where.in_file(file) if file else where.below(1)
    block, title = Block(kind, name, "", body.rstrip(), start), words[1:]
    if kind in (*GRADED, *PARTS):
        _read_marking(block, title, where)
    block.title = " ".join(title)
    return block, file


def check_not_secret(token: Token) -> None:
    """A secret block that was indented, or put in a code cell, would be published with its key."""
    if re.search(rf"(?m)^\s*```+({'|'.join(GRADED)}) .*\bsecret\b", token.content):
        raise token.meta["where"].error(
            "This holds a secret block, and would publish it as it stands. A block belongs in "
            "text, and is not indented."
        )


def _take(name: str, words: list[str]) -> str | None:
    """Removes `name=value` from the words, and gives the value."""
    found = [word for word in words if word.startswith(f"{name}=")]
    words[:] = [word for word in words if word not in found]
    return found[0].partition("=")[2] if found else None


def _read_marking(block: Block, title: list[str], where: Where) -> None:
    points = _take("points", title)
    # In the middle of a title, "secret" is just a word.
    if "secret" in title[:1] + title[-1:]:
        block.secret = True
        del title[-1 if title[-1] == "secret" else 0]
    slips = (re.fullmatch(r"secret[=:,].*|point=.*|points:.*|[(\[]secret[)\]]", w) for w in title)
    if any(slips) or (not block.secret and "".join(title[-1:]).lower() == "secret"):
        raise where.error(f"Write these as in: ```{block.kind} {block.id} Title points=2 secret")
    if block.kind in PARTS and (block.secret or points is not None):
        raise where.error(f"Put points and secret on the block that this {block.kind} belongs to.")
    if points is not None:
        if not re.fullmatch(r"\d{1,6}(\.\d+)?", points):
            raise where.error("Points are a number, as in: points=2")
        block.points = float(points) if "." in points else int(points)


def _check_listing(language: str, words: list[str], where: Where) -> None:
    """A misspelt block would be published as code, and a quiz with its answers showing."""
    if language == "python":
        meant = [word for word in words[:1] if word in KINDS]
    else:
        likely = GRADED if where.jupyter and not words else KINDS
        meant = difflib.get_close_matches(language.lower(), likely, 1, cutoff=0.8)
    has_id = words and language != "python" and "=" not in words[0]
    if meant or (has_id and not where.jupyter):
        choice = f"Did you mean {meant[0]!r}?" if meant else f"The blocks are {listing(KINDS, 20)}."
        raise where.error(f"There is no block called {language!r}. {choice}")


def _check_closed(token: Token, kind: str) -> None:
    where: Where = token.meta["where"]
    if token.map and token.map[1] - token.map[0] < token.content.count("\n") + 2:
        raise where.error(f"This {kind} block is never closed with {token.markup}.")
    if inner := re.search(rf"^ {{0,3}}{token.markup}\w", token.content, re.MULTILINE):
        line = where.line + 1 + token.content.count("\n", 0, inner.start())
        raise where.error(
            f"This {kind} block is still open when another fence starts, in line {line}. Close it "
            f"with {token.markup}, or, to show code inside it, fence it with {token.markup}`."
        )


def checked_function(exercise: Block) -> str:
    """The last function of the solution that the learner is asked for too."""
    solution, starter = exercise.part("solution"), exercise.part("starter")
    if not (defined := solution.functions()):
        raise solution.where.error("A solution defines the function that is to be checked.")
    asked = re.findall(r"^def +(\w+)", starter.body, re.MULTILINE)  # a starter need not parse
    if not (shared := [name for name in defined if name in asked or not asked]):
        raise starter.where.error(
            f"The starter defines {listing(asked)}, but the solution defines {listing(defined)}."
        )
    return shared[-1]


def check_exercise(exercise: Block) -> None:
    if lacking := [kind for kind in ("starter", "solution", "check") if kind not in exercise.parts]:
        raise exercise.where.below(-1).error(
            f"The exercise {exercise.id!r} has no {listing(lacking)} block."
        )
    checked_function(exercise)
    if "cases" not in (check := exercise.part("check")).functions():
        raise check.where.error(
            "A check defines cases(rng), which yields the arguments of each call."
        )
