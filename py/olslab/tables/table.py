"""Typed columns, and how they were read."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from olslab.errors import InputError
from olslab.tables.cells import Cells
from olslab.tables.decisions import Decision
from olslab.twofold import Floats
from olslab.wording import count, listing, shorten


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """One of "number", "date", "category" and "label" (it names rows, and is no feature)."""
    values: Floats
    """Numbers, days since `origin`, or positions in `levels`. NaN where there is no value."""
    levels: tuple[str, ...] | None = None
    origin: str | None = None
    unreadable: dict[int, str] = field(default_factory=dict)
    """The text, by position, of each cell that is neither a value nor marked as missing."""
    decisions: tuple[Decision, ...] = ()
    cells: Cells | None = None
    """The text, kept where it took a choice to read it."""
    read_more: Callable[[Cells], Floats] | None = None
    """Reads further cells with the same choices."""
    mark: str = "."

    @property
    def note(self) -> str | None:
        return " ".join(str(decision) for decision in self.decisions if decision.notable) or None

    def as_array(self) -> np.ndarray:
        if self.levels is None:
            return self.values
        codes = np.nan_to_num(self.values, nan=-1).astype(np.intp)
        return np.array([*self.levels, None], dtype=object)[codes]


@dataclass(frozen=True, eq=False, repr=False)
class Table(Mapping[str, np.ndarray]):
    """Columns by name. `table["x"]` is an array, so `pandas.DataFrame(dict(table))` works."""

    columns: dict[str, Column]
    rows: Sequence[int]
    """What each row is called in messages: its row in the file, as a spreadsheet counts."""
    placing: tuple[Decision, ...] = ()
    """How the table was found in its file."""

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """All that the reader decided: what it chose, what else it could be, and for which rows."""
        return (*self.placing, *(d for column in self.columns.values() for d in column.decisions))

    @property
    def notes(self) -> tuple[str, ...]:
        """What a user should know of how the table was found. Each column has its own `note`."""
        return tuple(str(decision) for decision in self.placing if decision.notable)

    @cached_property
    def reading(self) -> dict[str, Any]:
        """The choices that the reader made, under the names of the options that change them."""
        kinds = {d.column: d.chosen for d in self.decisions if d.topic == "kind"}
        return {d.option: d.chosen for d in self.placing} | {"kinds": kinds}

    def column(self, name: str) -> Column:
        if name not in self.columns:
            close = difflib.get_close_matches(str(name).lower(), [c.lower() for c in self], 1)
            guess = [f" Did you mean {c!r}?" for c in self if c.lower() in close]
            if not guess and self.reading.get("header"):
                guess = [
                    (
                        f" Those are in row {self.reading['header']}: set the header row if "
                        "that is wrong."
                    )
                ]
            raise InputError(
                f"There is no column {name!r}. "
                f"The columns are {listing(map(shorten, self), 30)}.{''.join(guess[:1])}"
            )
        return self.columns[name]

    def numbers(self, name: str, keep: np.ndarray | slice = slice(None)) -> Floats:
        """A column's values, or an error that names the rows where they cannot be used."""
        column = self.column(name)
        if column.unreadable:
            cells = (
                f"row {self.rows[i]} ({shorten(text)!r})" for i, text in column.unreadable.items()
            )
            kind = "date" if column.kind == "date" else "number"
            advice = "Correct the file, or have unreadable cells count as missing."
            if any(text.startswith("=") for text in column.unreadable.values()):
                advice = "A formula has no value until a spreadsheet program has saved the file."
            raise InputError(f"{name} is not a {kind} in {listing(cells, 5)}. {advice}")
        values = column.values[keep]
        if np.isinf(values).any():
            rows = np.asarray(self.rows)[keep][np.isinf(values)]
            raise InputError(
                f"{name} is infinite in {listing((f'row {row}' for row in rows), 5)}. "
                "No line passes near an infinite value: correct it or leave it blank."
            )
        return values

    def __getitem__(self, name: str) -> np.ndarray:
        if self.columns[name].unreadable:
            self.numbers(name)
        return self.columns[name].as_array().copy()

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __repr__(self) -> str:
        kinds = (f"{column.name} ({column.kind})" for column in self.columns.values())
        return f"Table of {count(len(self.rows), 'row')}: {listing(kinds, 30)}"


def tidy_name(name: object) -> str:
    return " ".join(str(name).split())


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names with blanks filled in and repeats numbered.

    >>> distinct_names(["", "x", "x", " body\\nmass "])
    ['column 1', 'x', 'x (2)', 'body mass']
    """
    wanted = [tidy_name(name) or f"column {i}" for i, name in enumerate(names, 1)]
    taken, used, result = set(wanted), dict.fromkeys(wanted, 0), []
    for name in wanted:
        used[name] += 1
        while used[name] > 1 and f"{name} ({used[name]})" in taken:
            used[name] += 1
        result.append(name if used[name] == 1 else f"{name} ({used[name]})")
    return result
