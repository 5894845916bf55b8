"""Least squares to the last digit.

A QR factorisation in ordinary floats gives a first answer. Iterative refinement, with
residuals in twofold precision, then corrects it until nothing changes: one round for an easy
problem, a few for a hard one. Only a badly conditioned problem pays for a second factorisation.

Throughout, `columns` holds the design matrix transposed: one row for each term.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olslab.errors import InputError
from olslab.twofold import Floats, Twofold
from olslab.wording import count, listing

EPSILON = 2.0**-52
# Up to this condition number, one factorisation gives standard errors to 11 digits.
WELL_CONDITIONED = 1e4
# Beyond this one, rounding the data to floats is enough to make the columns dependent.
DEPENDENT = 1e14
# A term that adds less than this share of the target cannot be seen in any figure that is shown.
UNSEEN = 1e-10
MOST_ROUNDS = 60
MOST_NAMED = 5
BLOCK_ROWS = 2000
QUICK_WORK = 5e7  # rows times terms squared


@dataclass(frozen=True)
class Solution:
    theta: Twofold
    residuals: Floats
    basis: Floats
    """Q: orthonormal columns that span those of X."""
    root: Floats
    """Upper triangular, with Q = X @ root, so that (XᵀX)⁻¹ = root @ root.T."""
    exact: bool
    """Whether the residuals are no larger than the rounding of the data."""
    negligible: np.ndarray
    """Which coefficients are zero but for that rounding, as the intercept of y = 0.1x is."""


@dataclass(frozen=True)
class Dependency:
    """A term that earlier ones add up to."""

    term: str
    parts: list[str]
    """Empty if the term is zero in every row."""
    is_constant: bool

    def words(self, qualifier: str = "") -> str:
        if not self.parts:
            return f"{self.term} is zero in every row"
        if self.is_constant and len(self.parts) == 1:
            return f"{self.term} is the same in every row, so it repeats {self.parts[0]}"
        kind = "combination" if self.parts[1:] else "multiple"
        return f"{self.term} is{qualifier} a {kind} of {listing(self.parts)}"


class NoSingleFit(InputError):
    def __init__(
        self, dependencies: list[Dependency], qualifier: str = "", advice: str = ""
    ) -> None:
        findings = "; ".join(dependency.words(qualifier) for dependency in dependencies)
        advice = advice or "Leave out one of the columns involved."
        super().__init__(f"No single best fit exists: {findings}. {advice}")
        self.dependencies = dependencies


class _DependentError(Exception):
    def __init__(self, column: int) -> None:
        self.column = column


def least_squares(columns: Twofold, y: Twofold, terms: Sequence[str]) -> Solution:
    """The θ that minimises |y − Xθ|, or an `InputError` that says why there is no single one."""
    p, n = columns.high.shape
    if n < p:
        raise InputError(
            f"Too few rows: {count(n, 'row')} cannot determine {count(p, 'coefficient')}. "
            "Add rows or remove terms."
        )
    for name, values in (*zip(terms, columns.high, strict=True), ("The target", y.high)):
        largest = np.abs(values).max()
        if largest != 0 and not 1e-140 < largest < 1e140:
            size = "small" if largest < 1 else "large"
            raise InputError(f"{name} has values too {size} to square. Change its units.")
    try:
        return _solve(columns, y)
    except _DependentError:
        pass  # leaving this block frees the matrices that the error refers to
    raise NoSingleFit(_dependencies(columns, list(terms)))


def _solve(columns: Twofold, y: Twofold) -> Solution:
    scaled, shift = _unit_length(columns)
    basis, root = _factorise(scaled)
    theta, residuals = _refine(scaled, y, basis, root)

    # Rounding moves each number in the data by at most half of EPSILON.
    parts = (np.abs(weight * row) for weight, row in zip(theta.high, scaled.high, strict=True))
    rounding = EPSILON * sum(parts, np.abs(y.high))
    exact = bool(np.linalg.norm(residuals) <= np.linalg.norm(rounding))
    doubt = np.linalg.norm(root, axis=1) * np.linalg.norm(rounding)
    return Solution(
        theta.shifted(shift),
        np.zeros_like(residuals) if exact else residuals,
        basis,
        root * np.exp2(shift)[:, None],
        exact,
        np.abs(theta.high) <= np.minimum(doubt, UNSEEN * np.linalg.norm(y.high)),
    )


def _unit_length(columns: Twofold) -> tuple[Twofold, Floats]:
    """Each column scaled to a length between ½ and 1, and the powers of two that did it."""
    shift = -np.frexp(np.sqrt(np.einsum("ij,ij->i", columns.high, columns.high)))[1].astype(float)
    if columns.low.any():
        return columns.shifted(shift[:, None]), shift
    return Twofold(columns.high * np.exp2(shift)[:, None], columns.low), shift


def _factorise(columns: Twofold) -> tuple[Floats, Floats]:
    root = _inverse_of_r(columns.high.T)
    if np.linalg.norm(root, axis=0).max() < WELL_CONDITIONED:
        return columns.high.T @ root, root

    # X @ root cancels heavily, so form it in twofold precision. The result is well conditioned,
    # and factorising that mends what the first factorisation lost.
    nearly = np.column_stack(
        [columns.combination(Twofold.of(root[: j + 1, j])).high for j in range(len(columns))]
    )
    mend = _inverse_of_r(nearly)
    root = root @ mend
    too_long = np.linalg.norm(root, axis=0) > DEPENDENT
    if too_long.any():
        raise _DependentError(int(too_long.argmax()))
    return nearly @ mend, root


def _r_of(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _inverse_of_r(matrix: Floats) -> Floats:
    """R⁻¹ from matrix = QR, built by columns so that it can stop at a dependent one."""
    # The R of a tall matrix is that of its blocks' own Rs, which takes no copy of the whole.
    height = max(BLOCK_ROWS, 20 * matrix.shape[1])
    blocks = [_r_of(matrix[k : k + height]) for k in range(0, len(matrix), height)]
    r = _r_of(np.vstack(blocks)) if blocks[1:] else blocks[0]
    inverse = np.zeros_like(r)
    for j in range(len(r)):
        mix = inverse[:j, :j] @ r[:j, j]
        if abs(r[j, j]) * DEPENDENT <= math.sqrt(1 + mix @ mix):
            raise _DependentError(j)
        inverse[:j, j] = -mix / r[j, j]
        inverse[j, j] = 1 / r[j, j]
    return inverse


def _refine(columns: Twofold, y: Twofold, basis: Floats, root: Floats) -> tuple[Twofold, Floats]:
    reach = np.linalg.norm(root, axis=1)  # how far each coefficient moves with the fitted values
    contraction = 1000 * EPSILON * reach.max()
    theta = Twofold.of(root @ (y.high @ basis))
    previous = math.inf
    for _ in range(MOST_ROUNDS):
        residuals = y - columns.combination(theta)
        gap = np.array([columns[j].dot(residuals) for j in range(len(columns))]) @ root
        theta = theta + Twofold.of(root @ gap)
        size = float(np.linalg.norm(gap))
        settled = (contraction * size * reach <= EPSILON / 16 * np.abs(theta.high)).all()
        if settled or size >= previous / 2:
            break
        previous = size

    # A coefficient that is truly zero is approached but never reached.
    noise = 4 * EPSILON**2 * (np.abs(theta.high).sum() + reach.max() * np.linalg.norm(y.high))
    nonzero = np.abs(theta.high) > np.minimum(noise * reach, EPSILON / 16 * np.linalg.norm(y.high))
    return Twofold(theta.high * nonzero, theta.low * nonzero), residuals.high - basis @ gap


def _dependencies(columns: Twofold, terms: list[str]) -> list[Dependency]:
    """What each dependent column is made of, from left to right."""
    found: list[Dependency] = []
    kept = list(range(len(terms)))
    # Each one costs several factorisations, so a large problem names only its first.
    most = MOST_NAMED if columns.high.size * len(terms) < QUICK_WORK else 1
    while len(found) < most and (j := _first_dependent(columns[kept])) is not None:
        before, culprit = kept[:j], kept.pop(j)
        values, parts = columns.high[culprit], []
        if values.any():
            mix = _solve(columns[before], columns[culprit]).theta.high
            shares = np.abs(mix) * np.linalg.norm(columns.high[before], axis=1)
            parts = [terms[k] for k in np.compress(shares > 1e-9 * shares.max(), before)]
        found.append(Dependency(terms[culprit], parts, bool((values == values[0]).all())))
    return found


def _first_dependent(columns: Twofold) -> int | None:
    try:
        if len(columns):
            _factorise(_unit_length(columns)[0])
    except _DependentError as error:
        # A column that is dependent by a narrow margin can hide behind a plainer case.
        earlier = _first_dependent(columns[: error.column])
        return error.column if earlier is None else earlier
    return None
