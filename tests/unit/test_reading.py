"""Finding the table in files as people save and type them."""

import datetime
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olslab
from tests.support.tables import CLASS, reader_in, values, workbook

CLEAN = "größe,y\n1200.5,2\n-3.25,4.5\n1000000,6\n"
WANTED = {"größe": [1200.5, -3.25, 1000000], "y": [2, 4.5, 6]}
BODY = CLEAN.partition("\n")[2]
FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "double colons": CLEAN.replace(",", "::"),
    "MATLAB's comments": "% made by hand\n% größe, y\n" + BODY.replace(",", " "),
    "tabs": CLEAN.replace(",", "\t"),
    "comma and space": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas, spaces": CLEAN.replace(",", "  ").replace(".", ","),
    "decimal commas, quoted": 'größe,y\n"1200,5",2\n"-3,25","4,5"\n1000000,6\n',
    "thousands": 'größe,y\n"1,200.5",2\n-3.25,4.5\n"1,000,000",6\n',
    "thousands, points": "größe;y\n1.200,5;2\n-3,25;4,5\n1.000.000;6\n",
    "thousands, spaces": "größe;y\n1\u202f200,5;2\n−3,25;4,5\n1\xa0000\xa0000;6\n",
    "thousands, lakh": 'größe,y\n"1,200.5",2\n-3.25,4.5\n"10,00,000",6\n',
    "currency and percent": 'größe,y\n"$1,200.50",2%\n($3.25),4.5%\n"$1,000,000",6 %\n',
    "euros": "größe;y\n1.200,50 €;2\n-3,25 €;4,5\n1.000.000,00 €;6\n",
    "aligned": "   größe    y\n  1200.5    2\n   -3.25  4.5\n 1000000    6\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Results, spring term\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "comments": "# made by hand, 2024\n" + CLEAN,
    "units": "größe,y\n(cm),(kg)\n" + BODY,
    "footer": CLEAN + "\nSource: the lab book\n",
    "total": "name,größe,y\na,1200.5,2\nb,-3.25,4.5\nc,1000000,6\nTotal,1001197.25,12.5\n",
    "units in words": "größe,y\nmetres,seconds\n" + BODY,
    "units, dashed": "größe,y\nmA,-\n" + BODY,
    "units, all dashed": "größe,y\n-,-\n" + BODY,
    "full-width digits": CLEAN.replace("1200.5", "１２００．５"),
    "units in each cell": "größe,y\n1200.5 kg,2\n-3.25 kg,4.5\n1000000 kg,6\n",
    "preamble": "Name,Sam\nGroup,4\n" + CLEAN,
    "preamble of values": "Experiment,3\nDate,2024-03-01\n\n" + CLEAN,
    "an id": "größe,Student ID,y\n1200.5,1001,2\n-3.25,1002,4.5\n1000000,1003,6\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "index": ",größe,y\n0,1200.5,2\n1,-3.25,4.5\n2,1000000,6\n",
    "R row names": '"größe" "y"\n"a 1" 1200.5 2\n"b" -3.25 4.5\n"c" 1000000 6\n',
    "R print": (
        "             größe   y\nMazda RX4   1200.5   2\nValiant      -3.25 4.5\nFiat X1 9  "
        "1000000   6\n"
    ),
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "trailing separators": "größe,y\n" + BODY.replace("\n", ",\n"),
    "all trailing": CLEAN.replace("\n", ",,\n"),
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "Markdown": "| größe | y |\n|---|---:|\n| 1200.5 | 2 |\n| -3.25 | 4.5 |\n| 1000000 | 6 |\n",
    "savetxt": "# größe y\n" + BODY.replace(",", " "),
    "short header": "größe y\n1200.50 2\n-3.2500 4.5\n1000000 6\n",
    "across": "größe\t1200.5\t-3.25\t1000000\ny\t2\t4.5\t6\n",
    "across, placed": "Results\n,größe,1200.5,-3.25,1000000\n,y,2,4.5,6\nSource: the lab\n",
    "lists": "größe: 1200.5, -3.25, 1000000\ny: 2, 4.5, 6\n",
    "lists in Python": "größe = np.array([1200.5,-3.25,1000000])\r\ny = [2, 4.5, 6]",
    "sums beside": "größe,y,,,\n1200.5,2,,Slope,3\n-3.25,4.5,,Mean y,4.17\n1000000,6,,Total,12.5\n",
    "each line one cell": "".join(f'"{line}"\n' for line in CLEAN.split()),
    "powers of ten": "größe,y\n1.2005 × 10^3,2\n-3.25D+00,4.5\n1x10^6,6\n",
    "invisible marks": CLEAN.replace("-3.25", "\u202d-3.25\u202c").replace("6", "6\u200b"),
    "units, unevenly": "größe,y\n1200.5 kg,2\n-3.25kg,4.5\n1000000,6\n",
    "pandas print": "      größe    y\n0    1200.5  2.0\n1     -3.25  4.5\n2   1000000  6.0\n"
    "\n[3 rows x 2 columns]\n",
    "comment as header": "#Made up\n#größe, y\n" + BODY,
    "three headers": ",Site A\ngröße,y\n,quality\n" + BODY,
    "a second table": CLEAN + "\nBy year\ngröße,y\n7,8\n9,1\n",
    "a smaller table first": "a,b,c\n1,2,3\n\n" + CLEAN,
    "pages": "Results\n" + CLEAN.replace("-3.25", "\nResults\ngröße,y\n-3.25"),
    "a long preamble": "These words, and more, come first.\n" * 300 + "\n" + CLEAN,
    "a caption before the names": "Data:  größe    y\n      1200.5    2\n       -3.25  4.5\n"
    "     1000000    6\n",
    "footnote marks": CLEAN.replace("-3.25", "-3.25*").replace("6", "6#"),
    "the end of a DOS file": CLEAN + "\n" * 99 + "\x1a",
    "a debt": CLEAN.replace("-3.25", "3.25-"),
    "header again": CLEAN.replace("-3.25", "größe,y\n-3.25"),
}


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


@pytest.mark.parametrize("form", FORMS)
def test_forms(read, form):
    assert values(read(FORMS[form])) == WANTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert [*values(read(CLEAN.encode(encoding))).values()] == [*WANTED.values()]
    assert values(read(CLEAN.encode(encoding), encoding=encoding)) == WANTED
    assert list(read("вес,y\n1,2\n".encode("cp1251"), encoding="cp1251")) == ["вес", "y"]
    guessed = any("not UTF-8" in note for note in read(CLEAN.encode(encoding)).notes)
    assert guessed == (encoding == "cp1252")


def test_workbook(read):
    rows = [["Results"], [], ["day", "größe", "y"]]
    rows += [
        [datetime.date(2024, 1, d), *row]
        for d, *row in zip([1, 3, 9], *WANTED.values(), strict=True)
    ]
    table = read(workbook(Notes=[["About this file"]], Data=rows))
    assert values(table) == WANTED | {"day": [0, 2, 8]}
    assert list(table.rows) == [4, 5, 6]


def test_names(read):
    assert list(read(BODY)) == ["column 1", "column 2"]
    assert len(read(BODY).rows) == 3
    assert list(read("x,x,y\n1,2,3\n")) == ["x", "x (2)", "y"]
    assert list(read("land,2019,2020\nA,1.5,2\nB,3,1\nC,4,4\n")) == ["land", "2019", "2020"]
    assert values(read(",0,1\n0,1.5,2\n1,3,1\n2,4,4\n")) == {"0": [1.5, 3, 4], "1": [2, 1, 4]}
    assert list(read("1,2\n3,4\n", header=1)) == ["1", "2"]


def test_a_first_row_of_data_is_never_lost(read):
    assert len(read("1,NA,3\n4,5,6\n7,8,9\n").rows) == 3
    assert len(read("a,b,c\nNA,NA,NA\n4,5,6\n7,8,9\n").rows) == 3
    assert len(read("x,y\n1,\n4,5\n7,8\n").rows) == 3
    assert len(read("x,y\n1o,2\n4,5\n7,8\n").rows) == 3
    assert len(read("x,y\n1900,1950\n4,5\n7,8\n").rows) == 3


@pytest.mark.parametrize("remarked", [0, 5])
def test_a_remark_makes_no_row_a_footer(read, remarked):
    rows = [
        [name, "F", "Art", int(x), int(y)] for name, x, y in (r.split(",") for r in CLASS.split())
    ]
    rows[remarked].append("late")
    assert len(read(workbook(Data=[["name", "sex", "major", "x", "y", "note"], *rows])).rows) == 6


def test_names_with_spaces_above_wide_gaps(read):
    table = read("   study hours  score\n0            1     55\n1            2     61\n")
    assert values(table) == {"study hours": [1, 2], "score": [55, 61]}
    assert list(read("Time (s)   Distance (m)\n1          2\n2          5\n")) == [
        "Time (s)",
        "Distance (m)",
    ]


def test_only_a_table_that_runs_across_is_turned(read):
    across = read("Month,Jan,Feb,Mar,Apr,May\nAds,10,12,11,15,17\nSales,65,70,78,85,\n")
    assert across["Ads"].tolist() == [10, 12, 11, 15, 17]
    assert list(read("Name,a,b,c,d\nAnn,1,2,3,4\nBob,2,3,4,7\n")) == ["Name", *"abcd"]
    assert list(read("a,b,,c\n1,2,,3\n4,5,,7\n")) == ["a", "b", "c"]


def test_lines_in_one_column_of_a_workbook(read):
    rows = [[line.replace(",", ";")] for line in CLEAN.split()]
    assert values(read(workbook(Data=rows))) == WANTED
    assert list(read(workbook(Data=[["height, cm"], [170], [180]]))) == ["height, cm"]


@pytest.mark.parametrize("text", ["(1, 2)\n(-3, 4.5)\n", "(1,2), (-3,4.5)", "(1; 2) (-3; 4,5)"])
def test_points_as_a_textbook_lists_them(read, text):
    assert values(read(text)) == {"column 1": [1, -3], "column 2": [2, 4.5]}


def test_a_row_of_units_may_leave_most_columns_blank(read):
    assert read("a,b,c,y\n,,-,$\np,q,1,2\nr,s,3,5\n")["y"].tolist() == [2, 5]


def test_numbers_like_years_are_names_only_above_numbers_that_are_not(read):
    assert len(read("1950,2000\n850,900\n1200,1350\n1500,1600").rows) == 4
    table = read("2019,2020\n3.1,3.4\n2.2,2.1\n5,6")
    assert list(table) == ["2019", "2020"]
    assert "taken for names" in table.notes[0]


def test_remarks_and_side_sums_take_no_rows_with_them(read):
    table = read("x,y,notes,\n1,2,ill,slope\n2,4,,0.7\n3,5,late,\n4,4,,\n5,7,ill,\n6,6,,")
    fit = olslab.fit(table, "y")
    assert (fit.n, fit.terms) == (6, ["Intercept", "x"])
    assert "notes (missing in 3 of 6 rows)" in fit.notes[0]
    assert olslab.fit(table, "y", ["notes"]).n == 3


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 values"),
        ("x y z\n1 2 3\n40 5\n700 8 9\n1 2 3\n", "Row 3 has 2 values"),
        ("a b c\n5 40 63\n7 2 38\n3 82\n1 15 56", "Row 4 has 2 values"),
        ("x,y\n1,2,1\n2,3,9\n3,6,2\n", "decimal comma"),
        ('{"x": [1, 2]}', "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text table"),
        ("g,y\n\x1b[32mnorth\x1b[0m,1\nsouth,2\n", "colour codes"),
        ("g|x|y\na|1|2\nb3|4\nc|5|7\n", "Row 3 has 2 values"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (b"PK\3\4 cut short", "damaged"),
    ],
)
def test_refusals(read, contents, message):
    with pytest.raises(olslab.InputError, match=message):
        read(contents)


def test_size_limits(read):
    with pytest.raises(olslab.InputError, match="limit is 50 MB"):
        read(bytes(50_000_001))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(51_000_000))
    with pytest.raises(olslab.InputError, match="Unpacked"):
        read(bomb.getvalue())


PIECES = [
    *',,,;\t \n\n\n"#-.%$()|',
    "\r",
    "1",
    "23",
    "4.5",
    "1e999",
    "NA",
    "x",
    "y",
    "é",
    "²",
    "1/2/2024",
    "1:30",
    "Jan-23",
    "Total",
    "Average",
    "2 kg",
    "-999",
    "20240131",
    "---",
]


@settings(max_examples=600)
@given(
    st.one_of(
        st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode()),
        st.binary(),
    )
)
def test_any_file_gives_a_fit_or_a_clear_error(tmp_path_factory, contents):
    path = tmp_path_factory.getbasetemp() / "fuzz"
    path.write_bytes(contents)
    try:
        table = olslab.read_table(path)
        fit = olslab.fit(table, [*table][-1])
    except olslab.InputError as error:
        message = str(error)
    else:
        message = fit.summary()
        assert np.isfinite(list(fit.coefficients.values())).all()
    assert message.endswith((".", "?"))


@pytest.mark.parametrize("divider", [",", ", ", "\t"])
def test_one_year_among_names_is_a_name(read, divider):
    rows = ["Country_Name,Series_Name,2019", "Chad,GDP,3.5", "Peru,GDP,12", "Laos,GDP,7"]
    table = read("\n".join(rows).replace(",", divider))
    assert list(table) == rows[0].split(",")
    assert "taken for names" in table.notes[0]


def test_years_in_a_table_of_years_are_data(read):
    table = read("name,born,died\nA,NA,1910\nB,1900,1905\nC,1822,1890\nD,1910,1920\n")
    assert table["died"].tolist() == [1910, 1905, 1890, 1920]


def test_a_word_in_the_last_row_is_reported(read):
    assert read("y\n1\n4\n2\nabsent\n").notes == ("Not read as data: row 5 ('absent').",)


def test_a_preamble_with_figures_above_a_table_with_no_names(read):
    rows = (" ".join(str(i * j % 7 + 0.5) for j in range(10)) for i in range(1, 6))
    table = read("Kew\n51.5 12 m high\n" + "\n".join(rows))
    assert (list(table.rows), len(table)) == ([3, 4, 5, 6, 7], 10)


def test_cells_cut_at_their_decimal_commas_are_refused(read):
    text = "x,y,,\n1,5,2,25\n2,3,75,\n4,5,6,5\n"
    with pytest.raises(olslab.InputError, match=r"Row 2 has 4 values.*decimal comma"):
        read(text)
    assert len(read(text, columns=(1, 4))) == 4


def test_a_long_file_is_read_as_carefully_in_the_middle(read):
    rows = [f"{k},{k % 7}.5" for k in range(600)]
    plain = read("x,y\n" + "\n".join(rows))
    assert plain["y"].tolist() == [k % 7 + 0.5 for k in range(600)]
    assert read("x,y\n" + "\n".join(rows), decimal=",").column("y").unreadable
    rows[300:300] = ["# 2 were lost", "x,y", "7,l.5"]
    table = read("x,y\n" + "\n".join(rows))
    assert (len(table.rows), table.column("y").unreadable) == (601, {300: "l.5"})


def test_a_second_table_under_years_in_the_middle_of_a_long_file(read):
    rows = "".join(f"p{k},{k % 7}.5,{k % 5}\n" for k in range(300))
    table = read(f"land,x,y\n{rows}{rows}\nBy year\nland,2019,2020\n{rows}")
    assert len(table.rows) == 600
    assert "more than one table" in table.notes[0]


def test_asterisks_that_fill_an_aligned_column_are_missing(read):
    rows = ["year  jan  feb  mar", "1990   12*****   31", "1991   14   25   33"]
    table = read("\n".join([*rows, "1992   11   22   36", "1993   17**********"]))
    assert table["jan"].tolist() == [12, 14, 11, 17]
    assert table["feb"].tolist() == pytest.approx([np.nan, 25, 22, np.nan], nan_ok=True)


def test_a_last_row_named_like_the_rest_is_no_caption(read):
    assert len(read("g,x,y\nUS: wind,1,2\nUS: coal,3,5\nUS: gas,4,4\nUS: sun,,7\n").rows) == 4


def test_a_number_sign_may_name_a_column(read):
    assert list(read("#,x,y\n1,2,3\n2,4,7\n")) == ["#", "x", "y"]


def test_a_column_that_is_mostly_nan_is_still_numbers(read):
    assert read("x,y\n1.5,NaN\n2,NaN\n3,NaN\n4,7\n5,NaN\n")["y"][3] == 7
