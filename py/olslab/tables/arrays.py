"""Makes a table from data that is already in Python: a dict of columns, or a DataFrame."""

from datetime import timedelta
from typing import Any

import numpy as np

from olslab.errors import InputError
from olslab.tables.cells import Cells
from olslab.tables.columns import Custom, guess_kind, names_an_index, read_column
from olslab.tables.decisions import Decision
from olslab.tables.table import Column, Table, distinct_names
from olslab.twofold import Floats
from olslab.wording import listing


def as_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    raw = enumerate(named_columns(data).items())
    columns = {name: _column(name, values, first=i == 0) for i, (name, values) in raw}
    lengths = {name: len(column.values) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        sizes = listing(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"The columns differ in length: {sizes}.")
    return Table(columns, range(1, max(lengths.values(), default=0) + 1))


def named_columns(data: Any) -> dict[str, Any]:
    if not hasattr(data, "items"):
        raise InputError(
            "The data must be a table from read_table, a dict of columns or a DataFrame, "
            f"not {type(data).__name__}."
        )
    pairs = list(data.items())
    names = distinct_names(str(name) for name, _ in pairs)
    return {name: values for name, (_, values) in zip(names, pairs, strict=True)}


def contents(name: str, values: Any) -> Floats | Cells:
    """Numbers as they are, durations in hours, and anything else as text."""
    array = np.ma.filled(values.astype(object), None) if np.ma.isMA(values) else np.asarray(values)
    if array.ndim == 0:
        raise InputError(f"{name} must be one column of values. Put a lone value in brackets.")
    if array.ndim != 1:
        raise InputError(f"{name} must be one column of values, but its shape is {array.shape}.")
    if _is_declared(values):
        codes = np.asarray(getattr(values, "cat", values).codes)
        levels = [*map(str, values.dtype.categories), ""]
        return Cells(levels[code] for code in codes)
    if array.dtype.kind in "biuf":
        return array.astype(float)
    if _are_durations(array):
        return np.asarray(array.astype("timedelta64[us]") / np.timedelta64(1, "h"), dtype=float)
    if array.dtype.kind == "M":
        array = array.astype("datetime64[ms]")
    return Cells("" if value is None else str(value) for value in array)


def _are_durations(array: np.ndarray) -> bool:
    return array.dtype.kind == "m" or (
        array.dtype == object and all(isinstance(value, timedelta) for value in array)
    )


def _is_declared(values: Any) -> bool:
    return str(getattr(values, "dtype", "")) == "category"


def _column(name: str, values: Any, first: bool) -> Column:
    found = contents(name, values)
    if not isinstance(found, Cells):
        counts = names_an_index(name, first) and (found == found.round()).all()
        kind = "label" if counts and len(np.unique(found)) == len(found) else "number"
        lasts = _are_durations(np.asarray(values))
        return Column(name, kind, found, decisions=(Decision("hours", column=name),) * lasts)
    kind = "category-all" if _is_declared(values) else guess_kind(name, found, first)
    return read_column(name, found, kind, range(1, len(found.all) + 1), Custom())
