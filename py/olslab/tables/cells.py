"""What cells and columns of text look like, before anything is known about their table."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import filterfalse, islice

import numpy as np

from olslab.tables.dates import is_date, read_time
from olslab.tables.limits import check_counts
from olslab.tables.lines import BETWEEN, SAMPLE, spread
from olslab.tables.numbers import TO_PLAIN, is_missing, is_number, proof_of, read_number, unit_of
from olslab.twofold import Floats

COLUMNS = 100  # of a wider table, only these first ones help to find it

BLANK, MISSING, WORD, NUMBER, DATE, TIME, NUMBERED = " ?a9dtn"
"""The sorts of cell. A numbered cell is like 2 kg, 3A or <0.1."""
VALUES = NUMBER + DATE + TIME + NUMBERED


@lru_cache(maxsize=20_000)
def sort_of(cell: str) -> str:
    if is_missing(cell := cell.strip()):
        return MISSING if cell else BLANK
    if is_number(cell) or re.match(r"=($|[\w(\[])", cell):  # a formula that has no value yet
        return NUMBER
    if not math.isnan(read_time(cell)):
        return TIME
    return DATE if is_date(cell) else NUMBERED if re.match(r"[-+−<>≤≥~]? ?[.,]?\d", cell) else WORD


@lru_cache(maxsize=500)
def shape_of(line: str) -> str:
    """The sort of each cell, a letter each."""
    cells = line.split(BETWEEN, COLUMNS)[:COLUMNS]
    return "".join(WORD if len(cell) > 80 else sort_of(cell) for cell in cells)


def count_values(shape: str) -> int:
    return sum(map(shape.count, VALUES))


class Cells:
    """A column of text. Questions about all of it are quickest asked of one long string."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.all, self._numbers = list(cells), dict[str, Floats]()

    def __iter__(self) -> Iterator[str]:
        return iter(self.all)

    @cached_property
    def text(self) -> str:
        return BETWEEN.join(self.all)

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are not missing, from all through the column."""
        present = list(filterfalse(is_missing, spread(self.all)))
        sparse = islice(filterfalse(is_missing, filter(None, self)), 4 * SAMPLE)
        return [cell[:200] for cell in (present if len(present) > SAMPLE // 2 else sparse)]

    @cached_property
    def sort(self) -> str:
        """The sort of at least half of the cells, if there is one. Numbers come first."""
        shape = "".join(map(sort_of, self.sample))
        return next((sort for sort in VALUES + WORD if 2 * shape.count(sort) >= len(shape)), BLANK)

    @cached_property
    def evident_mark(self) -> str | None:
        """The decimal mark that most cells prove, if any does. 1,5 proves one; 1,234 does not."""
        if "," not in self.text and proof_of(".").search(self.text):
            return "."
        found = [mark for mark in ".," if proof_of(mark).search(self.text)]
        if len(found) == 2:
            found.sort(key=lambda mark: -len(proof_of(mark).findall(self.text)))
        return found[0] if found else None

    @cached_property
    def unit(self) -> str:
        """What most cells end in, as 1 kg and 2 kg do. With fewer, they are names like 1A, 2B."""
        units = Counter(filter(None, map(unit_of, self.sample)))
        unit, agreeing = max(units.items(), key=lambda pair: pair[1], default=("", 0))
        bare = [*map(sort_of, self.sample)].count(NUMBER)
        return unit if agreeing > bare and agreeing + bare >= 0.75 * len(self.sample) else ""

    def passes_a_thousand(self, sign: str) -> bool:
        """As 850, 900, 1.200 does, where the sign can hardly be a decimal mark."""
        cells = (re.fullmatch(rf"[1-9]\d\d|\d\d?[{sign}]\d{{3}}", c.strip()) for c in self.sample)
        return {sign in cell for cell in self.sample} == {True, False} and all(cells)

    def each(self, read: Callable[[str], float]) -> Floats:
        return np.fromiter(map(lru_cache(1000)(read), self), float)

    def numbers(self, mark: str | None = None) -> Floats:
        """The value of each cell, with NaN for those that are missing or unreadable."""
        if (mark := mark or self.evident_mark or ".") not in self._numbers:
            self._numbers[mark] = self._read(mark)
        return self._numbers[mark]

    def _read(self, mark: str) -> Floats:
        plain = self
        if mark != "." or not self.text.isascii() or "_" in self.text:
            plain = Cells(self.text.translate(TO_PLAIN[mark]).split(BETWEEN))
        try:
            return np.fromiter(map(float, plain), float)
        except ValueError:
            return plain.each(read_number)


class _Bare(Cells):
    """Numbers that NumPy has read. A sample stands for their text, which is slow to cut up."""

    def __init__(self, values: Floats, mark: str, sample: list[str], cut: Callable[[], list[str]]):
        self._values, self._mark, self._cut = values, mark, cut
        self.sample, self.text = Cells(sample).sample, BETWEEN.join(sample)

    @cached_property
    def all(self) -> list[str]:  # type: ignore[override]
        return self._cut()

    def numbers(self, mark: str | None = None) -> Floats:
        return self._values if mark in (None, self._mark) else Cells(self).numbers(mark)


def columns_of(lines: list[str], names: list[str]) -> dict[int, Cells]:
    """By position, the columns that have a name or a cell. The lines are of one length."""
    width, sample = len(names), Cells(BETWEEN.join(spread(lines)).split(BETWEEN))
    check_counts(columns=max(sum(map(bool, row)) for row in (names, sample.all[:width])))
    every = cache(lambda: BETWEEN.join(lines).split(BETWEEN))

    def cut(i: int) -> list[str]:
        return every()[i::width]

    # NumPy takes any point for the decimal mark, and would pass over a blank line.
    mark, pointless = sample.evident_mark or ".", ("." not in line for line in lines)
    if (sample.evident_mark == "." or all(pointless)) and all(map(str.strip, lines)):
        with suppress(ValueError):  # raised at the first cell that is no bare number
            pointed = lines if mark == "." else (line.replace(",", ".") for line in lines)
            read = enumerate(np.loadtxt(pointed, delimiter=BETWEEN, comments=None, ndmin=2).T)
            return {i: _Bare(x, mark, sample.all[i::width], partial(cut, i)) for i, x in read}
    used = [i for i in range(width) if names[i].strip() or any(map(str.strip, cut(i)))]
    check_counts(columns=len(used))
    return {i: Cells(cut(i)) for i in used}
