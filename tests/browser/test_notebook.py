"""The Notebook view with the real Python."""

import io
import json
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.host import Host
from tests.support.notebook import NotebookView, code, ipynb, text, zipped
from tests.support.work import share


@pytest.fixture(scope="module")
def page(visit_once, shared_host):
    return visit_once(shared_host.url + "some/course/#notebook")


@pytest.fixture
def book(page):
    page.go_to("#notebook")
    return NotebookView(page)


def test_cells_share_names_and_say_when_an_output_is_old(book):
    book.open("x = 20", text("Then $x^2$."), "x + 1").run_all()
    expect(book.output(2)).to_have_text("21")
    age = book.cells.nth(2).locator(".age")
    expect(age).to_be_hidden()
    book.write(2, "x + 2")
    expect(age).to_have_text("The code has changed since this output.")
    book.keys("ControlOrMeta+z")
    expect(age).to_be_hidden()
    book.press("Restart")
    expect(age).to_have_text("Ran before the restart.")
    assert "NameError" in book.run(2)


def test_run_all_ends_at_an_error_and_can_go_on(book):
    book.open("1 / 0", "print('two')", "y", "print('four')").run_all()
    expect(book.message).to_contain_text("3 cells after it have not run")
    expect(book.output(1)).to_be_empty()
    book.press("Run the rest")
    expect(book.output(3)).to_have_text("four")


def test_stop_keeps_the_names_or_says_that_they_are_gone(book):
    book.open("n = 7; open('kept.txt', 'w').write('yes')", "print('go')\nwhile True: pass", "n")
    book.press("Run all")
    expect(book.output(1)).to_contain_text("go")
    book.press("Stop")
    expect(book.idle().output(2)).to_be_empty()
    assert book.run(2) == "7"

    book.write(1, "print('deaf')\nsum(range(10**12))")
    book.press("Run cell 2")
    expect(book.output(1)).to_contain_text("deaf")
    book.press("Stop")
    expect(book.message).to_contain_text("names are gone")
    expect(book.cells.nth(2).locator(".age")).to_have_text("Ran before the restart.")
    assert book.idle().run(2, "open('kept.txt').read()") == "'yes'"
    book.press("Run up to there")
    assert book.idle().run(2, "n") == "7"


def test_the_lesson_and_the_notebook_cannot_disturb_each_other(book, page):
    book.open("import math, random; math.tau = 6; mine = 1; random.seed(1)", "").run_all()
    assert page.value(
        "import math, random; random.random()", "[math.tau > 6, 'mine' in globals()]"
    ) == [True, False]
    page.go_to("#notebook")
    assert book.run(1, "math.tau, round(random.random(), 4)") == "(6, 0.1344)"


def test_a_zip_brings_folders_and_modules_and_what_code_writes_is_kept(book, page):
    cells = (
        "from helper import double\ndouble(int(open('../data/x.csv').read()))",
        "log = open('out.csv', 'w'); log.write('a'); log.flush()",
        "log.write('b'); log.close()",
    )
    course = {"labs/one.ipynb": ipynb(*cells), "labs/helper.py": "double = lambda v: 2 * v"}
    book.add({"course.zip": zipped(course | {"data/x.csv": "21", "__MACOSX/._x": "?"})})
    expect(book.run_all().output(0)).to_have_text("42")
    shelf = book.view.locator(".nb-shelf")
    assert page.download("Download labs/out.csv, 1 kB", shelf) == b"ab"

    page.run("open('pad.txt', 'w').write('from the pad')")
    assert page.download("Download pad.txt") == b"from the pad"
    page.go_to("#notebook")
    page.page.reload()
    expect(book.output(0)).to_have_text("42")
    expect(book.cells.first.locator(".age")).to_contain_text("Saved output")
    assert book.run(2, "open('out.csv').read() + open('../pad.txt').read()") == "'abfrom the pad'"
    names = zipfile.ZipFile(io.BytesIO(book.save("Everything (.zip)"))).namelist()
    assert {"labs/one.ipynb", "labs/out.csv", "data/x.csv", "pad.txt"} <= set(names)
    assert not any("MACOSX" in name for name in names)


def test_loose_files_go_where_the_code_looks(book):
    notebook = ipynb("open('../tables/a.csv').read() + open('b.csv').read()")
    book.add({"loose.ipynb": notebook, "a.csv": "A", "b.csv": "B"})
    assert book.run(0) == "'AB'"
    book.add({"other.ipynb": notebook, "a.csv": "C", "b.csv": "D"})
    assert book.run(0) == "'CD'"
    assert "Replaced" in book.add({"b.csv": "E"})
    assert book.run(0) == "'CE'"
    book.press("Undo")
    assert book.run(0) == "'CD'"
    book.press("Open notebooks/loose")
    expect(book.view.get_by_label("Notebook's name")).to_have_value("loose")
    assert book.run(0) == "'AB'"


def test_completion_and_help_know_the_live_objects(book):
    book.open("def slope(rise, run=1):\n    'Rise over run.'\ntable = {'height': 1}", "").run_all()
    options = book.page.get_by_role("option")
    for typed, option in (
        ("table.setd", "setdefault"),
        ("table['h", "height"),
        ("slope(ris", "rise="),
    ):
        book.write(1, typed)
        book.keys("Tab")
        expect(options.first).to_have_text(option)
    book.write(1, "slope(1, ")
    book.keys("Shift+Tab")
    expect(book.cells.nth(1)).to_contain_text("slope(rise, run=1) Rise over run.")


def test_saved_with_its_outputs_and_as_a_page(book):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    book.open(text("# Lab\n$a_1$"), "print('hi'); 6 * 7", plot, "1 / 0").run_all()
    saved = book.saved()
    nbformat.validate(saved)
    kinds = [[o["output_type"] for o in cell["outputs"]] for cell in saved["cells"][1:]]
    assert kinds == [["stream", "execute_result"], ["display_data"], ["error"]]
    assert saved["cells"][2]["outputs"][0]["data"]["image/png"].startswith("iVBOR")
    page = book.save("Page to read (.html)").decode()
    for part in "<math", ">Lab</h1>", "hi\n", "data:image/png", "ZeroDivisionError":
        assert part in page
    assert "<script" not in page


def test_the_lessons_code_can_be_sent_and_runs_there(book, page):
    book.press("New notebook")
    page.write("Scratch pad", "len(y), len(open('penguins.csv').readlines())")
    page.button("To notebook: Scratch pad").click()
    expect(book.message).to_contain_text("It has not run")
    expected = book.run_all().output(1).inner_text().strip()
    assert expected.endswith(", 345)")
    assert page.run("len(y), len(open('penguins.csv').readlines())").strip().startswith(expected)


def test_the_lessons_export_carries_outputs_that_belong_to_the_code(page):
    page.run("print('mine')")
    page.button("Your work").click()
    exported = json.loads(page.download("Export as a notebook"))
    page.page.keyboard.press("Escape")
    nbformat.validate(exported)
    outputs = {c["metadata"].get("olslab"): c.get("outputs") for c in exported["cells"]}
    assert outputs.pop("scratch") == [{"output_type": "stream", "name": "stdout", "text": "mine\n"}]
    built = [output for some in outputs.values() for output in some or []]
    assert any(output["output_type"] == "stream" for output in built)
    assert any("image/png" in output.get("data", {}) for output in built)


def test_correct_goes_with_the_code_that_earned_it(page):
    page.write("Transpose", "def transpose(A):\n    return [list(row) for row in zip(*A)]")
    page.button("Check Transpose").click()
    assert "Correct" in page.finished("transpose")
    page.reset("Transpose")
    expect(page.page.locator("#transpose > .output")).to_be_empty()


def test_in_a_frame(visit, host):
    host.pages["/outer"] = '<iframe src="/?embed=notebook" width="700" height="600"></iframe>'
    lab = visit(host.url + "outer")
    frame = lab.page.wait_for_selector("iframe").content_frame()
    book = NotebookView(type(lab)(frame)).open("a = 2", code("a * 3")).run_all()
    expect(book.output(1)).to_have_text("6")


def test_in_the_single_file(visit, site):
    lab = visit((site / "olslab-offline.html").as_uri() + "#notebook", offline=True)
    book = NotebookView(lab).open(text("$x^2$"), "a = 2", "a * 3").run_all()
    expect(book.output(2)).to_have_text("6")
    lab.page.reload()
    expect(book.output(2)).to_have_text("6")
    expect(book.cells.first.locator("math")).to_be_visible()


def test_a_lessons_shared_cells_run_those_above_but_not_code_from_a_link(visit, built, tmp_path):
    cells = {"first": "runs = [1]", "second": "runs.append(2)", "third": "print(runs)"}
    blocks = "".join(f"```cell {name}\n{source}\n```\n" for name, source in cells.items())
    (lesson := tmp_path / "shared.md").write_text(f"---\nshared: true\n---\n# Shared\n{blocks}")
    with Host({"/": built("shared", "build", "--lean", "--lesson", lesson)}) as host:
        lab = visit(host.url)

        def run(name):
            lab.go_to(f"#{name}").locator("[data-action=run]").click()
            return lab.finished(name).strip()

        assert run("third") == run("third") == "[1, 2]"
        lab.page.evaluate("olslab.kernel.restart()")
        lab.write("first", "runs = [0]")
        expect(lab.page.locator("#first .age")).to_be_hidden()  # it has no output to be old
        assert run("third") == "[0, 2]"

        lab = visit(share(lab, "first"))
        assert "came from a link" in run("third")
        lab.button("Run them all").click()
        expect(lab.page.locator("#third > .output")).to_have_text("[0, 2]")


def test_stop_at_a_prompt_keeps_the_names(book):
    book.open("n = 7", "input('Well?')", "n").press("Run all")
    expect(book.output(1).get_by_label("Well?")).to_be_visible()
    book.press("Stop")
    assert book.idle().run(2) == "7"


def test_a_module_from_imported_work_runs_only_once_allowed(book, visit, host):
    book.add({"helper.py": "print('ran')"})
    book.lab.button("Your work").click()
    work = book.lab.download("Export")
    book.keys("Escape")
    elsewhere = NotebookView(visit(host.url + "#notebook"))
    elsewhere.lab.drop("work.json", work)
    expect(elsewhere.page.locator("#work-dialog")).to_contain_text("Imported")
    elsewhere.keys("Escape")
    assert "press Allow" in elsewhere.open("import helper").run(0)
    elsewhere.press("Allow helper.py to run")
    assert elsewhere.run(0) == "ran"
