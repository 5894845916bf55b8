"""Divides text into cells, with the separator under which the rows come out most alike."""

import csv
import re
from itertools import pairwise

import numpy as np

from olslab.tables.body import BLANKS, COMMENT, Body
from olslab.tables.cells import COLUMNS, DATE, NUMBER, TIME, count_values, shape_of, sort_of
from olslab.tables.limits import MOST_BYTES, check_counts
from olslab.tables.lines import BETWEEN, SAMPLE, filled, spread, width_of

# In order of preference: a comma may be a decimal mark, and a space part of a name.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "colons": "::", "comma": ","}
DELIMITERS |= {"gaps": "\t", "spaces": " ", "aligned": "  "}
SPACED = ("gaps", "spaces", "aligned")
LONGEST_SAMPLED = 100_000  # characters

# A cell that still holds a separator has probably been cut in the wrong places.
_FRAGMENT = re.compile(r"[\t;|]|,$|\d,\S|\S,[-\d]|[\d.]\s+[-+.]?\d.*\s[-+.]?\d|\d\s\s+\S")
# Fortran fills a column with asterisks for no value, which joins it to its neighbours.
_FILLER = re.compile(r"(?<=\d)\*{4}[* ]*")


def divide(text: str, delimiter: str | None) -> tuple[list[str], list[str]]:
    """The lines, and the separators that would give a table, best first."""
    text = re.sub(r"\r\n?", "\n", text) if "\r" in text else text
    check_counts(lines=text.count("\n") + 1)
    ranked = [delimiter] if delimiter else _ranked(spread([*filter(str.strip, text.split("\n"))]))
    usual = csv.field_size_limit(MOST_BYTES)
    try:
        return _split(text, ranked[0]), ranked
    finally:
        csv.field_size_limit(usual)


def _ranked(sample: list[str]) -> list[str]:
    # A line from the middle of a quoted cell would swallow those that were sampled after it.
    sample[SAMPLE:] = [line for line in sample[SAMPLE:] if line.count('"') % 2 == 0]
    text = "\n".join(line[:LONGEST_SAMPLED] for line in sample)
    present = (
        n for n, sign in DELIMITERS.items() if sign in text or (n in SPACED and "  " in text)
    )
    scores = {name: _score(_split(text, name), name) for name in present}
    return sorted(filter(scores.get, scores), key=lambda name: -scores[name]) or ["tab"]


def _score(lines: list[str], delimiter: str) -> float:
    """High for a large block of like rows, made of whole values, under a header that fits."""
    body = Body(["", *lines], delimiter in SPACED, None, range(0))
    mould, names = body.mould, body.names()
    if mould.width < 2 or (mould.spaced and mould.usually_filled < 2):  # one column
        return 0
    rows = sum(role not in COMMENT + BLANKS for role in body.roles)
    alike = sum(width_of(body.lines[k]) == mould.width for k in body.data_rows()) / max(rows - 1, 1)
    cells = [cell[:200] for line in mould.typical[-20:] for cell in filled(line)[:COLUMNS]]
    values = sum(sort_of(cell) in NUMBER + DATE + TIME for cell in cells)
    fragments = sum(sort_of(cell) != NUMBER and bool(_FRAGMENT.search(cell)) for cell in cells)
    whole = (values / 2 - fragments) / max(len(cells), 1)
    lacking = mould.width - len(names) if body.header else -1  # R's header lacks one name
    named = (sum(map(bool, names[1:])) + 1) / mould.width if lacking in (0, 1) else 0
    handicap = 0.15 if mould.spaced else 0  # all text has spaces
    return 2 + alike + whole + named / 4 + (lacking == 0) / 50 - handicap


def _split(text: str, delimiter: str) -> list[str]:
    sign = DELIMITERS[delimiter]
    if delimiter == "colons" or (delimiter not in SPACED and '"' not in text):
        return text.replace(sign, BETWEEN).split("\n")
    if delimiter == "aligned":
        return _aligned(_FILLER.sub(lambda run: " " * len(run[0]), text).split("\n"))
    lines = text.split("\n")
    if delimiter == "spaces":
        lines = [line.strip().replace("\t", " ") for line in lines]
    if delimiter == "gaps":
        # pandas and R indent the header, and leave the column of row names without a name.
        corner = lines[0].startswith("  ") and not "".join(lines[1:2]).startswith(" ")
        lines = [re.sub(r"\s{2,}", "\t", line.strip()) for line in lines]
        lines[0] = "\t" * corner + lines[0]

    def parsed(lines: list[str]) -> list[str]:
        ended = (f"{line}\n" for line in lines)
        return list(map(BETWEEN.join, csv.reader(ended, delimiter=sign, skipinitialspace=True)))

    *rows, beyond = parsed([*lines, ""])
    if beyond or any(_swallows_rows(row, sign) for row in rows if "\n" in row):
        # A quotation mark was left open. It stays in its cell, where it can be seen and mended.
        return [s.replace(sign, BETWEEN) if s.count('"') % 2 else parsed([s])[0] for s in lines]
    return rows


def _swallows_rows(row: str, sign: str) -> bool:
    """A cell may span lines, but not lines that are themselves rows of data."""
    shapes = (shape_of(part.replace(sign, BETWEEN)) for part in re.split("[\n\0]", row))
    return any(2 * count_values(s) >= len(s) >= max(width_of(row), 2) for s in shapes)


def _aligned(lines: list[str]) -> list[str]:
    """Cuts where the lines of the table all have a space. Titles and footers may cross the cuts."""
    sample = [line[:2000] for line in lines[:2000] if line.strip()[:2] not in ("", "# ")] or [" "]
    # For each line and each place in it, whether anything is written there.
    ink, n = np.array(sample)[:, None].view(np.uint32) > ord(" "), len(sample)

    def cuts_of(part: np.ndarray) -> list[int]:
        return np.flatnonzero(np.diff(part.any(axis=0) * 1, prepend=0) > 0)[1:].tolist()

    def cells_made(cuts: list[int]) -> int:
        """More cuts are better, but not at the price of lines whose words they cross."""
        crossed = (ink[:, cuts] & ink[:, [cut - 1 for cut in cuts]]).any(axis=1)
        return len(cuts) * int(np.sum(ink[:, min(cuts, default=0) :].any(axis=1) & ~crossed)) ** 4

    # Where the table starts and ends is not known yet, so several stretches of lines are tried.
    parts = (ink[a : n - b] for a in (0, 1, 2, 3, n // 4, n // 2) for b in (0, n // 4))
    cuts = max((cuts_of(part) for part in parts if len(part) > 1), key=cells_made, default=[])
    check_counts(cells=len(lines) * len(cuts))
    return [
        re.sub(r"\s{2,}", BETWEEN, line.strip())
        if any(len(line[cut - 1 : cut + 1].strip()) == 2 for cut in cuts)
        else BETWEEN.join(line[a:b].strip() for a, b in pairwise([0, *cuts, None]))
        for line in lines
    ]
