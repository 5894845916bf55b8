"""Decides what each column of text holds, and converts it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from olslab.errors import InputError
from olslab.tables import dates
from olslab.tables.cells import DATE, NUMBER, TIME, Cells
from olslab.tables.decisions import Decision
from olslab.tables.limits import LONGEST_LEVEL
from olslab.tables.numbers import OTHER_MARK, is_missing, unit_of
from olslab.tables.table import Column
from olslab.twofold import Floats
from olslab.wording import listing

KINDS = {
    "number": "number",
    "number-skip": "number, unreadable cells missing",
    "number-marked": "number, marks such as * ignored",
    "number-point": "number like 1,234.5",
    "number-comma": "number like 1.234,5",
    "number-codes": "number, −999 and the like missing",
    "number-hours": "time, 1:30 is hours and minutes",
    "number-minutes": "time, 1:30 is minutes and seconds",
    "category": "category",
    "category-exact": "category, exactly as spelt",
    "category-all": "category, with NA as a level",
    "date": "date",
    "date-dmy": "date, day first",
    "date-mdy": "date, month first",
    "date-skip": "date, unreadable cells missing",
    "label": "row label",
}
FEW_ROWS = 200
KIND_OF_MARK = {".": "number-point", ",": "number-comma"}
_INDEX_NAME = re.compile(r"|unnamed: 0|index|id|rownames|#|obs|\.\.\.1", re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:(^|[^a-z])id$|^id[^a-z])|[a-z]I[Dd]$")
_FOOTNOTE = re.compile(r"(?<=\d)\s*(?:[*#†‡]+|[(\[]\w{1,3}[)\]]|[a-jl-zEPR]{1,2})\s*$")
_MARKS = re.compile(r"[*#†‡](?<=\d.)[*#†‡]* *(?=\0|$)")  # unlike a letter, never a unit or a typo
_MULTIPLIER = re.compile(r"[kKmMbBT]|[mb]n|[mM](?:io|rd|ill?)\.?|万|亿")
_NO_VALUE_CODES = (-99, -999, -9999, -99999, -99.9, -99.99, -999.9, 999, 9999, 99999, 999999)


Say = Callable[..., None]


class Custom(NamedTuple):
    """How a file writes its numbers, for a column that does not show it."""

    mark: str = "."
    is_sure: bool = True
    is_workbook: bool = False


def guess_kind(name: str, cells: Cells, first: bool) -> str:
    """By majority, so that a typo does not turn numbers into categories."""
    present, indexed = cells.sample, names_an_index(name, first)
    if _are_spans(cells):
        return "number"
    if indexed and present and all(cell.strip().isdecimal() for cell in present):
        return "label" if len(set(cells)) == len(cells.all) else "number"
    if cells.sort == DATE or dates.are_dates_in_disguise(name, present):
        return "date"
    if _are_codes(present):
        return "label"
    if cells.sort in (NUMBER, TIME) or cells.unit:
        return "number"
    levels = set(cells)
    too_many = len(levels) > max(2 - 2 * indexed, 0.8 * len(cells.all))  # they would fit anything
    return "label" if too_many or max(map(len, levels)) > LONGEST_LEVEL else "category"


def names_an_index(name: str, first: bool) -> bool:
    return bool(_ID_NAME.search(name) or (first and _INDEX_NAME.fullmatch(name.strip())))


def _are_codes(cells: list[str]) -> bool:
    """Postcodes and serial numbers are long, and keep their leading zeros. Quantities do not."""
    is_long = re.compile(r"\s*\d{5}[-\d]*\s*").fullmatch
    return all(map(is_long, cells)) and any(cell.strip()[0] == "0" for cell in cells)


def _are_spans(cells: Cells) -> bool:
    years = [year for year in map(dates.read_span, cells.sample) if not math.isnan(year)]
    return len(set(years)) > 1 and len(years) > 0.75 * len(cells.sample)


def read_column(name: str, cells: Cells, kind: str, rows: Sequence[int], custom: Custom) -> Column:
    if kind not in KINDS:
        raise InputError(f"Unknown kind {kind!r} for {name}. The kinds are {listing(KINDS)}.")
    found = [Decision("kind", kind, sorted(KINDS.keys() - {kind}), column=name, notable=False)]

    def say(topic: str, value: Any = None, at: Sequence[int] = (), **fields: Any) -> None:
        """Records a decision about the cells `at` these positions. The first is its example."""
        fields = {"chosen": kind, "example": cells.all[at[0]] if len(at) else ""} | fields
        numbers = [rows[k] for k in at]
        found.append(Decision(topic, rows=numbers, column=name, value=value, **fields))

    if kind.startswith("date"):
        column = _dates(name, cells, kind, say)
    elif kind == "label" and all(cell.strip().isdecimal() for cell in cells):
        column = Column(name, kind, cells.numbers("."))
    elif not kind.startswith("number"):
        column = _categories(name, cells, kind, say)
    elif cells.sort == TIME:
        column = _read_by(_time_reader(cells, kind, say), name, cells)
    elif _are_spans(cells):
        say("years", others=["date"])
        column = _read_by(dates.read_span, name, cells)
    else:
        column = _numbers(name, cells, kind, custom, say)
    gaps = np.isnan(column.values) & (column.levels is None and "-skip" not in kind)
    odd = {k: cells.all[k].strip() for k in np.flatnonzero(gaps).tolist() if cells.all[k]}
    odd = {k: cell for k, cell in odd.items() if not is_missing(cell)}
    if column.kind == "number":
        _find_codes(column.values, kind, say)
    kept = Cells(cells) if found[1:] or len(rows) <= FEW_ROWS else None
    return replace(column, unreadable=odd, decisions=tuple(found), cells=kept)


def _numbers(name: str, cells: Cells, kind: str, custom: Custom, say: Say) -> Column:
    unit, cells = _bare_numbers(cells, kind, say)
    chosen = next((sign for sign, its_kind in KIND_OF_MARK.items() if its_kind == kind), None)
    mark = chosen or cells.evident_mark or custom.mark
    values, text = cells.numbers(mark).copy(), cells.text
    if not chosen:
        _doubt_thousands(cells, values, mark, custom, say)
    if "%" in text:
        signed = np.array(["%" in cell for cell in cells])
        for topic, which in ("percent", signed), ("no percent", ~signed):
            for k in np.flatnonzero(which & ~np.isnan(values))[:1]:
                say(topic, values[k], [k])
    if len(currencies := [sign for sign in "$£€¥₹" if sign in text]) > 1:
        say("currencies", listing(currencies))
    # A spreadsheet holds 15% as 0.15. Beside plain numbers in a text file it could be either.
    percent = 1 if "%" in text else 100 if custom.is_workbook else math.nan
    more = partial(more_numbers, mark=mark, unit=unit, percent=percent)
    return Column(name, "number", values, read_more=more, mark=mark)


def _bare_numbers(cells: Cells, kind: str, say: Say) -> tuple[str, Cells]:
    """The unit that most cells share, and the cells without it or their footnote marks."""
    if kind == "number-marked":
        cells = Cells(map(without_footnote, cells))
    elif kind != "number-skip" and _MARKS.search(cells.text):
        marked = [k for k, cell in enumerate(cells) if _MARKS.search(cell)]
        say("marks", None, marked, others=["number-skip"])
        cells = Cells(_MARKS.sub("", cell) for cell in cells)
    if not (unit := cells.unit):
        return unit, cells
    say("unit", unit, others=["category"])
    if _MULTIPLIER.fullmatch(unit):  # beside 1.2M, a bare 950000 is on another scale: report it
        cells = Cells(cell if unit in cell else "" for cell in cells)
    return unit, Cells(cell.strip().removesuffix(unit) for cell in cells)


def _doubt_thousands(cells: Cells, values: Floats, mark: str, custom: Custom, say: Say) -> None:
    """1,234 may be a thousand or about one, unless its sign is known to be the decimal mark."""
    other = OTHER_MARK[mark]
    signs = other if cells.evident_mark or custom.is_sure else ".,"
    proof = rf"[{other}]\d{{3}}[.,]\d"  # as 1,200.5 and 1,000,000 prove that it marks thousands
    if not any(sign in cells.text for sign in signs) or re.search(proof, cells.text):
        return
    doubtful = re.compile(rf"\s*-?[1-9]\d{{0,2}}[{signs}]\d{{3}}\s*").fullmatch
    at = np.flatnonzero([bool(doubtful(cell)) for cell in cells])
    if cells.evident_mark:  # 6,125 among 2.15 and 7.8 is a slip, and is left unreadable
        largest = np.nanmax(np.abs(np.delete(values, at)), initial=0)
        values[at[np.abs(values[at]) > 50 * largest]] = np.nan
    if len(at := at[~np.isnan(values[at])]):
        say("mark", values[at[0]], at, chosen=KIND_OF_MARK[mark], others=[KIND_OF_MARK[other]])


def without_footnote(cell: str) -> str:
    return _FOOTNOTE.sub("", cell)


def more_numbers(
    cells: Cells, mark: str = ".", unit: str = "", percent: float = math.nan
) -> Floats:
    """New values for a column. One with a percent sign is divided by `percent`."""
    bare = Cells(cell.strip().removesuffix(unit) for cell in cells)
    return bare.numbers(bare.evident_mark or mark) / [percent if "%" in c else 1 for c in cells]


def _find_codes(values: Floats, kind: str, say: Say) -> None:
    """Instruments and surveys write −999 for no value. Far from all the rest, it is pointed out."""
    coded = np.abs(values) >= 99  # so that most columns are spared a search
    coded[coded] = np.isin(values[coded], _NO_VALUE_CODES)
    if coded.any() and (rest := values[~coded & np.isfinite(values)]).size:
        far = np.abs(values - np.median(rest)) > 3 * np.ptp(rest)
        if kind == "number-codes":
            values[coded & (far | (values < rest.min()))] = np.nan
        elif rest.size > 2:
            coded &= far | ((values < 0) & (rest.min() >= 0))
            for code in sorted(set(values[coded].tolist())):
                say("code", code, np.flatnonzero(values == code), chosen=(), others=[[f"{code:g}"]])


def _read_by(read: Callable[[str], float], name: str, cells: Cells) -> Column:
    def more(cells: Cells) -> Floats:
        """A time or a span may also be given as the number that it stands for."""
        return np.where(np.isnan(values := cells.each(read)), cells.numbers(), values)

    return Column(name, "number", cells.each(read), read_more=more)


def _time_reader(cells: Cells, kind: str, say: Say) -> Callable[[str], float]:
    def has_two_parts(cell: str) -> bool:
        """As 1:30 does, which may be hours and minutes, or minutes and seconds."""
        return cell.count(":") == 1 and "m" not in cell.lower()

    hours, two = cells.each(dates.read_time), cells.each(has_two_parts) > 0
    short, long = (np.flatnonzero(which & ~np.isnan(hours)) for which in (two, ~two))
    both = ["number-hours", "number-minutes"]
    if kind in both or not len(short):
        say("hours")
    elif not len(long):
        say("colon")
        return lambda cell: dates.read_time(cell) if has_two_parts(cell) else math.nan
    else:  # race times mix 59:30 with 1:02:10, and a log may mix 9:30 with 10:15:20
        minutes = np.median(hours[short]) > np.median(hours[long]) * 60**0.5
        kind, other = both[::-1] if minutes else both
        meaning = "minutes and seconds" if minutes else "hours and minutes"
        say("two parts", meaning, short, chosen=kind, others=[other])
    in_an_hour = 60 if kind == "number-minutes" else 1
    return lambda cell: dates.read_time(cell) / (in_an_hour if has_two_parts(cell) else 1)


def _dates(name: str, cells: Cells, kind: str, say: Say) -> Column:
    order, doubtful = (kind[5:], None) if kind[5:] in ("dmy", "mdy") else dates.order_of(cells.all)
    days = dates.read_dates(cells.all, order or "dmy")
    origin, end = (np.nan_to_num(f.reduce(days)) // 1 for f in (np.fmin, np.fmax))
    first, last = dates.date_of(origin), dates.date_of(end)
    say("days", f"{first}, up to {last}")
    if order and doubtful:
        chosen, other = ("date-dmy", "date-mdy")[:: 1 if order == "dmy" else -1]
        words = dates.date_words(doubtful, order)
        say("date order", words, example=doubtful, chosen=chosen, others=[other])

    def more(cells: Cells) -> Floats:
        whole = [f"{c.strip()}-01" if re.fullmatch(r"\s*\d{4}\s*", c) else c for c in cells]
        own, doubtful = dates.order_of(whole)
        if doubtful and not order:
            either = " or ".join(dates.date_words(doubtful, way) for way in ("dmy", "mdy"))
            raise InputError(f"{doubtful!r} could be {either}. Write it in one of those ways.")
        return dates.read_dates(whole, order or own or "dmy", last.year + 49) - origin

    return Column(name, "date", days - origin, origin=str(first), read_more=more)


def _categories(name: str, cells: Cells, kind: str, say: Say) -> Column:
    level_of = {cell: " ".join(cell.split()) for cell, _ in Counter(cells).most_common()}
    signs = "*-–" if "+" in level_of.values() else "*"  # stars are a rating, and so is - beside +
    gaps = {c for c, level in level_of.items() if is_missing(level) and level[:1] not in signs}
    gaps = set() if kind == "category-all" else gaps
    level_of = {cell: level for cell, level in level_of.items() if level and cell not in gaps}
    if kind == "category":  # male among Male takes the commoner spelling, which comes first
        usual = {plain_spelling(level): level for level in reversed(level_of.values())}
        if len(usual) > 1 and not all(re.fullmatch(r"(([a-z])[/ ]?\2)+", gene) for gene in usual):
            odd = [c for c, level in level_of.items() if usual[plain_spelling(level)] != level]
            level_of |= {cell: usual[plain_spelling(level_of[cell])] for cell in odd}
            for cell in odd[:3]:
                say("spelling", repr(level_of[cell]), example=cell, others=["category-exact"])
    levels = sorted(sorted({*level_of.values()}), key=str.casefold)
    if all(re.fullmatch(r"-?\d+(\.\d+)?", level) for level in levels):
        levels.sort(key=float)
    elif kind == "category" and len(levels) > 2 and all(map(unit_of, levels)):
        say("units", others=["number"])
    if gaps and kind != "label":
        alike = all(len(level) <= 3 for level in levels)  # NA beside EU and AS may be a region
        where = [k for k, cell in enumerate(cells) if cell in gaps]
        say("missing level", None, where, others=["category-all"], notable=alike)
    position: dict[str | None, int] = {level: i for i, level in enumerate(levels)}
    values = np.array([*map(position.get, map(level_of.get, cells))], float)  # None becomes NaN
    return Column(name, kind.partition("-")[0], values, tuple(levels))


def plain_spelling(level: str) -> str:
    return normalize("NFKC", level).casefold().removesuffix(".")
