"""From a formula and a table to the design matrix, for the fitted rows and for new ones."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import mul

import numpy as np

from olslab.errors import InputError
from olslab.regression.coding import Factor, Levels, Term, coded, term_name
from olslab.regression.evaluation import Evaluator, Learned, Undefined, find_level
from olslab.regression.expressions import (
    Apply,
    Expression,
    Mistake,
    Name,
    Number,
    Text,
    columns_in,
    label,
)
from olslab.regression.formula import Formula, Product, grouped_by, is_category, written
from olslab.regression.limits import check_size
from olslab.regression.options import formula_of
from olslab.regression.selection import Selection, row_numbers, select_rows
from olslab.tables.table import Column, Table, distinct_names
from olslab.twofold import Floats, Twofold
from olslab.wording import count, listing, rows_phrase


@dataclass(frozen=True)
class Design:
    table: Table
    formula: Formula
    selection: Selection
    columns: dict[str, Column]
    """All that the model uses, on the rows in use."""
    levels: dict[Expression, Levels]
    """For each variable that is a category."""
    terms: dict[str, Term]
    positions: dict[Product, range]
    """Where the terms of each of the formula's products are."""
    learned: Learned
    y: Floats
    weights: Floats | None
    weights_name: str | None
    rows: list[int]

    @property
    def target(self) -> str:
        return label(self.formula.target)

    @cached_property
    def inputs(self) -> dict[str, Column]:
        """The columns that the terms use."""
        return {name: self.columns[name] for name in columns_in(*self.formula.variables)}

    @property
    def dropped_note(self) -> str:
        return self.selection.dropped_note

    @property
    def model_notes(self) -> list[str]:
        """About this model's columns and rows, as against how the file was read."""
        return [*self.formula.notes, *self.selection.notes]

    @property
    def notes(self) -> list[str]:
        of_columns = (column.note for column in self.columns.values())
        return [*self.table.notes, *self.model_notes, *filter(None, of_columns)]

    def evaluator(self) -> Evaluator:
        return Evaluator(self.columns, self.rows, self.learned)

    def matrix(self) -> Twofold:
        """Transposed: one row for each term. Powers and products are not rounded to floats."""
        return self._matrix(self.evaluator(), len(self.rows))

    def matrix_at(self, inputs: Mapping[str, Column], n: int) -> Twofold:
        """The same for `n` new rows."""
        evaluator = Evaluator(inputs, range(1, n + 1), self.learned)
        try:
            for variable, known in self.levels.items():
                found = evaluator.groups(grouped_by(variable))[1]
                if unseen := sorted(set(found).difference(known.every)):
                    raise InputError(
                        f"The fit has not seen {label(grouped_by(variable))} = {listing(unseen)}. "
                        f"It knows {listing(known.every)}."
                    )
            return self._matrix(evaluator, n)
        except Undefined as error:
            raise InputError(f"Among the new rows, {error.finding}") from None

    def _matrix(self, evaluator: Evaluator, n: int) -> Twofold:
        high = np.ones((len(self.terms), n))
        low = np.broadcast_to(0.0, high.shape)  # takes no memory, and is enough for plain columns

        def value(factor: Factor) -> Twofold:
            if factor.level is None:
                return evaluator.numbers(factor.expression)
            codes, levels = evaluator.groups(factor.expression)
            return Twofold.of(
                codes == (levels.index(factor.level) if factor.level in levels else -1)
            )

        with np.errstate(over="ignore", invalid="ignore"):  # the solver reports what is too large
            for j, term in enumerate(self.terms.values()):
                product = reduce(mul, map(value, term)) if term else Twofold.of(1.0)
                high[j] = product.high
                if product.low.any():
                    low = np.require(low, requirements=["W", "C"])
                    low[j] = product.low
        return Twofold(high, low)

    def levels_of(self, name: str) -> tuple[str, ...] | None:
        """The only values that a column can have in a new row, if it is a category."""
        for variable, known in self.levels.items():
            if grouped_by(variable) == Name(name):
                return known.every
        return self.inputs[name].levels

    @cached_property
    def linked_terms(self) -> list[str]:
        """Those that cannot change alone: they share a column, or a product has several."""
        columns = {product: columns_in(*product) for product in self.formula.products}
        uses = Counter(name for names in columns.values() for name in names)
        names = list(self.terms)
        return [
            names[j]
            for product, used in columns.items()
            if len(product) > 1 or _is_polynomial(product[0]) or any(uses[n] > 1 for n in used)
            for j in self.positions[product]
        ]


def _is_polynomial(variable: Expression) -> bool:
    return isinstance(variable, Apply) and variable.operation == "poly"


def make_design(table: Table, target: str, features: Sequence[str] | None = None) -> Design:
    return design_of(table, formula_of(table, target, features))


def design_of(
    table: Table,
    formula: Formula,
    weights: str | None = None,
    where: str = "",
    without: Collection[int] = (),
) -> Design:
    _check_roles(table, formula, weights)
    selection = select_rows(table, _needed(formula, weights), where, without)
    return design_on(table, formula, selection, weights)


def _needed(formula: Formula, weights: str | None) -> list[str]:
    return columns_in(formula.target, *formula.variables, *([Name(weights)] if weights else []))


def design_on(table: Table, formula: Formula, selection: Selection, weights: str | None) -> Design:
    rows = row_numbers(table)[selection.keep].tolist()
    check_size(len(rows), len(formula.products) + formula.intercept)
    keep = slice(None) if selection.keep.all() else selection.keep  # a slice copies nothing
    columns = {
        name: replace(table.column(name), values=table.numbers(name, keep))
        for name in _needed(formula, weights)
    }
    learned: Learned = {}
    evaluator = Evaluator(columns, rows, learned)
    levels = {v: _levels(v, formula, evaluator) for v in formula.variables if is_category(v, table)}
    terms: list[Term] = []
    positions = {}
    for product, its_terms in coded(formula, levels).items():
        positions[product] = range(len(terms), len(terms) + len(its_terms))
        terms += its_terms
    _check_terms(len(terms), len(rows), selection)
    for variable in formula.variables:
        _check_degree(variable, evaluator)

    weighting = columns[weights].values.copy() if weights else None
    if weighting is not None and (weighting <= 0).any():
        at = rows_phrase(np.asarray(rows)[weighting <= 0], 5)
        raise InputError(f"Weights must be above zero, and {weights} is not in {at}.")
    return Design(
        table,
        formula,
        selection,
        columns,
        levels,
        dict(zip(distinct_names(map(term_name, terms)), terms, strict=True)),
        positions,
        learned,
        np.array(evaluator.numbers(formula.target).high),
        weighting,
        weights,
        rows,
    )


def _check_roles(table: Table, formula: Formula, weights: str | None) -> None:
    target = formula.target
    if isinstance(target, Name) and (levels := table.column(target.name).levels) is not None:
        advice = ""
        if len(levels) == 2:
            dummy = written(Apply("==", (target, Text(levels[1]))))
            advice = f" Code the two as 0 and 1, as {dummy} does."
        raise Mistake(
            f"The target must be numbers, but {target.name} holds {listing(levels, 3)}.{advice}",
            target.place,
        )
    if weights and (levels := table.column(weights).levels) is not None:
        raise InputError(f"The weights must be numbers, but {weights} holds {listing(levels, 3)}.")
    for variable in formula.variables:
        if grouped_by(variable) == target:
            problem = f"{label(target)} cannot be both the target and a feature."
            raise Mistake(problem, variable.place)


def _levels(variable: Expression, formula: Formula, evaluator: Evaluator) -> Levels:
    """Only those that occur, so that the baseline is one of them."""
    name, every = label(grouped_by(variable)), evaluator.groups(grouped_by(variable))[1]
    if len(every) == 1:
        raise Mistake(f"{name} is {every[0]!r} in every row in use. Leave it out.", variable.place)
    chosen = formula.baselines.get(variable)
    return Levels(every, every[find_level(name, every, chosen) if chosen else 0])


def _check_terms(terms: int, rows: int, selection: Selection) -> None:
    if not terms:
        raise InputError("The model has no terms. Choose a feature, or keep the intercept.")
    check_size(rows, terms)
    if terms > rows and selection.notes:
        advice = "Fill in the gaps" if selection.dropped_rows else "Use more rows"
        raise InputError(
            f"Too few rows are left for {count(terms, 'coefficient')}. {' '.join(selection.notes)} "
            f"{advice}, or leave out a feature."
        )


def _check_degree(variable: Expression, evaluator: Evaluator) -> None:
    """Past this degree an orthogonal polynomial is rounding error, scaled up to look like data."""
    match variable:
        case Apply("poly", (base, Number(degree))):
            if (different := len(np.unique(evaluator.numbers(base).high))) <= degree:
                problem = f"{label(base)} has only {different} different values: too few for this."
                raise Mistake(problem, variable.place)
