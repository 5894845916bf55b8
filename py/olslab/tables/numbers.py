"""Numbers as people write them: decimal commas, thousands separators, currency and percent."""

import math
import re

_MISSING = re.compile(r"|n[/.]?a\.?|nan|null|#n/a|<na>|nat|[?–—:…]|-+|\.+|\*+", re.IGNORECASE)
_SIGN = r"(?:[A-Z]{0,2}[$£€¥₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|zł|Kč)"
_GROUPED = r"[1-9]\d{0,2}(?:(?P<by>[, '’])\d{3}(?:(?P=by)\d{3})*|(?:,\d\d)+,\d{3})"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:{_SIGN} ?)?(?P<inner>[-+(])?"
    rf"(?P<digits>(?:{_GROUPED}|\d+)(?:\.\d*)?|\.\d+)"
    r"(?:(?:[eE]|[dD](?=[-+])| ?[×x*·] ?10\^)(?P<power>[-+]?\d+))?"
    # Accounts write 12.50- for a debt, but 3- is a school grade.
    rf" ?(?:%|{_SIGN})?(?P<close>\)|(?<=\.\d)-|(?<=\.\d\d)-)?"
)
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u202d\u2060\ufeff"  # as copied from web pages
# Python reads 1_000 as a number and nobody else does, so the underscore is spoiled.
_PLAIN = str.maketrans("−–－．\xa0\u202f\u2009_", "---.   !", _INVISIBLE)
TO_PLAIN = {".": _PLAIN, ",": _PLAIN | str.maketrans(",.", ".,")}
OTHER_MARK = {".": ",", ",": "."}


def is_missing(cell: str) -> bool:
    return len(cell := cell.strip()) < 9 and bool(_MISSING.fullmatch(cell))


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return any(not math.isnan(read_number(cell.translate(t))) for t in TO_PLAIN.values())


def read_number(cell: str) -> float:
    """The value of a cell that has been through `TO_PLAIN`, or NaN."""
    try:
        return float(cell.replace("∞", "inf"))
    except ValueError:
        match = _NUMBER.fullmatch(cell.strip().removeprefix("'"))  # Excel's "keep as text"
    signs = match and "".join(filter(None, match.group("open", "sign", "inner", "close")))
    if not match or signs not in ("", "+", "-", "()"):
        return math.nan
    value = float(re.sub(r"[, '’]", "", match["digits"]) + f"e{match['power'] or 0}")
    return -value if signs in ("-", "()") else value


def unit_of(cell: str) -> str | None:
    match = re.fullmatch(r"([-+−]?[\d.,]+) ?((?:°|[^\W\d])[^\s\d]{0,9})", cell.strip())
    return match[2] if match and is_number(match[1]) and not is_number(cell) else None


def proof_of(mark: str) -> re.Pattern[str]:
    """Matches where `mark` can only be the decimal mark: 1.5, 0.125, 1,234.567 or 1,000,000."""
    m, o = re.escape(mark), re.escape(OTHER_MARK[mark])
    return re.compile(
        rf"{m}(?:\d{{1,2}}(?![\d{m}{o}])|\d{{4}}|\d+[eE]|(?<=\d{{4}}{m})\d|(?<!\d{m})\d"
        rf"|(?<=\b0{m})\d|(?<=[{o} \xa0\u202f'’]\d{{3}}{m})\d)|{o}\d{{2,3}}{o}\d{{3}}"
    )
