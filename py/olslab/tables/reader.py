"""Reads a file into a table: bytes, then a grid, then the table in it, then typed columns."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from os import PathLike
from pathlib import Path

import numpy as np

from olslab.errors import InputError
from olslab.tables.cells import Cells
from olslab.tables.choices import Choices, place_of
from olslab.tables.columns import KIND_OF_MARK, Custom, guess_kind, read_column
from olslab.tables.decisions import Decision
from olslab.tables.formats import Grid, read_grid
from olslab.tables.layout import Layout
from olslab.tables.limits import MOST_BYTES, check_counts, check_size
from olslab.tables.lines import BETWEEN, filled, is_inked
from olslab.tables.listed import runs_across
from olslab.tables.numbers import OTHER_MARK
from olslab.tables.table import Table, distinct_names


def read_table(
    path: str | PathLike[str],
    *,
    member: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    turned: bool | None = None,
    header: int | None = None,
    rows: tuple[int, int] | None = None,
    columns: tuple[int, int] | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    cells: Mapping[str, object] | None = None,
    missing: Mapping[str, Collection[object]] | Collection[object] = (),
    kinds: Mapping[str, str] | None = None,
) -> Table:
    """Read delimited or aligned text, a workbook or a Stata file, perhaps zipped or gzipped.

    Options only correct a wrong reading. Rows and columns are counted from 1, as in a spreadsheet.

    member, sheet: the file in a zip, and the sheet in a workbook.
    delimiter: "comma", "semicolon", "tab", "bar", "colons" (two), "spaces", "aligned" or
        "gaps" (of two spaces).
    decimal: "." or ",".
    turned: whether the table runs across the page.
    header: the row that names the columns, or 0 for none.
    rows, columns: the first and the last that hold the data.
    skip, keep: rows that are not data, and rows that are.
    cells: corrections, such as {"B7": 70}.
    missing: words that mean no value, such as ["-999"], or by column, {"age": [0]}.
    kinds: by column name, such as {"cylinders": "category"}.

    The table's `decisions` say what was chosen and what else it could be, and its `notes` put the
    notable ones in words.
    """
    options = {name: value for name, value in locals().items() if name != "path"}
    return Reading().read(path, Choices(**options))


@dataclass
class Reading:
    """Keeps what each step found, so that a file can be shown even if a later step fails."""

    decisions: list[Decision] = field(default_factory=list)
    grid: Grid | None = None
    places: dict[str, int] = field(default_factory=dict)
    """Where each column of the table is in the grid, counted from 0."""

    def read(self, path: str | PathLike[str], choices: Choices) -> Table:
        grid = read_grid(_contents(path), choices, self.decisions)
        check_counts(characters_in_one_row=max(map(len, grid.lines), default=0))
        self.grid = grid = self._upright(grid, choices)
        _correct(grid, choices.cells or {})
        return self._typed(Layout(grid, choices, self.decisions), grid, choices)

    def _upright(self, grid: Grid, choices: Choices) -> Grid:
        placed = choices.header is not None or choices.rows or grid.header
        if not (
            not placed and runs_across(grid.lines) if choices.turned is None else choices.turned
        ):
            return grid
        self.decisions.append(Decision("turned", True, [False]))
        rows = [s.split(BETWEEN) for s in grid.lines if is_inked(s) and len(filled(s)) > 1]
        check_counts(columns=len(rows), cells=len(rows) * max(map(len, rows), default=0))
        turned = (column for column in zip_longest(*rows, fillvalue="") if any(column))
        return replace(grid, lines=list(map(BETWEEN.join, turned)))

    def _typed(self, layout: Layout, grid: Grid, choices: Choices) -> Table:
        names = distinct_names(layout.names)
        self.places = dict(zip(names, layout.places, strict=True))
        cells, kinds = {}, {}
        for i, name in enumerate(names):
            cells[name] = _blanked(layout.columns[i], choices.missing_in(name))
            guess = guess_kind(layout.names[i], cells[name], first=i == 0 and any(layout.names))
            kinds[name] = (choices.kinds or {}).get(name) or guess
        numeric = [cells[name] for name in names if kinds[name].startswith("number")]
        custom = Custom(choices.decimal) if choices.decimal else _custom(numeric, grid.delimiter)
        mark, custom = custom.mark, custom._replace(is_workbook=not grid.delimiter)
        self.decisions.append(Decision("decimal", mark, [OTHER_MARK[mark]], notable=False))
        if choices.decimal:
            kinds = {
                n: KIND_OF_MARK[mark] if kind == "number" else kind for n, kind in kinds.items()
            }
        columns = {
            name: read_column(name, cells[name], kinds[name], layout.rows, custom) for name in names
        }
        return Table(columns, layout.rows, tuple(self.decisions))


def _contents(path: str | PathLike[str]) -> bytes:
    try:
        check_size(size := Path(path).stat().st_size)
        with open(path, "rb") as file:
            return file.read(size or MOST_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _correct(grid: Grid, corrections: Mapping[str, object]) -> None:
    for cell, text in corrections.items():
        row, column = place_of(cell)
        if row >= len(grid.lines):
            raise InputError(f"There is no cell {cell}: the file ends at row {len(grid.lines):,}.")
        cells = grid.lines[row].split(BETWEEN)
        cells += [""] * (column + 1 - len(cells))
        cells[column] = "" if text is None else str(text).replace(BETWEEN, "")
        grid.lines[row] = BETWEEN.join(cells)


def _blanked(cells: Cells, words: list[str]) -> Cells:
    """Without the words that mean no value. -999 also stands for -999.0."""
    if not words:
        return cells
    mark, bare = cells.evident_mark or ".", Cells(word.strip() for word in words)
    equal = np.isin(cells.numbers(mark), bare.numbers(bare.evident_mark or mark))
    return Cells(
        "" if same or c.strip() in bare.all else c for c, same in zip(cells, equal, strict=True)
    )


def _custom(columns: list[Cells], delimiter: str | None) -> Custom:
    if delimiter is None:  # a workbook's numbers are not text
        return Custom()
    if votes := Counter(filter(None, (column.evident_mark for column in columns))):
        mark = votes.most_common(1)[0][0]
        return Custom(mark, is_sure=mark == "." or (len(votes) == 1 and delimiter == "semicolon"))
    for sign, mark in OTHER_MARK.items():
        if delimiter != "comma" and any(column.passes_a_thousand(sign) for column in columns):
            return Custom(mark, is_sure=False)
    if delimiter == "semicolon":
        return Custom("," if any("," in c.text for c in columns) else ".", is_sure=False)
    return Custom()
