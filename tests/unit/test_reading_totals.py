"""Rows that sum up others are left out, and rows that only sound like it are not."""

import pytest

import olslab
from tests.support.tables import CLASS, reader_in


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


@pytest.mark.parametrize(
    ("text", "n"),
    [
        (CLASS + "Mean,3.5,62.2\nSD,1.87,7.7", 6),
        (CLASS + "Total,21,373\nAverage,3.5,62.2\nMax,6,71", 6),
        (CLASS + "Total (all),21,373", 6),
        (CLASS + "Class average,3.5,62.2", 6),
        (CLASS + "\n,21,373", 6),
        ("Total,21,373\n" + CLASS, 6),
        (CLASS + "Suma,21,373\nPromedio,3.5,62.2", 6),
        (CLASS + "Σ,21,373", 6),
        (CLASS + "Total,99,999", 7),
        (CLASS.replace("Di", "Subtotal,6,168\nDi"), 6),
        (CLASS.replace("Di", "A Total,6,168\nDi") + "B Total,15,205\nGrand Total,21,373", 6),
        (CLASS.replace("Di", "Mean,2,56\nDi") + "Mean,5,68.3\nMean,3.5,62.2", 6),
        (CLASS.replace("Bob", "Total,1,52\nBob") + "Total,20,321", 6),
        (CLASS + "Mean,3.5,62.2\nS.D.,1.87,7.7\nCV,0.5,0.1\nStandard Error,0.8,3.2", 6),
        (CLASS + "Lowest,1,52\nHighest,6,71", 6),
        (CLASS + "Total/Avg,3.5,373", 6),
        (CLASS + "Overall,3.5,62.2", 6),
        (CLASS + "Total (all),22,374", 6),
        (CLASS + ",21,373\n,3.5,62.2", 6),
        (CLASS + "SD,1,52", 7),
        (CLASS + "Max,6,71", 7),
        (CLASS + "Max,7,75\nTotal,28,448", 7),
        (CLASS + "SD,7,80", 7),
        (CLASS + "Total Recall,7,80", 7),
        (CLASS + "Ann,7,80", 7),
    ],
)
def test_summary_rows_are_not_data_but_names_like_them_are(read, text, n):
    fit = olslab.fit(read("name,x,y\n" + text), "y")
    assert (fit.n, fit.terms) == (n, ["Intercept", "x"])


@pytest.mark.parametrize(
    "levels",
    [
        "Good Average Poor Good Poor Average",
        "Good Good Poor Poor Average Average",
        "Average Good Good Poor Poor Average",
        "Good Good Poor Poor Good Average",
        "Total Men Women Men Women Total",
    ],
)
def test_a_level_that_sounds_like_a_summary_is_data(read, levels):
    rows = (f"{a},{row[-4:]}" for a, row in zip(levels.split(), CLASS.split(), strict=True))
    table = read("level,x,y\n" + "\n".join(rows))
    assert table["level"].tolist() == levels.split()
    doubtful = levels.startswith("Total") or levels.count("Average") == 1
    assert any("perhaps a summary" in note for note in table.notes) == doubtful


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "xs", [(0, 1, 2, 3), (1, 2, 3, 6), (0, 10, 20, 30, 60), (0, 1, 2, 3, 4, 10)]
)
def test_a_short_table_that_ends_in_its_sum_by_chance_is_whole(read, xs, line_end):
    table = read("x,y\n" + "".join(f"{x},{2 * x}{line_end}" for x in xs))
    assert table["x"].tolist() == list(xs)
    assert "perhaps a summary" in table.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        "Good,3,4 Average,3,4 Poor,1,2 Good,5,5 Poor,2,2 Good,4,5",
        "Good,10,20 Good,14,30 Average,12,25 Poor,16,28 Good,18,40 Poor,9,15",
        "Good,10,20 Good,14,30 Good,12,25 Average,12,25 Poor,18,40 Poor,9,15",
    ],
)
def test_a_rating_that_equals_the_mean_above_it_is_data(read, rows):
    assert len(read("g,x,y\n" + rows.replace(" ", "\n")).rows) == 6


def test_a_last_label_that_is_not_borne_out_is_named(read):
    assert "row 8 ('Class average" in read(f"name,x,y\n{CLASS}Class average,3.5,66").notes[0]


def test_a_last_row_with_no_label(read):
    scores = "x,y\n1,52\n2,55\n3,61\n4,70\n6,72\n"
    assert olslab.fit(read(scores + "16,310"), "y").coefficients["x"] == pytest.approx(4.39189189)
    assert olslab.fit(read(scores + "16,99"), "y").n == 6
    assert read(scores + "3.2,62").notes == (
        "Read as data, but perhaps a summary: row 7 ('3.2 62').",
    )
    assert read(scores + "3.2,64").notes == ()
    many = "x,y\n" + "1,2\n3,5\n" * 1000
    assert [len(read(many + last).rows) for last in ("4000,7000", "4000,1", "2,4")] == [
        2000,
        2001,
        2001,
    ]
