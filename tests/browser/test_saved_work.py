"""Saving, exporting, importing and sharing."""

import base64
import json
import random
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Error, expect

from tests.support.host import Host
from tests.support.lab import BUILTINS, NUMPY, SCRATCH
from tests.support.work import close_dialog, export, import_work, saved, sealed, share, work_in

RELEASED = Path(__file__).with_name("released")
TELLTALE = "print('it ran')\ndef solve(X, y): return [7, 7]"


def answer_quiz(lab, option=1):
    quiz = lab.go_to("#minimises")
    quiz.get_by_role("radio").nth(option).check()
    quiz.get_by_role("button", name="Check answer").click()


def stored(lab):
    return lab.page.evaluate("({ ...localStorage })")


def test_work_survives_a_crash_and_two_tabs(visit, without_python):
    first = visit(without_python.url)
    second = visit(without_python.url, context=first.page.context)
    first.write(BUILTINS, "one = 1")
    second.write(NUMPY, "two = 2")
    answer_quiz(second)
    expect(second.editor(BUILTINS)).to_have_text("one = 1")
    expect(first.editor(NUMPY)).to_have_text("two = 2")
    first.write(SCRATCH, "three = 3")
    expect(second.editor(SCRATCH)).to_have_text("three = 3")
    with first.page.expect_event("crash"), pytest.raises(Error):
        first.page.goto("chrome://crash")
    third = visit(without_python.url, context=first.page.context)
    for name, code in (BUILTINS, "one = 1"), (NUMPY, "two = 2"), (SCRATCH, "three = 3"):
        expect(third.editor(name)).to_have_text(code)
    expect(third.page.locator("#minimises input").nth(1)).to_be_checked()


def test_a_changed_starter_is_offered(visit, without_python, site):
    lab = visit(without_python.url)
    lab.write(NUMPY, "mine = 1")
    without_python.pages["/"] = (
        (site / "index.html").read_text(encoding="utf-8").replace("The same steps", "Steps anew")
    )
    lab.page.reload(wait_until="domcontentloaded")
    expect(lab.editor(NUMPY)).to_have_text("mine = 1")
    lab.button("Use the new starter").click()
    expect(lab.editor(NUMPY)).to_contain_text("anew")
    lab.page.reload(wait_until="domcontentloaded")
    lab.button("Switch back").click()
    expect(lab.editor(NUMPY)).to_have_text("mine = 1")


def test_two_courses_stay_apart(visit, site):
    with Host({"/a/": site, "/b/": site}) as host:
        host.hold("wasm")
        a = visit(host.url + "a/")
        a.write(NUMPY, "mine = 1")
        expect(visit(host.url + "b/", context=a.page.context).editor(NUMPY)).to_contain_text(
            "np.linalg"
        )
        expect(visit(host.url + "a/index.html", context=a.page.context).editor(NUMPY)).to_have_text(
            "mine = 1"
        )


def test_full_storage_is_said_and_the_export_still_has_everything(visit, without_python):
    lab = visit(without_python.url)
    expect(lab.editor(NUMPY)).to_be_visible()
    expect(lab.page.locator("#unsaved")).to_be_hidden()
    lab.page.evaluate(
        """() => { for (let size = 1 << 22, n = 0; size; )
             try { localStorage.setItem(n++, "x".repeat(size)); } catch { size >>= 1; } }"""
    )
    lab.write(NUMPY, "precious = 1")
    expect(lab.page.locator("#unsaved")).to_contain_text("not being saved")
    assert b"precious = 1" in lab.download("Export your work")


def test_import_overwrites_nothing_and_runs_nothing(visit, host):
    source = visit(host.url)
    source.write(NUMPY, TELLTALE)
    source.write(SCRATCH, "theirs = 1")
    answer_quiz(source)
    source.upload("mine.csv", "x,y\n1,2\n2,4\n3,5\n4,4\n")
    expect(source.page.locator("#own-data .report")).to_contain_text("0.7000")
    expect(source.page.locator(".picker select")).to_have_value("own")
    work = export(source)
    source.page.close()

    lab = visit(host.url)
    lab.write(SCRATCH, "mine = 1")
    assert "Imported" in import_work(lab, work)
    lab.page.reload()
    assert lab.live().row("x") == ["0.7000", "–", "0.7000"]
    expect(lab.side("numpy")).to_be_empty()
    expect(lab.page.locator("#minimises .solved")).to_be_visible()
    expect(lab.editor(SCRATCH)).to_have_text("mine = 1")
    lab.button("Switch to it").click()
    expect(lab.editor(SCRATCH)).to_have_text("theirs = 1")
    expect(lab.run_both().side("numpy")).to_have_text("it ran")


def test_the_notebook_has_the_learners_code_and_data(visit, host, tmp_path, monkeypatch):
    lab = visit(host.url)
    lab.upload("mine.csv", "x,y,z\n1,2,a\n2,4,\n3,5,\n4,4,\n")
    lab.go_to("#playground")
    expect(lab.answer).to_contain_text("0.7000")
    lab.write(SCRATCH, "found = X[:, 1].tolist(), y.sum(), terms, list(table)")
    book = nbformat.reads(export(lab, "Export as a notebook").decode(), 4)
    nbformat.validate(book)
    monkeypatch.chdir(tmp_path)
    ran = {}
    for cell in book.cells:
        if cell.metadata.get("olslab") in ("", ":files", ":names", "scratch"):
            exec(cell.source, ran)
    assert ran["found"] == ([1, 2, 3, 4], 15, ["Intercept", "x"], ["x", "y", "z"])
    assert (tmp_path / "mine.csv").read_text().startswith("x,y,z")
    assert (tmp_path / "macro.csv").exists()


def test_every_replaced_version_can_be_reached(visit, without_python):
    lab = visit(without_python.url)
    for code in "abc":
        lab.write(NUMPY, code)
        lab.reset(NUMPY)
    expect(lab.editor(NUMPY)).to_be_focused()
    for code in "cbacb":
        lab.button("Switch back").click()
        expect(lab.editor(NUMPY)).to_have_text(code)
    lab.editor(NUMPY).press("Control+z")
    saved = json.loads(next(v for k, v in stored(lab).items() if k.endswith("solver:numpy")))
    assert sorted(version["code"] for version in (saved, *saved["offers"])) == ["a", "b", "c"]


def test_a_dropped_export_is_imported(visit, without_python):
    lab = visit(without_python.url)
    expect(lab.editor(NUMPY)).to_be_visible()
    lab.upload("other.csv", "x,y\n1,2\n")
    expect(lab.page.locator(".file-name")).to_have_text("other.csv")
    for _ in range(2):
        lab.page.locator("#work-dialog .message").evaluate("message => message.replaceChildren()")
        lab.drop("handed in.json", (RELEASED / "work-1.json").read_bytes())
        expect(lab.page.locator("#work-dialog .message")).to_contain_text("mine.csv, is kept")
    earlier = json.loads(next(v for k, v in stored(lab).items() if k.endswith("|earlier")))
    assert [(kept["own"]["file"], len(kept["points"])) for kept in earlier] == [("mine.csv", 4)]


def test_a_retitled_file_offers_the_earlier_work(visit, site, tmp_path):
    # Without its packs: Python has no part in this.
    whole = (site / "olslab-offline.html").read_text("utf-8")
    page = whole.partition('<script type="text/plain" id="pack:worker"')[0]
    (tmp_path / "old.html").write_text(page, "utf-8")
    (tmp_path / "new.html").write_text(page.replace('"title":"', '"title":"New ', 1), "utf-8")
    old = visit((tmp_path / "old.html").as_uri())
    old.write(NUMPY, "mine = 1")
    expect(old.page.locator("#retitled")).to_be_hidden()
    new = visit((tmp_path / "new.html").as_uri(), context=old.page.context)
    expect(new.editor(NUMPY)).to_contain_text("np.linalg")
    new.button("Add it to this lesson").click()
    expect(new.editor(NUMPY)).to_have_text("mine = 1")
    expect(new.page.locator("#retitled")).to_be_hidden()


def test_a_link_never_runs_unasked_and_never_overwrites(visit, host):
    lab = visit(host.url)
    lab.write(BUILTINS, TELLTALE)
    lab.page.locator(".picker select").select_option("three-points")
    link = share(lab)
    lab.write(BUILTINS, "mine = 1")

    with lab.page.expect_event("load"):
        lab.page.evaluate("link => { location = link; }", link)
    expect(lab.editor(BUILTINS)).to_contain_text("it ran")
    lab.editor(BUILTINS).press("Control+End")
    lab.page.keyboard.type(" # edited")
    lab.page.get_by_role("link", name="Lesson", exact=True).click()
    lab.page.reload()
    lab.live().page.locator("#playground .handles").press("ArrowUp")
    expect(lab.answer).not_to_contain_text("1.0000 × x")
    expect(lab.editor(BUILTINS)).to_contain_text("# edited")
    assert lab.settled().row("Intercept")[0] == "–"
    expect(lab.side("builtins")).to_be_empty()
    expect(lab.run_both().side("builtins")).to_have_text("it ran")
    with lab.page.expect_event("load"):
        lab.button("Back to my work").click()
    expect(lab.editor(BUILTINS)).to_have_text("mine = 1")


def test_version_1_still_opens(visit, without_python):
    lab = visit(without_python.url)
    assert "Imported" in import_work(lab, (RELEASED / "work-1.json").read_bytes())
    expect(lab.editor(NUMPY)).to_have_text("from_a_file = 1")
    linked = visit(without_python.url + (RELEASED / "link-1.txt").read_text().strip())
    expect(linked.editor(NUMPY)).to_have_text("from_a_file = 1")
    storage = json.loads((RELEASED / "storage-1.json").read_text())
    kept = visit(without_python.url, script=f"Object.assign(localStorage, {json.dumps(storage)})")
    expect(kept.editor(NUMPY)).to_have_text("from_a_file = 1")


FILL_STORAGE = """async ({ localStorage: items, indexedDB: files }) => {
  Object.assign(localStorage, items);
  const opening = indexedDB.open("olslab");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  await new Promise((opened) => { opening.onsuccess = opened; });
  const writing = opening.result.transaction("files", "readwrite");
  for (const [key, text] of Object.entries(files))
    writing.objectStore("files").put(new TextEncoder().encode(text).buffer, key);
  await new Promise((written) => { writing.oncomplete = written; });
}"""


@pytest.mark.parametrize("form", ["storage", "export", "link"])
def test_all_of_version_1_opens_whole(visit, host, form):
    """The three samples are one learner's work, as version 1 saved, exported and shared it."""
    storage = json.loads((RELEASED / "full-storage-1.json").read_text("utf-8"))
    items = {k.split("|")[-1]: json.loads(v) for k, v in storage["localStorage"].items()}
    files = {k.split("|")[-1]: text for k, text in storage["indexedDB"].items()}
    link = (RELEASED / "full-link-1.txt").read_text().strip()
    host.pages["/blank"] = ""
    lab = visit(host.url + {"storage": "blank", "export": "", "link": link}[form])
    if form == "storage":
        lab.page.evaluate(FILL_STORAGE, storage)
        lab.page.goto(host.url)
    else:
        del files[items.pop("earlier")[0]["own"]["stamp"]]  # version 1 carried only the one in use
    if form == "export":
        import_work(lab, (RELEASED / "full-work-1.json").read_bytes())
    if form == "link":
        items = {key: items[key] for key in ("code:solver:numpy", "dataset", "own", "points:own")}
        with lab.page.expect_request(lambda request: request.is_navigation_request()):
            lab.button("Add this to my work").click()
        expect(lab.page.locator("#in-link")).to_be_hidden()

    expect(lab.editor(NUMPY)).to_have_text("from_version_1 = 1")
    work = work_in(export(lab))
    for key, value in items.items():
        found = work["items"][key]
        assert versions(found) == versions(value) if key.startswith("code:") else found == value
    for stamp, text in files.items():
        assert base64.b64decode(work["files"][stamp]).decode() == text
    # np.polyfit gives 0.9757 for the moved points, and 1.000 for the file without g.
    assert lab.live().settled().row("x")[0] == "0.9757"
    expect(lab.go_to("#own-data").locator(".report")).to_contain_text("1.000")
    expect(lab.page.get_by_role("textbox", name="Formula")).to_have_value("y ~ x")
    if form != "link":
        expect(lab.editor(SCRATCH)).to_have_text("θ = '🙂 </script>'")
        expect(
            lab.page.locator("#minimises .solved, #transpose .solved").locator("visible=true")
        ).to_have_count(2)
        expect(lab.page.locator("#vif input").first).to_be_checked()


def versions(code):
    return [version["code"] for version in (code, *code.get("offers", ()))]


def edit_storage(lab, **items):
    """Changes items as another tab would, for those whose own controls need Python."""
    lab.page.evaluate(
        "items => Object.assign(localStorage, items)",
        {f"olslab:1:/|least-squares|{key}": json.dumps(value) for key, value in items.items()},
    )


def item(lab, key):
    return json.loads(stored(lab).get(f"olslab:1:/|least-squares|{key}", "null"))


def test_ones_own_later_export_brings_its_newer_work(visit, without_python):
    school, home = visit(without_python.url), visit(without_python.url)
    import_work(school, (RELEASED / "full-work-1.json").read_bytes())
    import_work(home, export(school))
    model = item(home, "own") | {"fields": {"formula": "log(y) ~ x"}}
    edit_storage(home, own=model, **{"points:own": [[0, 1], [2, 3]]})
    home.write(NUMPY, "newer = 1")
    answer_quiz(home, 0)
    answer_quiz(school, 2)

    said = import_work(school, export(home), close=False)
    assert "newer work in 2 places" in said
    assert "differs from your own work in 1 place" in said
    assert (item(school, "own"), item(school, "points:own")) == (model, [[0, 1], [2, 3]])
    assert versions(item(school, "code:solver:numpy")) == ["newer = 1", "from_version_1 = 1"]
    expect(school.page.locator("#minimises input").nth(2)).to_be_checked()
    school.page.get_by_role("button", name="Use this: Question").click()
    expect(school.page.locator("#minimises input").first).to_be_checked()
    school.page.get_by_role("button", name="Use this: Model and points").click()
    assert item(school, "own")["fields"] == {"feature:g": False}
    assert len(item(school, "aside")) == 2


def test_a_classmates_success_is_not_ones_own(visit, without_python):
    lab = visit(without_python.url)
    answer_quiz(lab, 0)
    lab.write("Transpose", "def transpose(A): return A")
    for _ in range(2):
        assert "does not count for you in 2 places" in import_work(
            lab, (RELEASED / "full-work-1.json").read_bytes()
        )
    expect(lab.page.locator(".solved:visible")).to_have_count(0)
    expect(lab.page.locator("#minimises input").first).to_be_checked()
    assert (len(item(lab, "aside")), len(item(lab, "code:transpose")["offers"])) == (1, 1)


def test_a_links_points_are_never_dropped(visit, without_python):
    lab = visit(without_python.url)
    edit_storage(lab, **{"points:advertising": [[0, 0], [1, 1]]})
    link = share(lab)
    edit_storage(lab, **{"points:advertising": [[5, 5], [6, 6]]})
    linked = visit(link, context=lab.page.context)
    lab.page.close()
    with linked.page.expect_event("load"):
        linked.button("Add this to my work").click()
    expect(linked.page.locator("#work-dialog")).to_contain_text("Yours is still in use")
    assert item(linked, "points:advertising") == [[5, 5], [6, 6]]
    linked.page.get_by_role("button", name="Use this: Moved points").click()
    assert item(linked, "points:advertising") == [[0, 0], [1, 1]]


def test_a_removed_file_is_deleted_and_storage_is_asked_to_last(visit, without_python):
    lab = visit(
        without_python.url,
        script="StorageManager.prototype.persist = async () => { window.asked = true; }",
    )
    lab.go_to("#own-data")
    assert lab.page.evaluate("window.asked") is None
    lab.upload("private.csv", "x,y\n1,2\n")
    count = """() => new Promise((counted) => { indexedDB.open("olslab").onsuccess = (open) => {
      const counting = open.target.result.transaction("files").objectStore("files").count();
      counting.onsuccess = () => counted(counting.result); }; })"""
    expect(lab.page.locator(".file-name")).to_have_text("private.csv")
    assert lab.page.evaluate(count) == 1
    assert lab.page.evaluate("window.asked")
    lab.button("Remove").click()
    lab.page.evaluate(
        f"async () => {{ while (await ({count})()) await new Promise(requestAnimationFrame); }}"
    )


def test_the_single_file_saves_a_copy_with_the_work_inside(visit, site, tmp_path):
    def save_copy(lab, name):
        lab.button("Your work").click()
        (tmp_path / name).write_bytes(saved(lab, "Save a copy with my work")[1])
        close_dialog(lab)
        return (tmp_path / name).as_uri()

    home = visit((site / "olslab-offline.html").as_uri())
    home.write(SCRATCH, "print('</script><!-- at home')")
    school = visit(save_copy(home, "stick.html"))
    school.button("Run scratch pad").click()
    assert school.finished().strip() == "</script><!-- at home"
    school.write(SCRATCH, "at_school = 1")
    again = save_copy(school, "again.html")
    school.page.reload()
    expect(school.editor(SCRATCH)).to_have_text("at_school = 1")
    school.page.close()
    assert (tmp_path / "again.html").read_bytes().count(b'id="olslab-work">{') == 1
    home.page.goto(again)
    expect(home.editor(SCRATCH)).to_have_text("at_school = 1")
    expect(home.page.locator("#in-link")).to_be_hidden()
    home.page.close()

    shared = visit((site / "olslab-offline.html").as_uri())
    shared.write(SCRATCH, "someone_elses = 1")
    shared.page.goto(again)
    expect(shared.editor(SCRATCH)).to_have_text("at_school = 1")
    with shared.page.expect_event("load"):
        shared.button("Back to my work").click()
    expect(shared.editor(SCRATCH)).to_have_text("someone_elses = 1")


def test_damaged_files_and_links_are_refused_and_change_nothing(visit, without_python):
    lab, rng = visit(without_python.url), random.Random(0)
    lab.write(NUMPY, "mine = 1")
    before, good = stored(lab), (RELEASED / "work-1.json").read_bytes().strip()
    damaged = [b"", b"null", b"[]", good.replace(b'"version":1', b'"version":3')]
    for at in rng.sample(range(len(good)), 12):
        damaged += [good[:at], good[:at] + b"~" + good[at + 1 :]]
    wrong = [None, 5, [], {}, [[1, "2"]], {"code": 5}, {"code": "", "offers": [5]}]
    damaged += [
        sealed({"lesson": "least-squares", "items": {"done:vif": True, key: value}}, 1)
        for key in ("code:scratch", "points:engel", "own", "dataset", "__proto__")
        for value in wrong
    ]
    for contents in damaged:
        assert "Nothing was changed" in import_work(lab, contents), contents
    assert stored(lab) == before
    assert "Imported" in import_work(
        lab, sealed({"lesson": "least-squares", "items": {"done:vif": True}}, 1)
    )

    link = (RELEASED / "link-1.txt").read_text().strip()
    for at in rng.sample(range(8, len(link) - 4), 2):
        for fragment in link[:at], link[:at] + "%" + link[at:]:
            with lab.page.expect_event("domcontentloaded"):
                lab.page.evaluate("fragment => { location.hash = fragment; }", fragment)
            expect(lab.page.locator("#bad-link")).to_contain_text("damaged")
    expect(lab.editor(NUMPY)).to_have_text("mine = 1")
