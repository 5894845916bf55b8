"""A first look at the table: each column's histogram and gaps, and the correlations."""

from dataclasses import dataclass

import numpy as np

from olslab.blocks.modelling.parts import quiet
from olslab.regression import describing
from olslab.regression.values import text_of
from olslab.tables.table import Column, Table
from olslab.twofold import Floats
from olslab.view import Node, h, scroller
from olslab.wording import count, listing, short_names, shorten

MOST_CARDS = 500
MOST_CORRELATED = 25
MOST_PRODUCTS = 2e8  # rows times pairs


@dataclass(frozen=True)
class Related:
    names: list[str]
    """The target, then the features, then the columns that go most closely with the target."""
    r: Floats
    left_out: int


def related(table: Table, in_model: list[str]) -> Related:
    names = describing.measured(table)
    if in_model and in_model[0] in names:
        closeness = np.nan_to_num(np.abs(describing.correlations(table, in_model[:1], names)[0]))
        nearest = (names[i] for i in np.argsort(-closeness, kind="stable"))
        names = list(dict.fromkeys([*(name for name in in_model if name in names), *nearest]))
    shown = names[: min(MOST_CORRELATED, int((2 * MOST_PRODUCTS / len(table.rows)) ** 0.5))]
    return Related(shown, describing.correlations(table, shown, shown), len(names) - len(shown))


def columns_view(table: Table, target: str | None) -> Node:
    shown = list(table.columns.values())[:MOST_CARDS]
    cards = h("ul", *(_card(column, column.name == target) for column in shown), class_="cards")
    rest = f"The first {MOST_CARDS} columns are shown. The Target menu has them all."
    return scroller(
        "Each column", cards, h("p", rest, class_="aside") if len(table) > MOST_CARDS else None
    )


def _card(column: Column, is_target: bool) -> Node:
    counts = describing.histogram(column)
    heights = np.maximum(100 * counts / max(counts.max(), 1), 4 * (counts > 0)).tolist()
    # One outline for all the bars. A bar that is not empty is never too low to see.
    corners = (
        f"{100 * (i + side) / len(heights):.3g}% {100 - height * up:.3g}%"
        for i, height in enumerate(heights)
        for side, up in ((0, 0), (0, 1), (0.88, 1), (0.88, 0))
    )
    bars = h(
        "span",
        class_="bars",
        style=f"clip-path: polygon({','.join(corners)})",
        role="img",
        aria_label=f"Histogram, with counts {', '.join(map(str, counts.tolist()))}",
    )
    name: Node = h("strong", column.name)
    if column.levels is None:
        pressed = str(is_target).lower()
        name = quiet(
            column.name, "target", column.name, aria_pressed=pressed, title="Make this the target"
        )
    gaps = int(np.isnan(column.values).sum())
    # The spaces keep the figures apart when they are copied or read aloud.
    missing = h("span", f" {gaps:,} missing", class_="gaps" if gaps else None)
    return h("li", name, bars, *(h("span", f" {text}") for text in _extent(column)), missing)


def _extent(column: Column) -> list[str]:
    values = column.values[np.isfinite(column.values)]
    if column.levels is not None:
        few = len(column.levels) <= 3
        commonest = np.argsort(-np.bincount(values.astype(np.intp)), kind="stable")
        return [
            listing(shorten(column.levels[i]) for i in commonest)
            if few
            else count(len(column.levels), "level")
        ]
    if not values.size:
        return []
    ends = " to ".join(text_of(column, float(end), 4) for end in (values.min(), values.max()))
    return [ends] if column.origin else [ends, f"mean {text_of(column, float(values.mean()), 4)}"]


def correlations_view(found: Related, pair: str) -> list[Node]:
    names, short = found.names, short_names(found.names, 14)
    if len(names) < 2:
        return []

    def cell(i: int, j: int) -> Node:
        r, value = float(found.r[i, j]), f"{names[i]}\t{names[j]}"
        text = "–" if np.isnan(r) else f"{round(r, 2) + 0.0:.2f}".replace("-", "−")
        about = f"{text}: plot {names[j]} against {names[i]}"
        radio = h(
            "input",
            type="radio",
            name="look:pair",
            value=value,
            checked=value == pair,
            aria_label=about,
        )
        strength = f"--r: {abs(np.nan_to_num(r)):.2f}"
        return h("td", text, radio, class_="pick" + " negative" * (r < 0), style=strength)

    head = (
        h("th", h("span", text), scope="col", title=name)
        for name, text in zip(names[:-1], short, strict=False)
    )
    rows = (
        h("tr", h("th", short[i], scope="row", title=names[i]), *(cell(i, j) for j in range(i)))
        for i in range(1, len(names))
    )
    table = h(
        "table", h("thead", h("tr", h("td"), *head)), h("tbody", *rows), class_="correlations"
    )
    rest = f" {count(found.left_out, 'more column')} did not fit here." * bool(found.left_out)
    return [
        h("p", "Correlations", class_="headline"),
        h("p", f"Pick one to see its scatter plot.{rest}", class_="aside"),
        scroller("Correlations", table),
    ]
