"""Works out an expression on columns. Sums, products and whole powers are not rounded to floats."""

import operator
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from olslab.errors import InputError
from olslab.regression.calls import LOG_BASES, ROW_BY_ROW, level_text, truth_of
from olslab.regression.expressions import (
    Apply,
    Expression,
    Mistake,
    Name,
    Number,
    Text,
    base_and_power,
    columns_in,
    is_condition,
    label,
    number_text,
    source,
)
from olslab.tables.limits import LONGEST_LEVEL
from olslab.tables.table import Column
from olslab.twofold import Floats, Twofold
from olslab.wording import listing, rows_phrase, shorten

_UNROUNDED = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ROUNDED: dict[str, Callable[..., Any]] = {"/": np.divide, "^": np.power, **ROW_BY_ROW}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DEGREES_LOST = {"scale": 1, "standardize": 0}  # R's divides by n − 1, and patsy's by n

Learned = dict[tuple[str, Expression], Any]
"""What was measured on the fitted rows, such as a mean to centre on. New rows use the same."""


class Evaluator:
    def __init__(
        self, columns: Mapping[str, Column], rows: Sequence[int], learned: Learned | None = None
    ) -> None:
        """`rows` are what messages call the rows. Without `learned`, a gap is no error."""
        self._columns, self._rows = columns, rows
        self._strict, self._learned = learned is not None, {} if learned is None else learned
        self._groups: dict[Expression, tuple[np.ndarray, tuple[str, ...]]] = {}

    def numbers(self, expression: Expression) -> Twofold:
        """A value for each row. A condition gives 1 or 0, and NaN where it cannot be judged."""
        with np.errstate(all="ignore"):
            value = self._value(expression)
        return Twofold(
            *(np.broadcast_to(part, len(self._rows)) for part in (value.high, value.low))
        )

    def groups(self, expression: Expression) -> tuple[np.ndarray, tuple[str, ...]]:
        """Each row's position among the levels that occur, and those levels."""
        if expression not in self._groups:
            if column := self._text_column(expression):
                values, names = column.values, column.levels
                if max(map(len, names or ()), default=0) > LONGEST_LEVEL:
                    problem = f"{column.name} has text of over {LONGEST_LEVEL:,} characters"
                    raise Mistake(f"{problem}, so it cannot be a category.", expression.place)
            else:
                values = self.numbers(expression).high
                names = ("False", "True") if is_condition(expression) else None
            present, codes = np.unique(values, return_inverse=True)
            levels = (names[int(v)] if names else number_text(v) for v in present.tolist())
            self._groups[expression] = codes, tuple(levels)
        return self._groups[expression]

    def _column(self, expression: Expression) -> Column | None:
        return self._columns.get(expression.name) if isinstance(expression, Name) else None

    def _text_column(self, expression: Expression) -> Column | None:
        column = self._column(expression)
        return column if column and column.levels is not None else None

    def _value(self, expression: Expression) -> Twofold:
        if isinstance(expression, Number):
            return Twofold.of(expression.value)
        if isinstance(expression, Text):
            problem = "A number is needed here. A column's name goes between backticks, not quotes."
            raise Mistake(problem, expression.place)
        if isinstance(expression, Name):
            if (column := self._column(expression)) is None:
                return Twofold.of(truth_of(expression) or 0.0)
            if column.levels is not None:
                held = listing(map(shorten, column.levels), 3)
                problem = f"A number is needed, but {column.name} holds {held}."
                raise Mistake(problem, expression.place)
            return Twofold.of(column.values)
        value = Twofold.of(self._truth(expression)) if is_condition(expression) else None
        value = self._calculated(expression) if value is None else value
        if self._strict and not np.isfinite(value.high).all():
            raise self._undefined(expression, ~np.isfinite(value.high))
        return value

    def _calculated(self, call: Apply) -> Twofold:
        operation, (base, power) = call.operation, base_and_power(call)
        if base is not call:
            return self._value(base).to_the(power)
        if operation in _UNROUNDED:
            both = self._aligned(call.parts) if operation == "-" else map(self._value, call.parts)
            return _UNROUNDED[operation](*both)
        if operation in _ROUNDED:
            return Twofold.of(_ROUNDED[operation](*(self._value(p).high for p in call.parts)))
        match operation, call.parts:
            case "I", (part,):
                return self._value(part)
            case "negative", (part,):
                return Twofold.of(0.0) - self._value(part)
            case "mean" | "center" | "scale" | "standardize", (part,):
                return self._about_the_mean(operation, part)
            case "orthogonal", (part, Number(degree)):
                return Twofold.of(self._orthogonal(part, int(degree)))
        raise Mistake("This cannot be part of a calculation.", call.place)

    def _measured(self, what: str, of: Expression, value: Any) -> Any:
        return self._learned.setdefault((what, of), value)

    def _about_the_mean(self, operation: str, part: Expression) -> Twofold:
        values = self.numbers(part)
        present = values.high[~np.isnan(values.high)]
        mean = Twofold.of(self._measured("mean", part, present.sum() / len(present)))
        if operation not in _DEGREES_LOST:
            return mean if operation == "mean" else values - mean
        variance = ((present - mean.high) ** 2).sum() / (len(present) - _DEGREES_LOST[operation])
        return Twofold.of((values - mean).high / self._measured(operation, part, np.sqrt(variance)))

    def _orthogonal(self, part: Expression, degree: int) -> Floats:
        """The orthonormal polynomial of this degree, by the three-term recurrence."""
        x = self._about_the_mean("center", part).high
        first = self._measured("length 0", part, np.sqrt(len(x)))
        before, current, length = np.zeros(len(x)), np.ones(len(x)) / first, 0.0
        for k in range(1, degree + 1):
            shift = self._measured(f"shift {k}", part, x @ current**2)
            following = (x - shift) * current - length * before
            length = self._measured(f"length {k}", part, np.linalg.norm(following))
            before, current = current, following / length
        return current

    def _truth(self, condition: Apply) -> Floats:
        operation, parts = condition.operation, condition.parts
        if operation in _COMPARISONS:
            return self._compared(operation, *parts)
        if operation == "in":
            listed = parts[1]
            is_list = isinstance(listed, Apply) and listed.operation == "list"
            items = listed.parts if isinstance(listed, Apply) and is_list else (listed,)
            return np.minimum(sum(self._compared("==", parts[0], item) for item in items), 1)
        truths = [self.truth(part) for part in parts]
        if operation == "not":
            return 1 - truths[0]
        # One false side settles "and", and one true side "or", even if the other is missing.
        settling = float(operation == "or")
        return np.where(
            (truths[0] == settling) | (truths[1] == settling), settling, np.minimum(*truths)
        )

    def truth(self, expression: Expression) -> Floats:
        values = self.numbers(expression).high
        if ((values != 0) & (values != 1) & ~np.isnan(values)).any():
            problem = f"This is not true or false. Compare it, as in {source(expression)} > 0."
            raise Mistake(problem, expression.place)
        return values

    def _compared(self, sign: str, left: Expression, right: Expression) -> Floats:
        for side, other in (left, right), (right, left):
            if column := self._text_column(side):
                a, b = column.values, self._position(column, sign, other)
                break
        else:
            a, b = (value.high for value in self._aligned([left, right], comparing=True))
        return np.where(np.isnan(a) | np.isnan(b), np.nan, _COMPARISONS[sign](a, b))

    def _position(self, column: Column, sign: str, level: Expression) -> Any:
        if sign not in ("==", "!=") or (text := level_text(level)) is None:
            example = f"{source(Name(column.name))} == {source(Text((column.levels or '?')[0]))}"
            raise Mistake(f"{column.name} holds text. Compare it as in {example}.", level.place)
        return find_level(column.name, column.levels or (), Text(text, place=level.place))

    def _aligned(self, sides: Sequence[Expression], comparing: bool = False) -> list[Twofold]:
        """Each column of dates counts days from its own origin. These share one."""
        origins = [column.origin if column else None for column in map(self._column, sides)]
        if not (shared := origins[0] or origins[1]):
            return list(map(self._value, sides))

        def days(side: Expression, origin: str | None) -> Twofold:
            if not origin and not isinstance(side, Text) and (not comparing or columns_in(side)):
                return self._value(side)
            try:
                moment = datetime.fromisoformat(origin or getattr(side, "text", ""))
                gap = Twofold.of((moment - datetime.fromisoformat(shared)) / timedelta(days=1))
            except (ValueError, TypeError):
                raise Mistake(f'A date goes in quotes, as in "{shared}".', side.place) from None
            return self._value(side) + gap if origin else gap

        return list(map(days, sides, origins))

    def _undefined(self, call: Apply, bad: np.ndarray) -> InputError:
        bad = np.broadcast_to(bad, len(self._rows))
        where = rows_phrase(np.asarray(self._rows)[bad].tolist(), 8)
        inner = call.parts[-1 if call.operation == "/" else 0]
        if call.operation in LOG_BASES:
            floor = -1 if call.operation == "log1p" else 0
            cause, sound = f"{floor or 'zero'} or less", f"> {floor}"
        elif call.operation in ("/", "sqrt", "^") and (self.numbers(inner).high[bad] == 0).all():
            cause, sound = "zero", "!= 0"
        elif call.operation in ("sqrt", "^") and base_and_power(call)[0] is call:
            cause, sound = "negative", ">= 0"
        elif call.operation in (*_DEGREES_LOST, "orthogonal"):
            return Mistake(f"{label(inner)} has too few different values for this.", call.place)
        else:
            return Mistake(f"{label(call)} is too large in {where}. Change its units.", call.place)
        return Undefined(
            f"{label(call)} does not exist in {where}, where {label(inner)} is {cause}.",
            call,
            f"{source(inner)} {sound}",
        )


class Undefined(Mistake):
    """A value that does not exist in some rows, and the filter that keeps the other rows."""

    def __init__(self, finding: str, call: Apply, remedy: str) -> None:
        super().__init__(f"{finding} The filter {remedy} would keep the rest.", call.place)
        self.finding, self.remedy = finding, remedy


def find_level(name: str, levels: Sequence[str], wanted: Text) -> int:
    """Where a level is. Its case matters only if that tells two levels apart."""
    if wanted.text in levels:
        return levels.index(wanted.text)
    alike = [i for i, level in enumerate(levels) if level.casefold() == wanted.text.casefold()]
    if len(alike) != 1:
        raise Mistake(f"{name} is never {wanted.text!r}. It is {listing(levels)}.", wanted.place)
    return alike[0]
