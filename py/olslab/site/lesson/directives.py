"""Turns MyST's directives and roles, and Quarto's divs and cells, into ordinary tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import yaml
from markdown_it.token import Token

from olslab.site.lesson.blocks import QUESTIONS
from olslab.site.lesson.markup import Where, parse
from olslab.site.lesson.tags import read_tag

_WARNINGS = ("warning", "caution", "attention", "danger", "error")
_CALLOUTS = (
    "note", "tip", "hint", "important", "seealso", "admonition", "exercise", "solution", "dropdown",
    "toggle", "example", "definition", "theorem", "lemma", "proof", "remark", "algorithm", "margin",
    "sidebar", "topic", "tab-item", *_WARNINGS,
)  # fmt: skip
_UNTITLED = ("admonition", "margin", "sidebar", "topic", "tab-item")
_FOLDED = ("solution", "dropdown", "toggle")
_LISTINGS = ("code-block", "code", "sourcecode", "mermaid", "dot", "r", "julia", "bash", "ojs")
# These serve a whole book, or another output format.
_LEFT_OUT = ("index", "contents", "tableofcontents", "toctree", "bibliography", "raw", "eval-rst")
_REFERENCES = ("ref", "numref", "eq", "quarto", "prf:ref")
_OPTIONS = re.compile(r"\s*---\n(?P<yaml>.*?\n)---\n|(?:\s*:[\w-]+:[^\n]*(?:\n|\Z))+", re.DOTALL)
_CELL_OPTIONS = re.compile(r"\s*(?:# ?\|.*(?:\n|\Z))+")
_INCLUDE = re.compile(r"\{\{< *include +(\S+) *>\}\}")
_HTML_HEADING = re.compile(
    r"(?:<(?!h\d)[^>]+>\s*)*<h([1-6])\b[^>]*>(.+?)</h\1>(?:\s*</\w+>)*", re.S
)


def read(text: str, start: Where) -> Iterator[Token]:
    """Besides Markdown's own tokens, there are `code_cell`, `anchor` and `reference`."""
    hidden_at: int | None = None
    for token in _balanced(_expanded(parse(text, start)), start):
        if hidden_at is None and token.type == "div_open" and token.hidden:
            hidden_at = token.level
        if hidden_at is None:
            yield token
        elif token.nesting < 0 and token.level == hidden_at:
            hidden_at = None


def _balanced(tokens: Iterable[Token], start: Where) -> Iterator[Token]:
    """Sets each token's level. A div that is left open ends with whatever it stands in."""
    opened: list[Token] = []

    def close_div() -> Token:
        return _token("div_close", start, opened.pop().tag, -1, level=len(opened))

    def in_div() -> bool:
        return bool(opened) and opened[-1].type == "div_open"

    for token in tokens:
        if token.type == "div_close":
            yield from [close_div()] if in_div() else []
            continue
        if token.nesting < 0:
            while in_div():
                yield close_div()
            opened.pop()
        token.level = len(opened)
        if token.nesting > 0:
            opened.append(token)
        yield token
    while opened:
        yield close_div()


def _token(kind: str, where: Where, tag: str = "", nesting: Any = 0, **fields: Any) -> Token:
    token = Token(kind, tag, nesting, block=True, **fields)
    token.meta["where"] = where
    return token


def _expanded(tokens: list[Token]) -> Iterator[Token]:
    while tokens:
        token = tokens.pop(0)
        where: Where = token.meta["where"]
        directive = re.fullmatch(r"\{([\w:.=-]+)[^}]*\}\s*(.*)", token.info.strip())
        paragraph = tokens[0].content if token.type == "paragraph_open" else ""
        if token.type.endswith("fence") and directive:
            yield from _directive(directive[1].lower(), directive[2], token.content, where)
        elif token.type == "div":
            yield from _div(token.info, where, tokens)
        elif included := _INCLUDE.fullmatch(paragraph):
            del tokens[:2]
            yield from _directive("include", included[1], "", where)
        elif (heading := _HTML_HEADING.fullmatch(paragraph)) and "</h" not in heading[2]:
            del tokens[:2]
            yield from read("#" * int(heading[1]) + " " + " ".join(heading[2].split()), where)
        elif token.type == "footnote_reference_open":
            yield from _callout("note", f"Note {token.meta['label']}", where)
        elif token.type == "footnote_reference_close":
            yield _token("div_close", where, nesting=-1)
        elif token.type == "myst_line_comment" and where.file.suffix != ".md":
            yield from read("\\%" + token.content, where)  # only in MyST does % start a comment
        elif token.type not in ("myst_line_comment", "myst_block_break"):
            if token.children:
                token.children = [new for child in token.children for new in _inline(child)]
                for child in token.children:
                    child.meta.setdefault("where", where)
            yield token


def _inline(token: Token) -> Iterator[Token]:
    if token.type == "html_inline":
        yield from read_tag(token)
    elif token.type == "footnote_ref":
        yield from read_tag(Token("", "", 0, content="<sup>"))
        yield Token("text", "", 0, content=token.meta["label"])
        yield from read_tag(Token("", "", 0, content="</sup>"))
    elif token.type == "myst_role":
        yield _role(token.meta["name"], token.content)
    elif token.type == "image" and (label := token.attrs.pop("id", None)):
        yield from (Token("anchor", "", 0, content=str(label)), token)
    elif token.type not in ("span_open", "span_close"):
        yield token


def _role(name: str, content: str) -> Token:
    titled = re.fullmatch(r"(.+?)\s*<(.+)>", content)
    text, label = titled.groups() if titled else ("", content)
    if name == "math":
        return Token("math_inline", "math", 0, content=content)
    if name in _REFERENCES:
        return Token("reference", "", 0, content=label, info=text, markup=name)
    is_code = name.startswith("py:") or name in ("code", "func", "class", "meth", "mod", "file")
    return Token("code_inline" if is_code else "text", "code", 0, content=text or label)


def _options(text: str) -> dict[str, Any]:
    """Options only adjust how something is shown, so those that cannot be read are done without."""
    try:
        found = yaml.safe_load(text)
    except yaml.YAMLError:
        return {}
    return found if isinstance(found, dict) else {}


def _directive(name: str, argument: str, body: str, where: Where) -> Iterator[Token]:
    options: dict[str, Any] = {}
    start = where.below(1)
    if name != "python" and (found := _OPTIONS.match(body)):
        listed = re.findall(r":([\w-]+):[ \t]*(.*)", found[0])
        options = _options(found["yaml"]) if found["yaml"] else dict(listed)
        body, start = body[found.end() :], start.below(found[0].count("\n"))
    label = str(options.get("label") or options.get("name") or "")
    kind = name.removeprefix("prf:").removesuffix("-start")
    if name in (*QUESTIONS, "starter", "check"):  # it would be published with its answers
        raise where.error(f"Write our blocks without braces, as in: ```{name} my-id")
    if name in ("code-cell", "python"):
        yield from code_cell(body, options, start)
        return
    if label and name != "math":
        yield _token("anchor", where, content=label, info=name)
    if name == "math":
        formula = f"$${argument}\n{body}$$" + f" ({label})" * bool(label)
        yield from read(formula, where)
    elif name in ("figure", "image"):
        alt = re.sub(r"[\[\]]", "", str(options.get("alt", "")))
        yield from read(f"![{alt}](<{argument}>)\n\n{body}", where)
    elif name == "include":
        yield _token("fence", where, info=f"include file={argument}", markup="```")
    elif name in _LISTINGS or name.startswith("."):
        language = "python" if "python" in name + argument else ""
        source = f"```{language}\n{body}```"
        yield _token("fence", where, info=language, content=body, meta={"source": source})
    elif name.endswith("-end"):
        yield _token("div_close", where, nesting=-1)
    elif kind in _CALLOUTS:
        # The argument of a note is the start of its text, and that of a solution is a label.
        title = "" if kind == "solution" else argument
        yield from _callout(kind, title, where, "dropdown" in str(options.get("class")))
        yield from read(body, start)
        if not name.endswith("-start"):
            yield _token("div_close", where, nesting=-1)
    elif name not in _LEFT_OUT and not name.startswith("=") and argument != "latex":
        yield from read(body, start)


def _callout(kind: str, title: str, where: Where, folded: bool = False) -> Iterator[Token]:
    folded = folded or kind in _FOLDED
    classes = "callout" + " warning" * (kind in _WARNINGS)
    yield _token("div_open", where, "details" if folded else "div", 1, attrs={"class": classes})
    named = {"seealso": "See also", "dropdown": "More", "toggle": "More"}
    if title := title or named.get(kind, kind.title() * (folded or kind not in _UNTITLED)):
        # As a heading, because a paragraph that began "1." would become a list.
        opening, words, closing = read("# " + " ".join(title.split()), where)
        opening.type, closing.type = "title_open", "title_close"
        opening.tag = closing.tag = "summary" if folded else "p"
        opening.attrs["class"], opening.meta["source"] = "callout-title", f"**{title}**"
        yield from (opening, words, closing)


def _is_hidden(attributes: str) -> bool:
    """Profiles and metadata are how Quarto authors keep solutions out of the copy for learners."""
    if "content-visible" in attributes and re.search(r"when-(profile|meta)", attributes):
        return True
    condition = re.search(r"""(when|unless)-format=["']?(\w+)""", attributes)
    holds = not condition or (condition[1] == "when") == (condition[2] == "html")
    return holds if "content-hidden" in attributes else not holds


def _div(attributes: str, where: Where, following: list[Token]) -> Iterator[Token]:
    if not attributes:
        yield _token("div_close", where, nesting=-1)
        return
    if label := re.search(r"#([\w-]+)", attributes):
        yield _token("anchor", where, content=label[1])
    hidden = _is_hidden(attributes)
    if hidden or not (callout := re.search(r"callout-?(\w*)", attributes)):
        yield _token("div_open", where, "div", 1, hidden=hidden)
        return
    given = re.search(r"""title=(["'])(.*?)\1""", attributes)
    title = given[2] if given else ""
    if not title and following and following[0].type == "heading_open":
        title = following[1].content
        del following[:3]
    folded = bool(re.search(r"""collapse=["']?true""", attributes))
    yield from _callout(callout[1] or "note", title, where, folded)


def code_cell(code: str, metadata: Mapping[str, Any], where: Where) -> Iterable[Token]:
    """A cell that its author hid is folded away, since those below may need what it defines."""
    options = dict(metadata)
    if found := _CELL_OPTIONS.match(code):
        options |= _options(re.sub(r"(?m)^\s*# ?\| ?", "", found[0]))
        code, where = code[found.end() :], where.below(found[0].count("\n"))
    blank = len(code) - len(code.lstrip("\n"))
    code, where = code[blank:].rstrip(), where.below(blank)
    tags = re.findall(r"[\w-]+", str(options.get("tags", "")).replace("_", "-"))
    hidden = options.get("include") is False or bool({"remove-cell", "hide-cell"} & {*tags})
    removed = hidden and "hide-cell" not in tags
    if options.get("eval") is False or "skip-execution" in tags:
        if removed:  # nothing below can need it
            return []
        source = f"```python\n{code}\n```"
        return [_token("fence", where, info="python", content=code, meta={"source": source})]
    cell = _token("code_cell", where, content=code)
    cell.meta |= {
        "label": str(options.get("label") or options.get("name") or ""),
        "id": str(options.get("id", "")),
        "title": str(options.get("fig-cap") or options.get("tbl-cap") or ""),
        "may_fail": "raises-exception" in tags or options.get("error") is True,
        # Whatever runs in a learner's browser, they can read.
        "meant_to_be_private": removed or "BEGIN SOLUTION" in code,
    }
    if not hidden:
        return [cell]
    closing = _token("div_close", where, "details", -1)
    return [*_callout("toggle", "Hidden code", where), cell, closing]
