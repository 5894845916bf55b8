"""Workbooks, Stata files, archives and encodings, and the limits on all of them."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

import olslab
from tests.support.tables import reader_in, stata, values, workbook, zipped

ROWS = [["x", "y"], [1, 2.4], [2, 3.1], [3, 4.7]]
WANTED = {"x": [1, 2, 3], "y": [2.4, 3.1, 4.7]}
TEXT = "".join(f"{x},{y}\n" for x, y in ROWS)
REPEATED = '<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
FIGURES = "".join(f"{k % 13}.5;{k}\n" for k in range(200))


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def sheet_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book, book.active


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for i, row in enumerate(ROWS):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    return saved(book)


def ods(rows=ROWS):
    """A cell that starts with < is written as it is."""

    def cell(value):
        if str(value).startswith("<"):
            return value
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return f'<table:table-cell office:value-type="{kind}"><text:p>{value}</text:p></table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
    table = f'<table:table table:name="Data">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )


def strict():
    archive = zipfile.ZipFile(io.BytesIO(workbook(Data=ROWS)))

    def renamed(xml):
        usual, new = b"schemas.openxmlformats.org/", b"purl.oclc.org/ooxml/"
        for part in b"spreadsheetml/2006/main", b"officeDocument/2006/relationships":
            xml = xml.replace(usual + part, new + part.replace(b"2006/", b""))
        return xml

    return zipped({name: renamed(archive.read(name)) for name in archive.namelist()})


def with_a_bold_cell_far_away():
    book, sheet = sheet_of(ROWS)
    sheet["XFD1"].font = sheet["A900000"].font = openpyxl.styles.Font(bold=True)
    return saved(book)


FORMATS = {
    "xls": xls,
    "ods": ods,
    "strict": strict,
    "bold cell": with_a_bold_cell_far_away,
    "blank sheet and cover": lambda: workbook(Blank=[], Cover=[["Lab 3"]], Data=ROWS),
    "Stata 114": lambda: stata(WANTED, version=114),
    "Stata 118": lambda: stata({k: np.float32(v) for k, v in WANTED.items()}, version=118),
    "gzip": lambda: gzip.compress(TEXT.encode()),
    "zip": lambda: zipped({"meta/a.csv": TEXT * 9, "__MACOSX/._d.csv": "", "d.csv": TEXT}),
    "zipped workbook": lambda: zipped({"notes.pdf": bytes(9999), "d.xlsx": workbook(Data=ROWS)}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(read, name):
    assert values(read(FORMATS[name]())) == WANTED


def test_a_sheet_with_one_column_of_values_is_found_behind_a_cover(read):
    assert len(read(workbook(Cover=[["Lab 3"]], Data=[["g", "y"], ["a", 1], ["b", 2]])).rows) == 2


def test_another_member_or_sheet(read):
    archive = zipped({"a.csv": TEXT * 2, "b.xlsx": workbook(One=ROWS, Two=[["z"], [5]])})
    assert values(read(archive, member="b.xlsx", sheet="Two")) == {"z": [5]}
    with pytest.raises(olslab.InputError, match="The sheets are One and Two"):
        read(archive, member="b.xlsx", sheet="Three")


def test_a_merged_label_belongs_to_each_of_its_rows(read):
    book, sheet = sheet_of([["g", "y"], ["a", 1], [None, 2], ["b", 4], [None, 8]])
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("A4:A5")
    assert read(saved(book))["g"].tolist() == list("aabb")


def test_a_merged_label_in_an_opendocument_sheet(read):
    blanks = '<table:table-cell table:number-columns-repeated="2"/>'
    label = '<table:table-cell table:number-rows-spanned="2" office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    covered = "<table:covered-table-cell/>"
    rows = [["g", "y"], [label.format("a"), 1], [covered, 2], [label.format("b"), 4], [covered, 8]]
    assert read(ods([[blanks, *row] for row in rows]))["g"].tolist() == list("aabb")


def test_formulas_in_an_opendocument_sheet(read):
    start = '<table:table-cell table:formula="of:=[.A5]*2"'
    saved_value = f'{start} office:value-type="float" office:value="8"/>'
    empty_text = f"{start}><text:p/></table:table-cell>"
    table = read(ods([*ROWS, [4, saved_value], [5, empty_text], [6, f"{start}/>"]]))
    assert table.column("y").values[3] == 8
    assert table.column("y").unreadable == {5: "=[.A5]*2"}


def test_a_formula_with_no_value_is_reported(read):
    table = read(workbook(Data=[*ROWS, [4, "=A5*2"]]))
    with pytest.raises(olslab.InputError, match=r"row 5 \('=A5\*2'\). A formula has no value"):
        olslab.fit(table, "y")


def test_a_percentage_in_a_workbook_is_a_fraction(read):
    fit = olslab.fit(read(workbook(Data=[["x", "y"], [0.1, 10], [0.2, 20], [0.4, 40]])), "y")
    assert fit.predict({"x": ["15%"]})["mean"] == pytest.approx([15])


def test_the_labels_of_a_stata_file(read):
    days = pd.to_datetime(["2024-01-01", "2024-01-03", "2024-01-04"])
    labels = {"sex": {1: "male", 2: "female"}, "age": {99: "refused"}}
    columns = {"sex": [1, 2, 1], "age": [30, 40, 99], "day": days}
    table = read(stata(columns, value_labels=labels, convert_dates={"day": "td"}))
    assert values(table) == {
        "sex": ["male", "female", "male"],
        "age": [30, 40, 99],
        "day": [0, 2, 3],
    }


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("x;µ", "cp1252"),
        ("Дата;Курс доллара", "cp1251"),
        ("Дата;Курс доллара", "koi8-r"),
        ("年月日;平均気温", "cp932"),
        ("地区;产值", "gbk"),
        ("größe;y", "utf-16-le"),
    ],
)
def test_a_few_words_above_many_figures_tell_the_encoding(read, names, encoding, caplog, capsys):
    assert list(read(f"{names}\n{FIGURES}".encode(encoding))) == names.split(";")
    assert (caplog.text, capsys.readouterr().err) == ("", "")


@pytest.mark.parametrize("names", ["Größe;Gewicht", "País;Año", "m²;y"])
def test_a_wrong_guess_changes_no_number_and_is_one_choice_from_right(read, names):
    data = f"{names}\n{FIGURES}".encode("cp1252")
    guessed, chosen = read(data), read(data, encoding="cp1252")
    assert list(chosen) == names.split(";")
    assert [*values(guessed).values()] == [*values(chosen).values()]
    assert "not UTF-8" in guessed.notes[0]


def test_pounds_from_windows(read):
    data = "x,y\n£12,1\n£15,2\n£20,4\n".encode("cp1252")
    assert read(data, encoding="cp1252")["x"].tolist() == [12, 15, 20]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"$FL2@(#) SPSS DATA FILE\0\0", "an SPSS file.*CSV"),
        (gzip.compress(b"RDX3\nX\n\0\0"), "an R data file"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table>", "a web page"),
        (zipped({"word/document.xml": ""}), "a Word document"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (stata(WANTED)[:200], "Stata file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_format(read, contents, message):
    with pytest.raises(olslab.InputError, match=message):
        read(contents)


def with_one_long_string_in_many_cells():
    cells = "".join(f'<c r="A{row}" t="s"><v>0</v></c>' for row in range(1, 2001))
    parts = {"xl/worksheets/sheet1.xml": cells, "xl/sharedStrings.xml": f"<si>{'z' * 30_000}</si>"}
    return zipped({"xl/workbook.xml": "", **parts})


def with_a_value_far_away():
    book, sheet = sheet_of(ROWS)
    sheet["ZZ100000"] = 1
    return saved(book)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "x,y\n" + "1,2\n" * 2_000_000, "2,000,001 lines"),
        (lambda: "\n" * 3_000_000 + TEXT, "lines"),
        (lambda: "1,2,3,4,5,6,7,8,9\n" * 1_200_000, "10,800,000 cells"),
        (lambda: ("1," * 5000 + "1\n") * 3, "5,001 columns"),
        (lambda: TEXT + "4," + "z" * 5_000_000, "5,000,002 characters in one row"),
        (lambda: gzip.compress(bytes(50_000_001), 1), "Unpacked"),
        (with_a_value_far_away, "cells"),
        (lambda: ods([[REPEATED]] * 1000), "16,000,000 cells"),
        (lambda: ods([[REPEATED.replace("/>", f"><text:p>{'z' * 4000}</text:p>")]]), "64.0 MB"),
        (with_one_long_string_in_many_cells, "60.0 MB"),
    ],
)
def test_limits(read, make, message):
    with pytest.raises(olslab.InputError, match=message):
        read(make())


def test_one_very_long_cell(read):
    assert read(f"x,y,note\n1,2,a\n2,3,{'z' * 300_000}\n3,5,b\n")["y"].tolist() == [2, 3, 5]


def test_very_long_text_is_no_category(read):
    table = read(f"x,y,note\n1,2,a\n2,3,{'z' * 1001}\n3,5,b\n4,4,a\n5,7,b\n")
    assert olslab.fit(table, "y").terms == ["Intercept", "x"]
    with pytest.raises(olslab.InputError, match="over 1,000 characters"):
        olslab.fit(table, "y", ["note"])
