"""No value changes on a hunch, and whatever the reader decides can be seen and overridden."""

import json
import shlex

import numpy as np
import pytest

import olslab
from olslab.blocks.reading.fields import fields_for, options_of
from olslab.cli import main
from olslab.site.lesson.previews import text_of
from tests.support.tables import reader_in, values, workbook

LINE = "x,y\n1,2\n2,4\n3,5\n4,4\n"
TWO_TABLES = "Monthly\n" + LINE + "\nAnnual\nx,y\n10,20\n20,50\n"
DOUBTFUL = {
    "table": TWO_TABLES,
    "joined": LINE + LINE,
    "skipped": LINE + "\nMore,9\n",
    "summary": "name,x\nA,1\nB,2\nC,5\nTotal,8\n",
    "like a summary": "name,x\nA,1\nB,2\nC,5\nTotal,3\n",
    "odd header": "land,2019,2020\nA,1,2\nB,3,1\n",
    "no header": "1,2\n3,4\n5,7\n",
    "odd start": "94255,2018\n" + "1,2\n3,4\n5,7\n" * 9,
    "turned": "x,1,2,3,4\ny,2,4,5,4\n",
    "beside": "x,y,,,\n1,2,,Slope,3\n2,4,,,\n3,5,,,\n",
    "mark": "x\ty\n1,234\t1\n2,500\t2\n",
    "date order": "day,y\n01/02/2024,1\n01/03/2024,2\n",
    "two parts": "t,y\n45:00,1\n57:00,2\n1:06:00,3\n",
    "spelling": "g,y\nmale,1\nMale,2\nMale,3\nFemale,4\nFemale,4\n",
    "missing level": "g,y\nNA,1\nEU,2\nAS,3\nEU,5\nAS,1\n",
    "marks": LINE + "5,7.5#\n",
    "code": LINE + "5,-999\n",
}


@pytest.fixture
def read(tmp_path):
    return reader_in(tmp_path)


def contents(table):
    return repr([(name, column.as_array().tolist()) for name, column in table.columns.items()])


@pytest.mark.parametrize("topic", DOUBTFUL)
def test_each_doubt_offers_another_reading(read, topic, tmp_path, capsys):
    table = read(DOUBTFUL[topic])
    [decision] = [d for d in table.decisions if d.topic == topic]
    assert decision.notable
    other = read(DOUBTFUL[topic], **options_of(fields_for(decision, decision.others[0])))
    assert contents(other) != contents(table)

    main(["read", str(tmp_path / "data")])
    flags = capsys.readouterr().out.partition(f"{decision}\n  or: ")[2].splitlines()[0]
    main(["read", str(tmp_path / "data"), "--json", *shlex.split(flags)])
    printed = json.loads(capsys.readouterr().out)
    assert [[d["topic"], d["rows"]] for d in printed] == [
        [d.topic, list(d.rows)] for d in other.decisions
    ]


def test_corrections(read):
    assert values(read(TWO_TABLES, header=9)) == {"x": [10, 20], "y": [20, 50]}
    assert values(read(TWO_TABLES, rows=(4, 5))) == {"x": [2, 3], "y": [4, 5]}
    assert values(read(LINE, columns=(2, 2), skip=[3])) == {"y": [2, 5, 4]}
    assert values(read(LINE, cells={"B3": 70, "a1": "dose"}))["dose"] == [1, 2, 3, 4]
    assert read(LINE, cells={"B3": 70})["y"][1] == 70
    assert np.isnan(read(LINE + "5,gone\n", missing=["gone"])["y"][4])
    table = read(LINE + "5,4.0\n", missing={"y": [4]})
    assert (np.isnan(table["y"]).sum(), np.isnan(table["x"]).sum()) == (3, 0)
    assert read(LINE + "5,7.5 (p)\n", kinds={"y": "number-marked"})["y"][4] == 7.5


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("x;y\n1;2,1\n2;3.125\n3;6.250\n4;7,8\n5;9,1\n", "3.125"),
        ("x,y\n1,1.2M\n2,1.7M\n3,950000\n4,2.2M\n5,2.5M\n", "950000"),
        ("x,y\n10,3-\n12,3\n15,4-\n19,4\n22,5\n", "3-"),
        ("y\tname\nabsent\tAnn\n41\tBob\n63\tAnn\n77\tBob\n", "absent"),
        ('x,y\n1,2\n2,"4\n3,5\n4,4\n', '"4'),
    ],
)
def test_a_cell_that_is_in_doubt_is_reported_and_not_changed(read, text, cell):
    assert cell in read(text).column("y").unreadable.values()


def test_only_the_code_that_is_far_from_the_rest_is_missing(read):
    text = "y\n799\n899\n950\n999\n1099\n1299\n-999\n"
    assert np.isnan(read(text, kinds={"y": "number-codes"})["y"]).tolist() == [False] * 6 + [True]


def test_rows_that_look_like_something_else(read):
    assert len(read("Ann,1850,1990\nBob,2100,2300\nCy,1700,1750\n").rows) == 3
    assert read("<0.1,2\n2,4\n3,7\n").column("column 1").unreadable == {0: "<0.1"}
    assert len(read('x,y,c\n1,2,"Ill.\nNotes, videos, papers."\n2,4,\n3,5,\n').rows) == 3
    assert list(read("地区,2032年,2031年\n甲,2.4,1.5\n乙,3.1,2.5\n")) == [
        "地区",
        "2032年",
        "2031年",
    ]
    survey = 'Q1,Q2,Q3\nHow tall?,How far?,How old?\n"{""id"":1}","{""id"":2}",{}\n1,2,3\n4,5,7\n'
    assert values(read(survey)) == {"Q1": [1, 4], "Q2": [2, 5], "Q3": [3, 7]}
    assert list(read("From,To,2018,2019,2018\n0,29,155,148,3\n30,34,47,59,5\n"))[:2] == [
        "From",
        "To",
    ]
    assert len(read("a,b,c\n1,2,3\n4,5,7\nlow,middle,high\n").rows) == 2
    assert len(read("Births in Vienna, by month\n .47\n .48\n .49\n")) == 1
    assert "are absent" in read("height, cm,mass\n170,60\n180,75\n").notes[0]
    assert list(read("x,y\n1,\n2,\n3,5\n4,\n")) == ["x", "y"]
    cars = (
        '18.0   8   307.0\t"ford torino"\n15.0   8   ?  \t"amc rebel sst"\n9.5   4   97.0\t"vw"\n'
    )
    assert read(cars)["column 2"].tolist() == [8, 8, 4]
    assert len(read("x,y\n" + "1,2\n3,5\n" * 150 + "\n1 A footnote,\n").rows) == 300


def shown(kernel, contents, **fields):
    data = contents.encode() if isinstance(contents, str) else contents
    (kernel.uploads / "a.csv").write_bytes(data)
    stamp = str(hash(data))
    return kernel("read", data={"id": "own", "file": "a.csv", "stamp": stamp, "fields": fields})


def test_the_choices_that_version_1_stored(kernel):
    book = workbook(One=[["a", "b"], [1, 2], [3, 4]], Two=[[0, 0], ["g", "y"], [1, 2], [2, 4]])
    fields = {"sheet": "Two", "header": "2", "kind:g": "category", "decimal": "", "encoding": ""}
    result = shown(kernel, book, **fields)
    assert result["size"] == "2 rows and 2 columns"
    assert "2 levels" in text_of(result["grid"])
    assert shown(kernel, LINE, header="0")["size"] == "5 rows and 2 columns"


def test_rows_with_unreadable_cells_can_be_left_out_together(kernel):
    notes = shown(kernel, LINE + "change,9\n5,7\nchange,3\n")["notes"]
    assert "Leave rows 6 and 8 out" in text_of(notes)


def test_every_note_is_shown(kernel):
    text = "\n".join(",".join(cell.format(k) for k in range(30)) for cell in ("c{}", "5%", "7%"))
    assert text_of(shown(kernel, text)["notes"]).count("is in percent") == 30


@pytest.mark.parametrize(
    "fields",
    [{"header": "99"}, {"header": "x"}, {"rows": "9-2"}, {"cell:B99": "1"}, {"rows": "50-60"}],
)
def test_a_correction_that_fails_can_be_undone(kernel, fields):
    result = shown(kernel, LINE, **fields)
    assert not result["readable"]
    assert "Header row" in text_of(result["options"])
    assert "Your corrections" in text_of(result["corrections"])


def test_a_bad_option_is_explained(read):
    with pytest.raises(olslab.InputError, match="such as B7"):
        read(LINE, cells={"7": 1})
