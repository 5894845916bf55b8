"""Dates, times and school years, as numbers that a line can be fitted to."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import numpy as np

from olslab.twofold import Floats

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = "|".join(_MONTHS)
_PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d\d|\d{4})",
    "m": r"(?P<month>0?[1-9]|1[0-2])",
    "b": rf"(?P<month>{MONTH})[a-z]*\.?",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "q": r"(?P<quarter>[1-4])",
}
_CLOCK = r"(?:[T ,]+(?P<time>[0-2]?\d:[\d:.]+ ?(?:[ap]m)?) ?(?:Z|UTC|(?P<zone>[-+]\d\d:?\d\d))?)?"
_EITHER_WAY, *_ONE_WAY, _COMPACT, _EXCEL_MONTH = _FORMS = [
    "(?i)" + re.sub("%(.)", lambda letter: _PARTS[letter[1]], form) + _CLOCK
    for form in (
        r"(?P<day>\d\d?)([-/.])(?P<month>\d\d?)\2%y",
        r"%Y([-/.])(?P<month>\d\d?)\2%d",
        r"%Y(?:-(?=\d\d)|[-: ]?M|/|年)%m(?:月(?:%d日)?)?",
        r"(?:[a-z]{3,9}, )?%d[-. ]+%b[-, ]+%y",
        r"(?:[a-z]{3,9}, )?%b[- ](?:%d,? )?%Y",
        r"%Y[- ]%b(?:[- ]%d)?",
        r"%m/(?=19|20)%Y",
        r"%Y[-: ]?Q%q",
        r"Q%q[- /]?%Y",
        r"(?=19|20)%Y(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])?",
        r"%b-(?P<year>\d\d)",
    )
]
_TIME = r"(?ai)(?:(\d{1,5}) days?,? )?(\d{1,5}(?::[0-5]\d){1,2}(?:[.,]\d+)?)(?: ?([ap])\.?m\.?)?"
_EPOCH = date(1970, 1, 1)


def is_date(cell: str) -> bool:
    dated = re.search(r"\d\d", cell)  # spares most words the search
    return bool(dated) and any(re.fullmatch(form, cell) for form in (*_ONE_WAY, _EITHER_WAY))


def are_dates_in_disguise(name: str, cells: Sequence[str]) -> bool:
    """Jan-23 is a month only if months change most often, and 202401 only under a telling name."""
    excel, compact = (_matches(form, cells) for form in (_EXCEL_MONTH, _COMPACT))
    months, years = (sum(a[k] != b[k] for a, b in pairwise(excel)) for k in ("month", "year"))
    days = len({m[0] for m in compact if m["day"]}) > 2 and len(compact) > 0.9 * len(cells)
    named = bool(re.search(r"date|datum|month|period|yyyy", name.lower()))
    return 2 * (len(excel) * (months > years) + len(compact) * (days or named)) > len(cells)


def _matches(form: str, cells: Sequence[str]) -> list[re.Match[str]]:
    return list(filter(None, map(re.compile(form).fullmatch, map(str.strip, cells))))


def order_of(cells: Sequence[str]) -> tuple[str | None, str | None]:
    """Whether the day comes first ("dmy") or the month ("mdy"), and a cell that leaves it open."""
    matches = _matches(_EITHER_WAY, list(dict.fromkeys(cells)))
    day_first, month_first = (sum(int(m[k]) > 12 for m in matches) for k in ("day", "month"))
    if day_first or month_first:
        return "dmy" if day_first >= month_first else "mdy", None

    def unlikeliness(order: str) -> tuple[bool, float]:
        """Monthly figures are commoner than a log of early January, and records rarely jump."""
        monthly = all(int(m["day" if order == "dmy" else "month"]) == 1 for m in matches)
        return not monthly, float(np.nansum(np.diff(read_dates(cells, order)) ** 2))

    doubtful = next((m[0] for m in matches if int(m["day"]) != int(m["month"])), None)
    return doubtful and min(("dmy", "mdy"), key=unlikeliness), doubtful


def read_dates(cells: Sequence[str], order: str, last_year: int = 2049) -> Floats:
    """Days since 1970, or NaN. Years of two digits end by `last_year`, and keep together."""
    known = {cell: _days(cell.strip(), order, last_year) for cell in set(cells)}
    days = np.array([known[cell] for cell in cells])
    if last_year == 2049 and np.fmax.reduce(days) - np.fmin.reduce(days) > 50 * 365:
        return min(days, read_dates(cells, order, 1999), key=np.nanstd)
    return days


def date_of(days: float) -> date:
    return _EPOCH + timedelta(days=days // 1)


def date_words(cell: str, order: str) -> str:
    [days] = read_dates([cell], order)
    return "no date" if np.isnan(days) else f"{date_of(days):%d %B %Y}".lstrip("0")


def _days(cell: str, order: str, last_year: int) -> float:
    if cell[4:8:3] == "--":
        with suppress(ValueError):  # the commonest form, quickly
            moment = datetime.fromisoformat(cell)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400
    with suppress(ValueError):  # such as 30 February
        for match in filter(None, (re.fullmatch(form, cell) for form in _FORMS)):
            parts = match.groupdict("")
            year, day = int(parts["year"]), int(parts.get("day") or 1)
            year = year if year > 99 else last_year - (last_year - year) % 100
            name = parts.get("month") or str(3 * int(parts["quarter"]) - 2)
            month = int(name) if name.isdecimal() else _MONTHS.index(name.lower()) + 1
            if match.re.pattern == _EITHER_WAY and order == "mdy":
                day, month = month, day
            zone = int(parts["zone"].replace(":", "") or 0)  # -330 is three and a half hours behind
            clock = read_time(parts["time"] or "0:00") - int(zone / 100) - math.fmod(zone, 100) / 60
            return (date(year, month, day) - _EPOCH).days + clock / 24
    return math.nan


def read_time(cell: str) -> float:
    """The hours of a clock time or a duration, such as 9:30 pm or 1:02:10, or NaN."""
    if ":" not in cell or not (match := re.fullmatch(_TIME, cell.strip())):
        return math.nan
    days, parts, half = match.groups()
    hours = sum(float(part) / 60**k for k, part in enumerate(parts.replace(",", ".").split(":")))
    if half:
        return hours % 12 + 12 * (half in "pP") if hours < 13 else math.nan
    return hours + 24 * int(days or 0)


def read_span(cell: str) -> float:
    """2009 for the school year 2009-10, and NaN for a cell that is no such span."""
    span = re.fullmatch(r"(\d{4})[-–/](?:\d\d)?(\d\d)", cell.strip())
    return int(span[1]) if span and (int(span[1]) + 1) % 100 == int(span[2]) else math.nan
