"""Says how the learner's file was read, with the controls to change that."""

import json
from collections.abc import Iterator
from typing import Any

from olslab.blocks.reading.attempt import Attempt
from olslab.blocks.reading.fields import Fields, fields_for, prefixed
from olslab.tables.columns import KINDS, without_footnote
from olslab.tables.decisions import Decision
from olslab.tables.dialect import DELIMITERS
from olslab.tables.formats import ENCODINGS
from olslab.tables.layout import RaggedRows
from olslab.tables.table import Column, Table
from olslab.view import Node, field, h, select
from olslab.wording import count, listing, rows_phrase, shorten

MOST_UNFOLDED = 4
MOST_LEFT_OUT = 100
MOST_WORDS = 3  # that one press marks as missing by name
# These only say what the grid and its menus show anyway.
_SHOWN_ELSEWHERE = ("skipped", "sheet", "member")


def _change(label: str, fields: Fields, **attributes: object) -> Node:
    return h("button", label, type="button", data_set=json.dumps(fields), **attributes)


def _notice(text: str, tone: str, *buttons: Node) -> Node:
    return h("p", h("span", text), *buttons, class_=f"notice {tone}")


def notes_view(found: Attempt) -> list[Node]:
    """The error, the cells that cannot be read, and every doubt, each with its ways out."""
    notes = []
    if isinstance(found.error, RaggedRows) and len(rows := found.error.rows) <= MOST_LEFT_OUT:
        notes.append(_notice(str(found.error), "bad", _leave_out(rows)))
    elif found.error:
        notes.append(_notice(str(found.error), "bad"))
    if found.table:
        notes += [_unreadable(found.table, c) for c in found.table.columns.values() if c.unreadable]
    doubts = [d for d in found.decisions if d.notable and d.topic not in _SHOWN_ELSEWHERE]
    notes += [_notice(str(d), "note", *_alternatives(d)) for d in doubts]
    if len(notes) <= MOST_UNFOLDED + 1:
        return notes
    summary = h("summary", count(len(notes) - MOST_UNFOLDED, "more note"))
    return [*notes[:MOST_UNFOLDED], h("details", summary, *notes[MOST_UNFOLDED:], id="own-notes")]


def _leave_out(rows: list[int]) -> Node:
    return _change(f"Leave {rows_phrase(rows, 3)} out", {f"row:{row}": "skip" for row in rows})


def _unreadable(table: Table, column: Column) -> Node:
    kind, words = "date" if column.kind == "date" else "number", set(column.unreadable.values())
    cells = (
        f"row {table.rows[k]} ({shorten(text, 20)!r})" for k, text in column.unreadable.items()
    )
    text = f"{column.name} is not a {kind} in "
    as_missing: Fields = {f"missing:{column.name}\t{word}": True for word in sorted(words)}
    if len(words) > MOST_WORDS:
        as_missing = {f"kind:{column.name}": f"{kind}-skip"}
    buttons = [_change("Count as missing", as_missing)]
    if kind == "number" and all(without_footnote(word) != word for word in words):
        buttons.append(_change("Ignore the marks", {f"kind:{column.name}": "number-marked"}))
    if len(rows := [table.rows[k] for k in column.unreadable]) <= MOST_LEFT_OUT:
        buttons.append(_leave_out(rows))
    return _notice(f"{text}{listing(cells, 3)}.", "bad", *buttons)


def _alternatives(decision: Decision) -> Iterator[Node]:
    for value in decision.others[: 1 if decision.option == "encoding" else None]:
        if value != "utf-8" and decision.topic not in ("short", "long", "row names"):
            yield _change(_label(decision, value), fields_for(decision, value))


def _label(decision: Decision, value: Any) -> str:
    match decision.option:
        case "kinds":
            return f"Read as {KINDS[value]}"
        case "rows" | "columns":
            return f"Read {decision.option} {value[0]:,} to {value[1]:,}"
        case "header":
            return f"Row {value} is the header" if value else "There is no header"
        case "encoding":
            return f"Read as {ENCODINGS[value]}"
    return {
        "skip": "Leave out",
        "keep": "Read as data",
        "missing": "Count as missing",
        "turned": "Do not turn it",
    }[decision.option]


def parts_view(found: Attempt, fields: Fields) -> Iterator[Node]:
    """Menus of the files in a zip, and of the sheets in a workbook."""
    for name, label in ("member", "File"), ("sheet", "Sheet"):
        if (decision := found.chosen(name)) and (decision.others or found.error):
            shown = str(fields.get(name) or decision.chosen)
            names = {part: shorten(part) for part in (*decision.value, shown)}
            yield h("label", f"{label} ", select(name, names, shown, data_shown=shown))


def options_view(found: Attempt, fields: Fields) -> list[Node]:
    """The same controls whether or not the file could be read."""

    def menu(name: str, label: str, options: dict[str, str]) -> Node:
        decision, chosen = found.chosen(name), str(fields.get(name, ""))
        taken = decision and options.get(decision.chosen)
        automatic = f"Automatic ({taken})" if taken and not chosen else "Automatic"
        unlisted = {chosen: chosen} if chosen and chosen not in options else {}
        return field(label, select(name, {"": automatic} | options | unlisted, chosen))

    def box(name: str, label: str) -> Node:
        taken = decision.chosen if (decision := found.chosen(name)) else ""
        hint = "{}-{}".format(*taken) if isinstance(taken, tuple) else taken
        return field(
            label, h("input", name=name, value=fields.get(name, ""), placeholder=hint, size=9)
        )

    text_only = [
        menu("delimiter", "Columns divided by", {name: name for name in DELIMITERS}),
        menu("encoding", "Encoding", ENCODINGS),
    ]
    others = [
        *(
            text_only
            if not found.chosen("sheet")
            else text_only[:1]
            if found.chosen("delimiter")
            else []
        ),
        menu("decimal", "Decimal mark", {".": "point", ",": "comma"}),
        box("header", "Header row (0 for none)"),
        box("rows", "Rows of data"),
        menu("turned", "The table runs", {"no": "down the page", "yes": "across the page"}),
    ]
    summary = h("summary", "Change how the file is read")
    more = h(
        "details",
        summary,
        h("div", *others, class_="fields"),
        id="own-change",
        open=bool(found.error),
    )
    return [more]


def corrections_view(fields: Fields) -> list[Node]:
    """What the learner has pointed out, each with a button that takes it back."""
    said = {
        f"cell:{cell}": f"{cell} is {shorten(str(text).strip(), 20) or 'blank'}"
        for cell, text in prefixed(fields, "cell:").items()
    }
    for row, how in prefixed(fields, "row:").items():
        said[f"row:{row}"] = f"Row {row} is {'left out' if how == 'skip' else 'data'}"
    for key in prefixed(fields, "missing:"):
        column, _, word = key.partition("\t")
        said[f"missing:{key}"] = (
            f"{shorten(word, 20)} means missing" + f" in {shorten(column, 20)}" * bool(column)
        )
    if header := fields.get("header"):
        said["header"] = "There is no header" if header == "0" else f"Row {header} is the header"
    for name in "rows", "columns":
        if span := fields.get(name):
            said[name] = f"The data is in {name} {str(span).replace('-', ' to ')}"
    undo = [_change(text, {key: ""}, aria_label=f"Undo: {text}") for key, text in said.items()]
    return [h("span", "Your corrections"), *undo] if undo else []
