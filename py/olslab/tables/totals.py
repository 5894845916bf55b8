"""Finds rows that sum up others: totals, subtotals, means. Their numbers must bear them out."""

import re

import numpy as np

from olslab.tables.cells import DATE, NUMBER, Cells
from olslab.twofold import Floats

MOST_MISSES = 20  # labels that only sound like summaries, before the rest are taken to be names


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(words)})(?!\w)", re.IGNORECASE)


_SUM = _any_of(
    "(grand |sub-?)?tota+l[se]?|suma?|soma|somme|(zwischen)?summe|(ins)?gesamt",
    "(gesamt)?ergebnis|итого|всего|[合小总總][计計]|σ|∑|overall",
)
_MEAN = _any_of(
    "mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|平均|overall"
)
_OTHER = _any_of(
    r"median|s\.?d|st\.? ?dev|std|deviation|var|variance|σ|sem?|error|cv",
    "min|minimum|low|lowest|max|maximum|high|highest|count|n",
)
_SUMMARY = _any_of(_SUM.pattern, _MEAN.pattern, _OTHER.pattern)


def find_totals(columns: list[Cells]) -> tuple[set[int], set[int]]:
    """The positions of the rows that are summaries, and of those that only look it."""
    values = np.array([column.numbers() for column in columns if column.sort == NUMBER]).T
    if (last := len(values) - 1) < 2:
        return set(), set()
    labels = {k: label for column in columns for k, label in _labels_in(column).items()}
    sums, means = ({k for k in labels if claim.search(labels[k])} for claim in (_SUM, _MEAN))
    borne = _borne_out(labels, values)
    # A lone maximum is as likely to be chance, and so is a lone mean in the midst of the data.
    proven = {k for k in borne if k in sums or borne & {k - 1, k + 1}}
    proven |= {k for k in borne & means if k == last or len(borne) > 1}
    # The word Total among numbers or dates cannot be data, whatever stands beside it.
    if columns[0].sort in (NUMBER, DATE):
        proven |= sums & _labels_in(columns[0]).keys()
    suspects = {k for k in sums if _SUM.fullmatch(labels[k].strip())}
    if last in sums | means and [*labels.values()].count(labels[last]) == 1:
        suspects.add(last)
    suspects |= {k for k in (last - 1, last) if k not in labels and _sums_up(values, k)}
    if last - 1 in proven | suspects:  # what follows a summary at the foot may be another
        suspects.add(last)
    return proven, suspects - proven


def _labels_in(column: Cells) -> dict[int, str]:
    """By position, the cells that claim to be a summary."""
    if column.sort == NUMBER:  # which spares looking at the numbers
        words = {column.all[k] for k in np.flatnonzero(np.isnan(column.numbers())).tolist()}
    else:
        words = {cell for cell in column if column.sort != DATE or not cell[:1].isdigit()}
    found = {word for word in words if len(word) < 100 and _SUMMARY.search(word)}
    return {k: cell for k, cell in enumerate(column) if cell in found} if found else {}


def _borne_out(labels: dict[int, str], values: Floats) -> set[int]:
    """Each label is tried on the latest group of rows, and on all the data above it."""
    is_data, missed = np.ones(len(values), bool), set[str]()
    start, group = 0, values[:0]
    for k, label in sorted(labels.items()):
        if label in missed or (len(missed) >= MOST_MISSES and k <= len(values) - MOST_MISSES):
            continue
        latest = values[start:k] if k > start else group  # summaries in a row share a group
        above = values[:k][is_data[:k]] if k else values[1:]  # a total may also come first
        if any(_mostly_agrees(values[k], rows, label) for rows in (latest, above)):
            is_data[k], start, group = False, k + 1, latest
        else:  # a label that fails even once, as a rating of Average will, is an ordinary one
            missed.add(label)
    return {k for k in labels if not is_data[k] and labels[k] not in missed}


def _mostly_agrees(row: Floats, group: Floats, label: str) -> bool:
    """A row of totals may hold a rate too, and be of the numbers before they were rounded."""
    right = _agreements(row, group, label, loosely=bool(_SUM.search(label)))
    return bool(right) and sum(right) >= 0.6 * len(right)


def _sums_up(values: Floats, k: int) -> bool:
    """Whether a row with no label holds sums or means. That may be chance, as in 0, 1, 2, 3."""
    tried = (_agreements(values[k], values[:k], label, loosely=False) for label in ("sum", "mean"))
    return k > 2 and any(len(right) > 1 and all(right) for right in tried)


def _agreements(row: Floats, group: Floats, label: str, loosely: bool) -> list[bool]:
    """Whether each number in a row is what its label says of the group, to within rounding."""
    right = []
    for i in np.flatnonzero(np.isfinite(row)):
        x = group[np.isfinite(group[:, i]), i]
        claims = [x.sum()] if _SUM.search(label) else []
        if len(x) > 1 and _MEAN.search(label):
            claims += [x.mean()]
        if len(x) > 1 and _OTHER.search(label):
            claims += [np.median(x), x.min(), x.max(), len(x), x.std(), x.var(), x.var(ddof=1)]
            claims += [x.std(ddof=1) / by for by in (1, len(x) ** 0.5, x.mean() or 1)]
        decimals = len(f"{row[i]:.12f}".rstrip("0").split(".")[1])
        slack = 0.51 / 10**decimals * (1 + len(x) ** 0.5 if loosely and len(x) > 1 else 1)
        right.append(any(abs(claim - row[i]) <= slack for claim in claims))
    return right
