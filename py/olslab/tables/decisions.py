"""What the reader decided, as data. Its sentences are all made here, last."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from olslab.wording import listing, shorten

# For each topic, the option of `read_table` that overrides it, and what to say.
TOPICS = {
    "member": ("member", "Of the files in the archive, {chosen} was read, and not {others}."),
    "sheet": ("sheet", "The sheet {chosen} was read, and not {others}."),
    "encoding": (
        "encoding",
        "The file is not UTF-8. Its encoding was taken to be {value}.",
    ),
    "delimiter": ("delimiter", "The columns are divided by: {chosen}."),
    "decimal": ("decimal", "The decimal mark is {chosen!r}, unless a column shows another."),
    "turned": ("turned", "The table runs across the page, so its columns were read as rows."),
    "table": ("rows", "The file holds more than one table. Only {span} were read."),
    "rows": ("rows", "The data is in {span}."),
    "joined": ("rows", "The header comes again in {rows}. The parts were read as one table."),
    "beside": ("columns", "Not read as data: cells beside the table ({example})."),
    "unnamed": (
        "columns",
        "The rows run on past the last of {value} names. Check that they line up.",
    ),
    "header": ("header", "The names are in row {chosen}."),
    "odd header": (
        "header",
        "Row {chosen} was taken for names, though it could be something else.",
    ),
    "no header": ("header", "No row of names was found, so the columns are numbered."),
    "row names": ("header", "The header is one name short, so the first column holds row names."),
    "skipped": ("keep", "Not read as data: {rows} ({example})."),
    "summary": ("keep", "Not read as data, since the numbers sum up others: {rows} ({example})."),
    "like a summary": ("skip", "Read as data, but perhaps a summary: {rows} ({example})."),
    "odd start": ("skip", "Read as data, but far from all the rest: {rows} ({example})."),
    "short": ("skip", "The last cells of {rows} are absent, and count as missing."),
    "long": ("skip", "Words beyond the last column were left out of {rows} ({example})."),
    "kind": ("kinds", "{column} was read as: {chosen}."),
    "mark": ("kinds", "{column}: {example} could be read two ways. It was read as {value}."),
    "date order": ("kinds", "{column}: {example} could be read two ways. It was read as {value}."),
    "days": ("kinds", "{column} counts days since {value}."),
    "years": ("kinds", "{column} is the year in which each span starts."),
    "hours": ("kinds", "{column} is in hours."),
    "colon": ("kinds", "{column} is in the unit before the colon: 1:30 was read as 1.5."),
    "two parts": ("kinds", "{column} is in hours. {example} was read as {value}."),
    "unit": ("kinds", "{column} is in {value}."),
    "marks": ("kinds", "{column}: marks as in {example} were ignored, in {rows}."),
    "percent": ("kinds", "{column} is in percent: {example} was read as {value}."),
    "no percent": ("kinds", "{column}: {example} has no percent sign, and was read as {value}."),
    "currencies": ("kinds", "{column} mixes {value}, which were not converted."),
    "units": ("kinds", "{column} was read as categories, since its numbers do not share one unit."),
    "spelling": ("kinds", "{column} has a level spelt in several ways: {example} is {value}."),
    "missing level": ("kinds", "{column}: {example} was read as missing, in {rows}."),
    "code": ("missing", "{column} has {value}, far from the rest. It may stand for no value."),
}


@dataclass(frozen=True)
class Decision:
    topic: str
    chosen: Any = None
    others: Sequence[Any] = ()
    """What else it could be. Like `chosen`, each is a value for the option."""
    rows: Sequence[int] = ()
    column: str | None = None
    example: str = ""
    """A cell or a row as the file has it."""
    value: Any = None
    """What the example was taken to be, or whatever else the sentence needs."""
    notable: bool = True
    """Whether the user should hear of it unasked."""

    @property
    def option(self) -> str:
        return TOPICS[self.topic][0]

    def __str__(self) -> str:
        return TOPICS[self.topic][1].format(
            chosen=self.chosen,
            others=listing(self.others, 5),
            rows=_runs(self.rows),
            span="rows {:,} to {:,}".format(*self.chosen) if self.option == "rows" else "",
            column=self.column,
            example=repr(shorten(self.example.strip())),
            value=f"{self.value:.12g}" if isinstance(self.value, float) else self.value,
        )


def _runs(rows: Sequence[int]) -> str:
    """
    >>> _runs([1, 2, 3, 4, 7, 8]), _runs([5])
    ('rows 1 to 4, 7 and 8', 'row 5')
    """
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda p: p[1] - p[0]))
    parts = (part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else run))
    return f"row{'s' * (len(rows) > 1)} {listing(parts, 8)}"
