"""Cuts the table out of a grid, as named columns of text, and records what was left out."""

import re
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise

import numpy as np

from olslab.errors import InputError
from olslab.tables.body import BLANKS, COMMENT, DATA, HEADING, Body, uncommented
from olslab.tables.cells import WORD, Cells, PlainCells, count_values, shape_of, sort_of
from olslab.tables.choices import Choices
from olslab.tables.decisions import Decision
from olslab.tables.dialect import SPACED
from olslab.tables.formats import Grid
from olslab.tables.limits import MOST, check_counts
from olslab.tables.lines import BETWEEN, filled, is_inked, spread
from olslab.tables.totals import find_totals
from olslab.wording import count, rows_phrase

NO_DATA = "The file has a header but no rows of data."


class RaggedRows(InputError):
    """Rows whose cells cannot be matched with the columns."""

    def __init__(self, rows: list[int], found: int, width: int, spaced: bool) -> None:
        advice = "Look for a stray separator, or a decimal comma in a file that commas divide."
        if spaced:
            advice = (
                "Write NA for a missing value, and put quotation marks around text with spaces."
            )
        sizes = f"has {count(found, 'value')}, but the table has {count(width, 'column')}"
        others = f" The same goes for {rows_phrase(rows[1:], 5)}." if rows[1:] else ""
        super().__init__(f"Row {rows[0]} {sizes}.{others} {advice}")
        self.rows = rows


class Layout:
    """A table's `names` and `columns`, their `places` in the grid, and its `rows` by number."""

    def __init__(self, grid: Grid, choices: Choices, decisions: list[Decision]) -> None:
        self._grid, self._choices, self._decide = grid, choices, decisions.append
        self._lines = lines = ["", *grid.lines]  # so that a row's position is its number
        left, right = choices.columns or (1, None)
        if right:
            lines[:] = (BETWEEN.join(line.split(BETWEEN)[left - 1 : right]) for line in lines)
        self._body = self._located()
        self.rows = self._data_rows()
        names = self._names()
        self._check_lengths(names)
        columns = self._within_table(names, _columns([lines[k] for k in self.rows], names))
        self.names, self.places = [names[i] for i in columns], [left - 1 + i for i in columns]
        self.columns = self._without_totals(list(columns.values()))

    def _report(self, topic: str, rows: list[int]) -> None:
        if rows:
            example = " ".join(filled(self._lines[rows[0]]))
            self._decide(Decision(topic, (), [rows], rows, example=example))

    def _located(self) -> Body:
        grid, choices, lines = self._grid, self._choices, self._lines
        header = grid.header if choices.header is None else choices.header
        first, last = choices.rows or ((header or 0) + 1, len(lines))
        if not any(map(is_inked, lines)):
            raise InputError(f"The {'file' if grid.delimiter else 'sheet'} is empty.")
        if header and not (0 < header < len(lines) and is_inked(lines[header])):
            raise InputError(f"Row {header} is blank, so it cannot be the header.")
        if not any(map(is_inked, lines[first : last + 1])):
            raise InputError(
                f"Rows {first:,} to {last:,} hold nothing." if choices.rows else NO_DATA
            )
        span = range(len(lines))[first : last + 1] if choices.rows or grid.header else range(0)
        return Body(lines, grid.delimiter in SPACED, header, span)

    def _data_rows(self) -> list[int]:
        body, choices, lines = self._body, self._choices, self._lines
        rows = list(body.span) if self._grid.header else body.data_rows()
        if choices.skip or choices.keep:
            wanted = {*rows, *choices.keep} - {*choices.skip, body.header}
            rows = [k for k, line in enumerate(lines) if k in wanted and is_inked(line)]
        if not rows:
            raise InputError(NO_DATA)
        span, others = (rows[0], rows[-1]), body.other_tables()
        self._decide(Decision("table" if others else "rows", span, others, notable=bool(others)))
        if body.header:
            odd = body.is_doubtful() and not (choices.header or self._grid.header)
            self._decide(Decision("odd header" if odd else "header", body.header, [0], notable=odd))
        else:
            self._decide(Decision("no header", 0, [span[0]], notable=choices.header is None))
        left_out = np.delete(np.arange(len(lines)), [*rows, body.header]).tolist()
        skipped = [k for k in left_out if body.roles[k] not in BLANKS]
        if again := [
            k for k in skipped if span[0] < k < span[1] and lines[k] == lines[body.header]
        ]:
            self._decide(Decision("joined", span, [(span[0], again[0] - 1)], again))
        self._report("skipped", skipped)
        return rows

    def _names(self) -> list[str]:
        """One name, perhaps blank, for each column."""
        k, roles, width = self._body.header, self._body.roles, self._body.mould.width
        if not k:
            return [""] * width
        line, above = self._lines[k], self._lines[k - 1].split(BETWEEN)
        names = (uncommented(line) if roles[k] == COMMENT else line).split(BETWEEN)
        if len(names) == width - 1 and self._has_row_names():
            self._decide(Decision("row names", k, [0]))
            return ["", *names]
        if roles[k - 1] in HEADING and len(above) == len(names):
            # A name that stands beside two rows of headings is written in the upper one.
            return [own if own.strip() else upper for own, upper in zip(names, above, strict=True)]
        return names

    def _has_row_names(self) -> bool:
        """R leaves them without a name. They are all different, and there is one for every row."""
        lines, gaps = [self._lines[k] for k in self.rows], self._body.mould.width - 1
        labels = [line.partition(BETWEEN)[0] for line in lines if line.count(BETWEEN) == gaps]
        counted = gaps > 2 and labels == [str(n + 1) for n in range(len(lines))]
        whole = len(set(labels)) == len(lines) and any(line[-1] != BETWEEN for line in lines)
        return whole and (counted or not self._may_be_cut_at_decimals())

    def _may_be_cut_at_decimals(self) -> bool:
        """Decimal commas in a file that commas divide leave nothing but whole numbers."""
        wholes = (re.fullmatch(r"[-\d\0]*", line) for line in self._body.mould.typical)
        return self._grid.delimiter == "comma" and all(wholes)

    def _check_lengths(self, names: list[str]) -> None:
        """A row may end early, or in a remark. Any other of the wrong length has slipped."""
        lines, mould = self._lines, self._body.mould
        named = max((i + 1 for i, name in enumerate(names) if name.strip()), default=len(names))
        cut = (
            named < len(names) - 1 and not self._choices.columns and self._may_be_cut_at_decimals()
        )
        width = named if cut else len(names)
        odd = {
            k: lines[k].split(BETWEEN, width)
            for k in self.rows
            if lines[k].count(BETWEEN) + 1 != width
        }
        long = [k for k, row in odd.items() if row[width:] and filled(row[width])]
        short = [k for k, row in odd.items() if len(row) < named]
        slipped = [
            k for k in long if count_values(shape_of(odd[k][width])) or mould.compare(lines[k])[1]
        ]
        if slipped := sorted(slipped + short * mould.spaced):
            raise RaggedRows(slipped, lines[slipped[0]].count(BETWEEN) + 1, width, mould.spaced)
        self._report("short", short)
        self._report("long", long)

    def _within_table(self, names: list[str], columns: dict[int, Cells]) -> dict[int, Cells]:
        """The columns, less any notes that an empty column sets apart."""
        if not (used := list(columns)):
            raise InputError(NO_DATA)
        if self._choices.columns or not any(names):
            return columns
        whole = used[0] + 1, used[-1] + 1
        beside = next(
            (used[n:] for n, (a, b) in enumerate(pairwise(used), 1) if n > 1 and b > a + 1), []
        )
        words = [c for i in beside for c in (names[i], *columns[i].sample) if sort_of(c) == WORD]
        if words and 2 * sum(sort_of(names[i]) == WORD for i in beside) <= len(beside):
            used = used[: -len(beside)]
            self._decide(Decision("beside", (whole[0], used[-1] + 1), [whole], example=words[0]))
        elif not names[used[-1]].strip() and 2 * sum(map(bool, columns[used[-1]])) > len(self.rows):
            self._decide(Decision("unnamed", whole, value=len(filled(BETWEEN.join(names)))))
        return {i: columns[i] for i in used}

    def _without_totals(self, columns: list[Cells]) -> list[Cells]:
        """And without the rows that only a note beside the table had kept."""
        rows, roles = self.rows, self._body.roles
        ragged = [i for i, k in enumerate(rows) if roles[k] != DATA]
        found = ((), ()) if self._grid.header else find_totals(columns, ragged)
        totals, suspects = (
            sorted({rows[i] for i in part} - {*self._choices.keep}) for part in found
        )
        self._report("summary", totals)
        self._report("like a summary", suspects)
        gone = {*totals, *(rows[i] for i in ragged if not any(c.all[i].strip() for c in columns))}
        if not gone or len(gone) == len(rows):
            return columns
        staying = [i for i, k in enumerate(rows) if k not in gone]
        self.rows = [rows[i] for i in staying]
        return [Cells(map(column.all.__getitem__, staying)) for column in columns]


def _columns(lines: list[str], names: list[str]) -> dict[int, Cells]:
    """By position, the columns that have a name or a cell."""
    width = len(names)
    check_counts(cells=width * len(lines))

    def flat(lines: list[str]) -> list[str]:
        even = (
            s
            if s.count(BETWEEN) + 1 == width
            else BETWEEN.join((s + BETWEEN * width).split(BETWEEN)[:width])
            for s in lines
        )
        return BETWEEN.join(even).split(BETWEEN)

    sample, cells = flat(spread(lines)), cache(partial(flat, lines))
    with suppress(ValueError):  # unless all are bare numbers, whose points are decimal marks
        if width <= MOST["columns"] and (
            Cells(sample).evident_mark == "." or not any("." in s for s in lines)
        ):
            values = np.loadtxt(
                lines, delimiter=BETWEEN, comments=None, usecols=range(width), ndmin=2
            )
            return {
                i: PlainCells(values[:, i], Cells(sample[i::width]), lambda i=i: cells()[i::width])
                for i in range(width)
            }
    used = [i for i in range(width) if names[i].strip() or any(map(str.strip, cells()[i::width]))]
    check_counts(columns=len(used))
    return {i: Cells(cells()[i::width]) for i in used}
