"""Finds rows that sum up others: totals, subtotals, means. Their numbers must bear them out."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from olslab.tables.cells import DATE, NUMBER, TIME, Cells
from olslab.twofold import Floats

MOST_MISSES = 20  # labels that only sound like summaries, before the rest are taken to be names
FEWEST_SUMMED = 5  # rows: 0, 1, 2, 3 and 0, 10, 20, 30, 60 end in their sums by chance

_SUM = r"(grand |sub-?)?tota+l[se]?|suma?|soma|somme|(zwischen)?summe|(ins)?gesamt"
_SUM += r"|(gesamt)?ergebnis|итого|всего|[合小总總][计計]|σ|∑|overall"
_MEAN = (
    r"mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|平均|overall"
)
_OTHER = r"median|s\.?d|st\.? ?dev|std|deviation|var|variance|σ|sem?|error|cv"
_OTHER += r"|min|minimum|low|lowest|max|maximum|high|highest|count|n"


def find_totals(columns: list[Cells]) -> tuple[set[int], set[int]]:
    """The positions of the rows that are summaries, and of those that only look it."""
    numeric = [column for column in columns[:20] if column.sort == NUMBER]
    texts = [column for column in columns[:20] if column.sort not in (NUMBER, DATE, TIME)]
    labels, claim = dict[int, str](), _saying(_SUM, _MEAN, _OTHER)
    for column in columns[:20]:
        if column in numeric:  # only a cell that is no number can be a label
            words = {column.all[k] for k in np.flatnonzero(np.isnan(column.numbers())).tolist()}
        else:
            words = {*column} if column in texts else {c for c in column if not c[:1].isdigit()}
        if found := {word for word in words if len(word) < 100 and claim(word)}:
            labels |= {k: cell for k, cell in enumerate(column) if cell in found}
    sums, means = ({k for k in labels if _saying(words)(labels[k])} for words in (_SUM, _MEAN))
    # The word Total among numbers or dates cannot be data, whatever stands beside it.
    proven = {k for k in sums | means if columns[0] not in texts and labels[k] == columns[0].all[k]}
    values = np.array([column.numbers() for column in numeric]).T
    if (last := len(values) - 1) < 2:
        return proven, set()

    borne = _borne_out(labels, values)
    # A lone maximum is as likely to be chance, and so is a lone mean in the midst of the data.
    proven |= {k for k in borne if k in sums or borne & {k - 1, k + 1}}
    proven |= {k for k in borne & means if k == last or len(borne) > 1}
    suspects = {k for k in sums if re.fullmatch(_SUM, labels[k].strip().lower())}
    suspects |= {k for k in (sums | means) & {last} if [*labels.values()].count(labels[k]) == 1}

    for first in (k for k in (last - 1, last) if k > 2 and k not in labels and k - 1 not in proven):
        above, foot = values[:first], range(first, last + 1)
        sums, means = ({k for k in foot if _is_all(values[k], above, w)} for w in ("sum", "mean"))
        # With no label, only a sum is too unlikely to be data, and not in proportional columns.
        varied = np.linalg.matrix_rank(np.nan_to_num(above[:9]).clip(-1e99, 1e99)) > 1
        if len(sums) == 1 and sums | means == {*foot}:
            nameless = texts and not any(column.all[first].strip() for column in texts)
            proven |= {*foot} if nameless or means or (first >= FEWEST_SUMMED and varied) else set()
        suspects |= sums | means if first == last else set()
    return proven, (suspects | {last} if last - 1 in proven else suspects) - proven


@cache
def _saying(*words: str) -> Any:
    return re.compile(rf"(?i)(?<!\w)({'|'.join(words)})(?!\w)").search


def _borne_out(labels: dict[int, str], values: Floats) -> set[int]:
    """Each label is tried on the rows since the last summary, and on all the data above it."""
    is_data, missed, start, group = np.ones(len(values), bool), set[str](), 0, slice(0)
    for k, label in sorted(labels.items()):
        if label not in missed and (len(missed) < MOST_MISSES or k > len(values) - MOST_MISSES):
            since = slice(start, k) if k > start else group
            wholes = (values[since], ...), (values[:k], is_data[:k]) if k else (values[1:], ...)
            tried = ([*_agreements(values[k], part[rows], label, True)] for part, rows in wholes)
            if any(right and sum(right) >= 0.6 * len(right) for right in tried):
                is_data[k], start, group = False, k + 1, since
            else:  # a label that fails even once, as a rating of Average will, is an ordinary one
                missed.add(label)
    return {k for k in labels if not is_data[k] and labels[k] not in missed}


def _is_all(row: Floats, group: Floats, label: str) -> bool:
    return np.isfinite(row).sum() > 1 and all(_agreements(row, group, label, loosely=False))


def _agreements(row: Floats, group: Floats, label: str, loosely: bool) -> Iterator[bool]:
    """Whether each number in a row is what its label says of the group, to within rounding."""
    for i in np.flatnonzero(np.isfinite(row)):
        x = group[np.isfinite(group[:, i]), i]
        slack = 0.51 / 10 ** len(f"{row[i]:.12f}".rstrip("0").split(".")[1])
        claimed = [x.sum()] if _saying(_SUM)(label) else []
        if len(x) > 1:
            # A total is often of the numbers before they were rounded.
            slack *= 1 + (loosely and bool(claimed)) * len(x) ** 0.5
            claimed += [x.mean()] if _saying(_MEAN)(label) else []
        if len(x) > 1 and _saying(_OTHER)(label):
            claimed += [np.median(x), x.min(), x.max(), len(x), x.std(), x.var(), x.var(ddof=1)]
            claimed += [x.std(ddof=1) / by for by in (1, len(x) ** 0.5, x.mean() or 1)]
        yield any(abs(claim - row[i]) <= slack for claim in claimed)
