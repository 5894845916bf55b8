"""Data that is not laid out as a table: lists, series across the page, whole lines in one cell."""

import re

from olslab.tables.cells import VALUES, WORD, sort_of
from olslab.tables.dates import MONTH
from olslab.tables.lines import BETWEEN, SAMPLE, filled, is_inked

MOST_ACROSS = 6

_POINTS = r"\s*(\([-−\d. ]+[,;][-−\d., ]+\)[\s,;]*+){2,}+"
_LIST = r"(\w[^\n,;:=\t]*)[:=] *(?:(?:np\.)?array\(|c(?=\())?[\[(]?([-−\d][-−\d.,; e]*)[\])]*"


def as_lines(text: str) -> str:
    """Points such as (1, 2), (3, 4), or lists such as x = [1, 3], with a line for each."""
    if re.fullmatch(_POINTS, text):
        return "\n".join(re.findall(r"\((.*?)\)", text))
    if re.fullmatch(rf"\s*(?:{_LIST}\s*+){{2,}}+", text):
        lists = re.findall(_LIST, text)
        return "\n".join(f"{name}\t{_tabbed(items.strip(' ,;'))}" for name, items in lists)
    return text


def _tabbed(items: str) -> str:
    return re.sub(";" if ";" in items else ",? +" if " " in items else ",", "\t", items)


def runs_across(lines: list[str]) -> bool:
    """Whether the table is a few long rows, each a name and then its numbers or months."""

    def is_series(name: str, *cells: str) -> bool:
        entries = sum(sort_of(c) in VALUES or bool(re.match(MONTH, c.lower())) for c in cells)
        return sort_of(name) == WORD and 4 * entries >= 3 * len(cells)

    table = [cells for line in lines[:100] if is_inked(line) and len(cells := filled(line)) > 1]
    is_low = 1 < len(table) <= MOST_ACROSS and max(map(len, table)) > len(table) + 1
    return is_low and all(is_series(*row) for row in table)


def bundled_text(lines: list[str]) -> str | None:
    """A spreadsheet that opens CSV with the wrong separator puts each line in one cell."""
    if any(BETWEEN in line.rstrip(BETWEEN) for line in lines):
        return None
    first = filled(BETWEEN.join(lines[:SAMPLE]))
    divided = 2 * sum(bool(re.search(r"[\t;|,]", line)) for line in first) > max(len(first), 2)
    named = divided and re.search(r"[\t;|]|\D,|,\D", first[0])  # and not just a decimal comma
    return "\n".join(lines).replace(BETWEEN, "") if named else None
