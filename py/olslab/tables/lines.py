"""A line is a row kept as one string, which takes far less time and memory than its cells would."""

import re

BETWEEN = "\0"
"""What stands between the cells of a line. Patterns write it as \\0."""
SAMPLE = 40


def width_of(line: str) -> int:
    return line.count(BETWEEN) + 1


def filled(line: str) -> list[str]:
    return list(filter(None, map(str.strip, line.split(BETWEEN))))


def is_inked(line: str) -> bool:
    """Whether a line is more than blank, or a rule drawn across the table."""
    return not re.fullmatch(r"[\s\0]*|(?=.*[-=_]{3})[-=:+_ \0]+|```\w*\0*", line)


def spread(items: list[str]) -> list[str]:
    """The first items, others from all through the middle, and the last."""
    middle = items[SAMPLE : -SAMPLE : len(items) // (2 * SAMPLE) + 1]
    return items[:SAMPLE] + middle + items[SAMPLE:][-SAMPLE:]
