"""Reads the options of a quiz, and the right and wrong values of a number."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from olslab.site.lesson.blocks import Block, Option
from olslab.site.lesson.markup import Where

_OPTION = re.compile(r"^[-*] \[([ xX])\] +(.*)$", re.MULTILINE)
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_VALUE = re.compile(rf"([-+]?{_NUMBER})(?: *(?:±|\+/?-) *({_NUMBER}) *(%)?)?")
_SHAPES = {
    "quiz": "A quiz is a question, then two or more options, each starting with - [ ] or - [x].",
    "number": "A number block is a question, then its answer, as in: - [x] 0.75 ± 0.01",
}


def read_options(block: Block, where: Where) -> None:
    """Moves the options out of the block's body, which leaves the question."""
    found = list(_OPTION.finditer(block.body))
    if len(found) < 1 + (block.kind == "quiz") or not block.body[: found[0].start()].strip():
        raise where.error(_SHAPES[block.kind])
    places = [block.where.below(block.body.count("\n", 0, match.start())) for match in found]
    ends = [*(match.start() for match in found[1:]), None]
    for match, end, at in zip(found, ends, places, strict=True):
        lines = [line for line in block.body[match.start(2) : end].split("\n") if line.strip()]
        wording = _lines_of_wording(lines, block.secret) if block.kind == "quiz" else 1
        text, feedback = (" ".join(map(str.strip, p)) for p in (lines[:wording], lines[wording:]))
        if not feedback and block.kind == "quiz" and not block.secret:
            raise at.error("This option needs its feedback, on the line below it.")
        if wording > 1 and not feedback:
            raise at.error(
                "This option's last line may be feedback, which would be published. Indent it by "
                "two spaces if it is, and otherwise write the option on one line."
            )
        if any(option.text == text for option in block.options):
            raise at.error("Two options have the same words.")
        block.options.append(Option(text, match[1] != " ", feedback))
    if not any(option.correct for option in block.options):
        raise where.error("Mark the right option with - [x].")
    if block.kind == "number":
        block.options = _with_ranges(block.options, places)
    block.body = block.body[: found[0].start()]


def _lines_of_wording(lines: list[str], secret: bool) -> int:
    """How many of an option's lines are its wording. The rest, at least one, are its feedback.

    A line continues the wording if it is not indented as the feedback is, or starts mid-sentence.
    A secret option may have no feedback, and none may leak, so only lined-up lines continue it.
    """

    def indent(line: str) -> int:
        return len(line) - len(line.lstrip())

    if secret:
        return 1 + len(list(takewhile(lambda line: indent(line) >= len("- [x] "), lines[1:])))
    count = 1
    while count < len(lines) - 1:
        mid_sentence = (
            lines[count].lstrip()[0].islower() and lines[count - 1].rstrip()[-1] not in ".?!"
        )
        if indent(lines[count]) == indent(lines[-1]) and not mid_sentence:
            break
        count += 1
    return count


def _with_ranges(options: list[Option], places: list[Where]) -> list[Option]:
    """A wrong value with no tolerance of its own takes that of the right one."""
    values = []
    for option, at in zip(options, places, strict=True):
        if not (value := _VALUE.fullmatch(option.text.replace("−", "-"))):
            raise at.error("Write the value as in: 0.75, or 0.75 ± 0.01, or 0.75 ± 2%")
        values.append(value)
    right = next(value for option, value in zip(options, values, strict=True) if option.correct)
    ranged = []
    for option, value in zip(options, values, strict=True):
        # Decimal arithmetic, so that 0.76 is within 0.75 ± 0.01.
        centre = Decimal(value[1])
        margin = _margin(centre, value if value[2] or not right[2] else right)
        ranged.append(replace(option, low=float(centre - margin), high=float(centre + margin)))
    for option, value, at in zip(ranged, values, places, strict=True):
        accepted = [(o.low or 0, o.high or 0) for o in ranged if o.correct]
        if not option.correct and any(low <= float(value[1]) <= high for low, high in accepted):
            raise at.error("This wrong value is within the tolerance of the right one.")
    return ranged


def _margin(centre: Decimal, tolerance: re.Match[str]) -> Decimal:
    if tolerance[2]:
        return Decimal(tolerance[2]) * (abs(centre) / 100 if tolerance[3] else 1)
    # With none given, a whole number is exact, and another takes whatever rounds to it.
    last_place = int(centre.as_tuple().exponent)
    return Decimal(5).scaleb(last_place - 1) if last_place else Decimal(0)
