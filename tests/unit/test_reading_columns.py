"""What cells are read as: numbers, dates, times and categories."""

import numpy as np
import pytest

import olslab
from tests.support.tables import CLASS, reader_in


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


def test_firsts_of_months_and_school_years(read):
    for form in "{}/1/2023", "01/{:02}/2023":
        table = read("t,y\n" + "".join(f"{form.format(month)},1\n" for month in (1, 2, 3)))
        assert table["t"].tolist() == [0, 31, 59]
    assert read("t,y\n2010-11,1\n2011-12,2\n2012-13,4\n")["t"].tolist() == [2010, 2011, 2012]
    assert read("t,y\n2010-11,1\n2010-12,2\n2011-01,4\n")["t"].tolist() == [0, 30, 61]


def test_capitals_make_no_new_level_unless_they_are_the_point(read):
    def levels(cells, **options):
        text = "g,y\n" + "".join(f"{cell},1\n" for cell in cells.split() * 2)
        return read(text, **options).column("g").levels

    assert levels("male Male Male Female") == ("Female", "Male")
    assert levels("male Male Female", kinds={"g": "category-exact"}) == ("Female", "Male", "male")
    assert levels("AA Aa aa") == ("AA", "Aa", "aa")
    assert levels("Café Cafe\u0301 Café. Ｃafé Tea") == ("Café", "Tea")
    assert levels("A a") == ("A", "a")
    assert levels("1A 1B 2A 2B") == ("1A", "1B", "2A", "2B")


def test_a_wrong_unit_is_reported_by_row(read):
    with pytest.raises(olslab.InputError, match=r"x is not a number in row 4 \('300 g'\)"):
        olslab.fit(read("x,y\n1 kg,2\n2 kg,4\n300 g,5\n1 kg,4\n2 kg,7\n"), "y")
    assert "one unit" in read("x,y\n" + "900k,1\n1.2M,2\n3M,4\n400k,3\n" * 2).column("x").note


def test_a_code_for_no_value_is_pointed_out_and_can_be_dropped(read):
    text = "x,y\n1,2\n2,-999\n3,5\n4,4\n5,7\n"
    assert "has -999" in read(text).column("y").note
    assert olslab.fit(read(text, kinds={"y": "number-codes"}), "y").dropped_rows == [3]
    assert read("x,y\n1,499\n2,999\n3,1299\n4,799\n").column("y").note is None


def test_postcodes_are_no_quantities(read):
    assert read("zip,y\n48067,1\n02460,2\n98107-2117,4\n").column("zip").kind == "label"
    assert read("pay,y\n48067,1\n12460,2\n98107,4\n").column("pay").kind == "number"


def test_dates_with_no_separators(read):
    assert read("t,y\n20240130,1\n20240131,2\n20240201,4\n")["t"].tolist() == [0, 1, 2]
    assert read("month,y\n202311,1\n202312,2\n202401,4\n")["month"].tolist() == [0, 30, 61]
    assert read("price,y\n202311,1\n202312,2\n202401,4\n")["price"][0] == 202311
    assert read("people,y\n20240130,1\n19874456,2\n20110301,4\n")["people"][0] == 20240130


@pytest.mark.parametrize(
    "form", ["850;1|900;2|1.200;3", "850;1|900;2|1,200;3", "850\t1|900\t2|1.200\t3"]
)
def test_hundreds_go_on_into_thousands(read, form):
    table = read(form.replace("|", "\n"))
    assert table["column 1"].tolist() == [850, 900, 1200]
    assert "could be read two ways" in table.column("column 1").note
    assert read("850,1\n900,2\n1.200,3")["column 1"][2] == 1.2


def test_a_fraction_among_percentages_is_named(read):
    note = read("x,y\n52%,1\n0.55,2\n61%,4").column("x").note
    assert "'52%' was read as 52" in note
    assert "'0.55' has no percent sign" in note


def test_two_digit_years_keep_together(read):
    for years, first in (
        ([65, 70, 85], 1965),
        ([45, 50, 55], 1945),
        ([98, 99, 1], 1998),
        ([5, 24, 30], 2005),
    ):
        table = read("x,y\n" + "".join(f"15/01/{year:02},1\n" for year in years))
        assert table.column("x").origin == f"{first}-01-15"
        assert (np.diff(table["x"]) > 0).all()


def test_one_cell_with_the_other_decimal_mark_is_not_a_thousand_times_larger(read):
    for text in "x\ty\n1\t2.15\n2\t3.9\n3\t6,125\n4\t7.8", "x;y\n1;2,1\n2;3,9\n3;6.200\n4;7,8":
        with pytest.raises(olslab.InputError, match="y is not a number in row 4"):
            olslab.fit(read(text), "y")
    assert read("x\ty\n1\t200.5\n2\t390.5\n3\t1,125\n4\t780")["y"][2] == 1125


def test_columns_that_cannot_be_features_are_explained(read):
    with pytest.raises(olslab.InputError, match=r"t \(text such as 'Jan-05'\)"):
        olslab.fit(read("t,y\nJan-05,1\nJan-06,2\nJan-07,4"), "y")
    with pytest.raises(olslab.InputError, match="y is not a number in row 2"):
        olslab.fit(read("name,x,y\nZed,none,absent\n" + CLASS), "y")
    assert olslab.fit(read("f,y\n+,1\n-,2\n+,4\n-,3"), "y").terms == ["Intercept", "f[-]"]


def test_missing_values(read):
    table = read(
        "x,y,z\n"
        + "".join(f"{x},{i},\n" for i, x in enumerate([1, "", "NA", 3, "N/A", "NaN", "?", 8]))
    )
    fit = olslab.fit(table, "y")
    assert (fit.n, fit.dropped, fit.dropped_rows) == (3, 5, [3, 4, 6, 7, 8])


@pytest.mark.parametrize("typo", ["1O", "3..5", "1_000", "4,5", "#DIV/0!", "1,23,4"])
def test_a_typo_is_reported_by_row(read, typo):
    text = f'x,y\n1.5,1\n2.5,3\n"{typo}",4\n4.5,4\n'
    with pytest.raises(olslab.InputError, match="x is not a number in row 4"):
        olslab.fit(read(text), "y")
    assert olslab.fit(read(text, kinds={"x": "number-skip"}), "y").dropped_rows == [4]


def test_an_ambiguous_number_is_explained_and_can_be_changed(read):
    text = "x\ty\n1,234\t1\n2,500\t2\n3,100\t4\n"
    assert read(text)["x"][0] == 1234
    assert "could be read two ways" in read(text).column("x").note
    assert read(text, decimal=",")["x"][0] == 1.234
    assert read("x,y\n1.234,1\n2.500,2\n").column("x").note is None
    assert read("x;y\n1.234;1,5\n2.500;2\n")["x"][0] == 1234


def test_dates(read):
    for days in (
        "2024-01-31,2024-02-02",
        "31/01/2024,02/02/2024",
        "1/31/24,2/2/24",
        "31 Jan 2024,2 Feb 2024",
    ):
        assert read("day,y\n{},1\n{},2\n".format(*days.split(",")))["day"].tolist() == [0, 2]
    text = "day,y\n01/02/2024,1\n01/03/2024,2\n"
    assert "could be read two ways" in read(text).column("day").note
    assert read(text, kinds={"day": "date-dmy"})["day"][1] == 29
    assert read(text, kinds={"day": "date-mdy"})["day"][1] == 1


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("Nov-99 Dec-99 Jan-00", [0, 30, 61]),
        ("11/1999 12/1999 1/2000", [0, 30, 61]),
        ("2023Q4 2024-Q1 Q2/2024", [0, 92, 183]),
    ],
)
def test_months_and_quarters(read, cells, days):
    assert read("t,y\n" + "".join(f"{cell},1\n" for cell in cells.split()))["t"].tolist() == days


@pytest.mark.parametrize(
    ("cells", "wanted", "said"),
    [
        ("0:30|1:00|12:15", [0.5, 1, 12.25], "before the colon"),
        ("0:30.6|1:00|NA", [0.51, 1, np.nan], "before the colon"),
        ("12:30 AM|9:15 am|12:00 p.m.|1:45pm", [0.5, 9.25, 12, 13.75], "hours"),
        ("00:45:00|1 day, 2:00:36|23:00:00", [0.75, 26.01, 23], "hours"),
        ("11:30|12:00|12:30|1:00|1:30", [11.5, 12, 12.5, 1, 1.5], "before the colon"),
        ("22:00|23:00|0:30", [22, 23, 0.5], "before the colon"),
        ("11:45 PM|12:30 AM|1:15 AM|10:00 PM", [23.75, 0.5, 1.25, 22], "hours"),
        ("4:30|5:00|4:15", [4.5, 5, 4.25], "before the colon"),
        ("45:00|57:00|1:06:00", [0.75, 0.95, 1.1], "minutes and seconds"),
        ("9:30|10:15|11:06:00", [9.5, 10.25, 11.1], "hours and minutes"),
    ],
)
def test_times(read, cells, wanted, said):
    table = read("t\ty\n" + "".join(f"{cell}\t1\n" for cell in cells.split("|")))
    assert table["t"].tolist() == pytest.approx(wanted, nan_ok=True)
    assert said in table.column("t").note


def test_a_typo_among_times_is_reported_by_row(read):
    with pytest.raises(olslab.InputError, match=r"t is not a number in row 3 \('1.30'\)"):
        olslab.fit(read("t,y\n0:30,1\n1.30,2\n2:30,4\n3:00,4"), "y")
