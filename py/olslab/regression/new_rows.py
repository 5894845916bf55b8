"""Values to predict at, which are read the way that the fitted column was."""

from dataclasses import replace
from typing import Any

import numpy as np

from olslab.errors import InputError
from olslab.tables.arrays import as_table, contents, named_columns
from olslab.tables.cells import Cells
from olslab.tables.columns import more_numbers, plain_spelling
from olslab.tables.dialect import DELIMITERS, divide
from olslab.tables.limits import check_size
from olslab.tables.lines import BETWEEN, is_inked
from olslab.tables.numbers import is_missing
from olslab.tables.table import Column, Table, distinct_names, tidy_name
from olslab.twofold import Floats
from olslab.wording import listing, shorten


def read_like(fitted: dict[str, Column], data: Any) -> dict[str, Column]:
    """Each fitted column, with the values that `data` has under its name."""
    raw = {} if isinstance(data, Table) else named_columns(data)
    table = as_table(data)
    columns = {}
    for name, known in fitted.items():
        column = table.column(name)
        given = contents(name, raw[name]) if name in raw else _as_written(table, column)
        read = _numbers if known.levels is None else _levels
        columns[name] = replace(known, values=read(known, given))
    return columns


def read_pasted(fitted: dict[str, Column], text: str) -> dict[str, Column]:
    """Like `read_like`, for a small table whose first line names its columns."""
    check_size(len(text))
    first = tidy_name(text.strip().partition("\n")[0])

    def known_names(rows: list[list[str]]) -> int:
        return sum(tidy_name(name) in fitted for name in rows[0]) if rows else 0

    ways = ["tab"] if first in fitted else DELIMITERS  # one column, perhaps with decimal commas
    splits = (
        [s.split(BETWEEN) for s in divide(text.strip("\n"), way)[0] if is_inked(s)] for way in ways
    )
    names, *rows = max(splits, key=known_names) or [[]]
    if not rows:
        raise InputError("Paste a line of column names, and under it the rows to predict.")
    for number, row in enumerate(rows, 2):
        if "".join(row[len(names) :]).strip():
            raise InputError(f"Line {number} has more values than there are names.")
    padded = zip(*(row + [""] * (len(names) - len(row)) for row in rows), strict=False)
    return read_like(fitted, dict(zip(distinct_names(names), padded, strict=False)))


def _as_written(table: Table, column: Column) -> Floats | Cells:
    if column.cells is not None:
        return column.cells
    if column.levels is not None:
        return Cells(level or "" for level in column.as_array())
    return table.numbers(column.name)


def _numbers(known: Column, given: Floats | Cells) -> Floats:
    if isinstance(given, Cells):
        values = known.read_more(given) if known.read_more else more_numbers(given)
        if odd := [
            c for c, v in zip(given, values, strict=True) if np.isnan(v) and not is_missing(c)
        ]:
            raise InputError(
                f"{shorten(odd[0].strip())!r} cannot be read as a value of {known.name}. "
                "Write it as the data does."
            )
        given = values
    if not np.isfinite(given).all():
        raise InputError(f"A prediction needs a finite value of {known.name} in every row.")
    return given


def _levels(known: Column, given: Floats | Cells) -> Floats:
    levels = known.levels or ()
    if known.read_more or not isinstance(given, Cells):  # numbers or dates, taken as categories
        given = Cells(f"{value:.15g}" for value in _numbers(known, given))
    exact = {level: i for i, level in enumerate(levels)}
    loose = {_meaning(level): i for level, i in exact.items()}
    codes = {cell: exact.get(cell, loose.get(_meaning(cell))) for cell in set(given)}
    if unseen := sorted(cell.strip() or "(blank)" for cell, code in codes.items() if code is None):
        raise InputError(
            f"The fit has not seen {known.name} = {listing(unseen)}. It knows {listing(levels)}."
        )
    return np.array([codes[cell] for cell in given], dtype=float)


def _meaning(level: str) -> str | float:
    """The same for 1, 1.0 and True."""
    plain = plain_spelling(" ".join(level.split()))
    try:
        return float({"true": "1", "false": "0"}.get(plain, plain))
    except ValueError:
        return plain
