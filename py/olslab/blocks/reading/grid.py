"""The learner's file as a grid, with its header, its table and its skipped lines marked."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from olslab.blocks.reading.attempt import Attempt
from olslab.blocks.reading.fields import Fields
from olslab.tables.choices import column_letters
from olslab.tables.columns import KINDS
from olslab.tables.layout import RaggedRows
from olslab.tables.lines import BETWEEN
from olslab.tables.table import Column
from olslab.view import Node, h, select
from olslab.wording import count, shorten

WHOLE = 60  # rows: a file no longer than this is shown in full
OPENED = 50  # rows that appear when the learner asks for more
FIRST_OF_DATA = 12
MOST_FLAGGED = 20
COLUMNS = 40
LONGEST_CELL = 500  # characters that are sent to the page
_ROLES = {"header": "header", "data": "", "skipped": "skipped"}


def grid_view(found: Attempt, fields: Fields, opened: list[int], left: int) -> list[Node]:
    if not any(found.lines):
        return []
    grid = _Grid(found, fields)
    cells = {number: found.lines[number - 1].split(BETWEEN) for number in grid.wanted(opened)}
    cells = {number: row for number, row in cells.items() if "".join(row).strip()}
    inked = (max(i for i, cell in enumerate(row) if cell.strip()) for row in cells.values())
    width = max([*inked, *found.places.values()], default=0) + 1
    places = range(left if left < width else 0, width)[:COLUMNS]
    body, last = [], 0
    for number in [*cells, len(found.lines) + 1]:
        hidden = range(last + 1, number)
        if any(found.lines[n - 1].strip(f"{BETWEEN} ") for n in hidden):
            body.append(_gap(hidden, len(places)))
        if number in cells:
            body.append(grid.row(number, cells[number], places))
        last = number
    head = h(
        "tr", h("th", h("span", "Row", class_="unseen"), scope="col"), *map(grid.heading, places)
    )
    table = h(
        "table",
        h("thead", head),
        h("tbody", *body),
        role="grid",
        aria_label="The file",
        aria_multiselectable="true",
    )
    return [h("div", table, class_="scroller"), *_paging(places, width)]


def _gap(hidden: range, width: int) -> Node:
    label = (
        f"Show rows {hidden[0]:,} to {hidden[-1]:,}"
        if len(hidden) <= OPENED
        else f"Show more of rows {hidden[0]:,} to {hidden[-1]:,}"
    )
    button = h(
        "button", label, type="button", class_="quiet", data_action="open", data_row=hidden[0]
    )
    return h("tr", h("td", button, colspan=width + 1), class_="gap")


def _paging(places: range, width: int) -> list[Node]:
    if len(places) == width:
        return []
    pages = {
        str(i): f"{column_letters(i)} to {column_letters(min(i + COLUMNS, width) - 1)}"
        for i in range(0, width, COLUMNS)
    }
    return [
        h(
            "label",
            "Columns ",
            select("", pages, str(places.start), data_paging=True),
            class_="paging",
        )
    ]


def _position(rows: Sequence[int], number: int) -> int | None:
    k = bisect_left(rows, number)
    return k if k < len(rows) and rows[k] == number else None


class _Grid:
    def __init__(self, found: Attempt, fields: Fields) -> None:
        self.found, self.fields, table = found, fields, found.table
        self.header = decision.chosen if (decision := found.chosen("header")) else 0
        span = decision.chosen if (decision := found.chosen("rows")) else (1, len(found.lines))
        self.other_tables = decision.others if decision else ()
        self.rows = table.rows if table else range(span[0], span[1] + 1)
        self.columns = {i: table.columns[name] for name, i in found.places.items()} if table else {}
        self.failed = found.error.rows[:MOST_FLAGGED] if isinstance(found.error, RaggedRows) else []

    def wanted(self, opened: list[int]) -> list[int]:
        """Both ends of the file and of the table, and whatever the learner may want to correct."""
        last, rows = len(self.found.lines), self.rows
        if last <= WHOLE:
            return list(range(1, last + 1))
        flagged: list[Iterable[int]] = [
            (rows[k] for column in self.columns.values() for k in islice(column.unreadable, 5)),
            (
                row
                for d in self.found.decisions
                if d.notable and d.topic != "skipped"
                for row in d.rows[:2]
            ),
            (row for first, _ in self.other_tables for row in range(first - 2, first + 2)),
        ]
        corrected = (
            key.lstrip("celrow:").lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
            for key in self.fields
            if key.startswith(("cell:", "row:"))
        )
        numbers = {1, 2, self.header, *self.failed, *rows[:FIRST_OF_DATA], *rows[-2:], last}
        numbers.update(int(row) for row in corrected if row.isdecimal())
        numbers.update(*(islice(group, MOST_FLAGGED) for group in flagged))
        numbers.update(*(range(first, first + OPENED) for first in opened))
        if rows:
            numbers.update(range(rows[0] - 3, rows[0]), range(rows[-1], rows[-1] + 4))
        numbers.update([n + 1 for n in numbers if n + 2 in numbers])  # no gap of one row
        return sorted(number for number in numbers if 0 < number <= last)

    def heading(self, place: int) -> Node:
        letters = h("span", column_letters(place), class_="letters")
        if (column := self.columns.get(place)) is None or self.found.table is None:
            return h("th", letters, scope="col")
        kind = self.found.table.reading["kinds"][column.name]
        menu = select(f"kind:{column.name}", KINDS, kind, aria_label=f"Read {column.name} as")
        found = h("span", _contents(column), class_="found")
        return h("th", h("div", letters, menu), found, scope="col", data_name=column.name)

    def row(self, number: int, cells: list[str], places: range) -> Node:
        k = _position(self.rows, number)
        role = "header" if number == self.header else "skipped" if k is None else "data"
        other = next((f"{a}-{b}" for a, b in self.other_tables if a <= number <= b), None)
        name = h(
            "th", str(number), h("span", f" {_ROLES[role]}") if _ROLES[role] else None, scope="row"
        )
        shown = (
            self._cell(number, k, i, cells[i].strip() if i < len(cells) else "") for i in places
        )
        marks = role + " failed" * (number in self.failed)
        return h("tr", name, *shown, class_=marks, data_row=number, data_table=other)

    def _cell(self, number: int, k: int | None, place: int, text: str) -> Node:
        column, name = self.columns.get(place), f"{column_letters(place)}{number}"
        mark = "beside" if self.columns and column is None else None
        if column is not None and k is not None:
            gap = "missing" if np.isnan(column.values[k]) else "text" if column.levels else None
            mark = "unreadable" if k in column.unreadable else gap
        elif column is not None and number == self.header and column.levels:
            mark = "text"
        marks = " ".join(filter(None, [mark, "corrected" * (f"cell:{name}" in self.fields)]))
        said = (
            h("span", f" ({mark})", class_="unseen") if mark in ("unreadable", "missing") else None
        )
        long = shorten(text, LONGEST_CELL) if len(text) > 40 else None
        shown = shorten(text, 40 if k is not None else 100) or None
        return h("td", shown, said, class_=marks or None, data_cell=name, title=long)


def _contents(column: Column) -> str:
    gaps = int(np.isnan(column.values).sum()) - len(column.unreadable)
    parts = [count(len(column.levels), "level")] if column.levels is not None else []
    parts += [f"{gaps:,} missing"] if gaps else []
    parts += [f"{len(column.unreadable):,} unreadable"] if column.unreadable else []
    return ", ".join(parts)
