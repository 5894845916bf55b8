"""Cuts the table out of a grid, as named columns of text, and records what was left out."""

import re
from itertools import compress

import numpy as np

from olslab.errors import InputError
from olslab.tables.body import BLANKS, DATA, Body
from olslab.tables.cells import NUMBER, WORD, Cells, columns_of, count_values, shape_of, sort_of
from olslab.tables.choices import Choices
from olslab.tables.decisions import Decision
from olslab.tables.dialect import SPACED
from olslab.tables.formats import Grid
from olslab.tables.limits import check_counts
from olslab.tables.lines import BETWEEN, filled, is_inked, width_of
from olslab.tables.totals import find_totals
from olslab.wording import count, rows_phrase

NO_DATA = "The file has a header but no rows of data."
_IF_SPACED = "Write NA for a missing value, and put quotation marks around text with spaces."
_IF_DIVIDED = "Look for a stray separator, or a decimal comma in a file that commas divide."


class RaggedRows(InputError):
    """Rows whose cells cannot be matched with the columns."""

    def __init__(self, rows: list[int], found: int, width: int, advice: str) -> None:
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
        columns = columns_of(self._even_lines(names), names)
        used = list(columns) if right or not any(names) else self._within_table(names, columns)
        self.names, self.places = [names[i] for i in used], [left - 1 + i for i in used]
        self.columns = self._without_totals([columns[i] for i in used])
        if not self._body.header and choices.header is None and _starts_oddly(self.columns):
            self._report("odd start", self.rows[:1])

    def _report(self, topic: str, rows: list[int]) -> None:
        if rows:
            example = " ".join(filled(self._lines[rows[0]]))
            self._decide(Decision(topic, (), [rows], rows, example=example))

    def _located(self) -> Body:
        grid, chosen, lines = self._grid, self._choices.rows, self._lines
        header = grid.header if self._choices.header is None else self._choices.header
        first, last = chosen or ((header or 0) + 1, len(lines))
        if not any(map(is_inked, lines)):
            raise InputError(f"The {'file' if grid.delimiter else 'sheet'} is empty.")
        if header and not (0 < header < len(lines) and is_inked(lines[header])):
            raise InputError(f"Row {header} is blank, so it cannot be the header.")
        if not any(map(is_inked, lines[first : last + 1])):
            raise InputError(f"Rows {first:,} to {last:,} hold nothing." if chosen else NO_DATA)
        span = range(len(lines))[first : last + 1] if chosen or grid.header else range(0)
        return Body(lines, grid.delimiter in SPACED, header, span)

    def _data_rows(self) -> list[int]:
        body, choices, lines, header = self._body, self._choices, self._lines, self._body.header
        rows = [k for k in body.span if k != header] if self._grid.header else body.data_rows()
        if choices.skip or choices.keep:
            wanted = {*rows, *choices.keep} - {*choices.skip, header}
            rows = [k for k, line in enumerate(lines) if k in wanted and is_inked(line)]
        if not rows:
            raise InputError(NO_DATA)
        span, others = (rows[0], rows[-1]), body.other_tables()
        self._decide(Decision("table" if others else "rows", span, others, notable=bool(others)))
        doubted = choices.header is None and not self._grid.header and body.is_doubtful()
        topic = "no header" if not header else "odd header" if doubted else "header"
        self._decide(Decision(topic, header, [0 if header else span[0]], notable=doubted))
        left_out = np.delete(np.arange(len(lines)), [*rows, header]).tolist()
        skipped = [k for k in left_out if body.roles[k] not in BLANKS]
        if again := [k for k in skipped if span[0] < k < span[1] and lines[k] == lines[header]]:
            self._decide(Decision("joined", span, [(span[0], again[0] - 1)], again))
        self._report("skipped", skipped)
        return rows

    def _names(self) -> list[str]:
        """One name, perhaps blank, for each column."""
        names, typical = self._body.names(), self._body.mould.typical
        if len(names) + 1 != width_of(typical[0]) or all(s[-1] == BETWEEN for s in typical):
            return names
        # R gives no name to the column of row names. Every row has one, and they all differ.
        labels = [line.partition(BETWEEN)[0] for line in typical]
        if len({*labels}) < len(labels) or self._may_be_cut_at_decimals():
            return names
        self._decide(Decision("row names", self._body.header, [0]))
        return ["", *names]

    def _may_be_cut_at_decimals(self) -> bool:
        """Decimal commas in a file that commas divide leave nothing but whole numbers."""
        wholes = (re.fullmatch(r"[-\d\0]*", line) for line in self._body.mould.typical)
        return self._grid.delimiter == "comma" and not self._choices.columns and all(wholes)

    def _even_lines(self, names: list[str]) -> list[str]:
        """A row may end early, or in a remark. Any other of the wrong length has slipped."""
        check_counts(cells=len(names) * len(self.rows))
        lines, mould = self._lines.copy(), self._body.mould
        named = max((i + 1 for i, name in enumerate(names) if name.strip()), default=len(names))
        width = named if named + 1 < len(names) and self._may_be_cut_at_decimals() else len(names)
        short, long, slipped = list[int](), list[int](), list[int]()
        # Spaces leave no trace of a blank cell, and a wrong encoding can swallow a bar.
        may_end_early = not mould.spaced and self._grid.delimiter != "bar"
        for k in [k for k in self.rows if lines[k].count(BETWEEN) != width - 1]:
            *cells, rest = (lines[k] + BETWEEN * width).split(BETWEEN, width)
            if width_of(lines[k]) < named:
                (short if may_end_early else slipped).append(k)
            elif filled(rest):
                shifted = count_values(shape_of(rest)) or mould.compare(lines[k])[1]
                (slipped if shifted else long).append(k)
            lines[k] = BETWEEN.join(cells)
        if slipped:
            advice = _IF_SPACED if mould.spaced else _IF_DIVIDED
            raise RaggedRows(slipped, width_of(self._lines[slipped[0]]), width, advice)
        self._report("short", short)
        self._report("long", long)
        del names[width:]
        return [lines[k] for k in self.rows]

    def _within_table(self, names: list[str], columns: dict[int, Cells]) -> list[int]:
        """The columns, less any notes that an empty column sets apart."""
        used = list(columns)
        whole = (used[0] + 1, used[-1] + 1)
        gap = next((n for n in range(2, len(used)) if used[n] > used[n - 1] + 1), len(used))
        table, beside = used[:gap], used[gap:]
        words = [c for i in beside for c in (names[i], *columns[i].sample) if sort_of(c) == WORD]
        if words and 2 * sum(sort_of(names[i]) == WORD for i in beside) <= len(beside):
            self._decide(Decision("beside", (whole[0], table[-1] + 1), [whole], example=words[0]))
            return table
        if not names[used[-1]].strip() and 2 * sum(map(bool, columns[used[-1]])) > len(self.rows):
            self._decide(Decision("unnamed", whole, value=len(filled(BETWEEN.join(names)))))
        return used

    def _without_totals(self, columns: list[Cells]) -> list[Cells]:
        """And without the rows that only a note beside the table had kept."""
        rows, roles, kept = self.rows, self._body.roles, set(self._choices.keep)
        ragged = [i for i, k in enumerate(rows) if roles[k] != DATA]
        found = ((), ()) if self._grid.header else find_totals(columns)
        totals, suspects = (sorted({rows[i] for i in part} - kept) for part in found)
        self._report("summary", totals)
        self._report("like a summary", suspects)
        gone = {*totals, *(rows[i] for i in ragged if not any(c.all[i].strip() for c in columns))}
        if not gone or len(gone) == len(rows):
            return columns
        staying = [k not in gone for k in rows]
        self.rows = list(compress(rows, staying))
        return [Cells(compress(column, staying)) for column in columns]


def _starts_oddly(columns: list[Cells]) -> bool:
    """Whether the first row is far from all the rest in two columns, as a row of codes would be."""
    numbers = (column.numbers() for column in columns[:20] if column.sort == NUMBER)
    pairs = ((x[0], rest) for x in numbers if len(rest := x[1:][np.isfinite(x[1:])]) > 20)
    return sum(abs(first - rest.mean()) > 3 * np.ptp(rest) for first, rest in pairs) > 1
