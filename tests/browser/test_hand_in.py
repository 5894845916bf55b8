"""Hand in: from a page, from frames, and to a server that collects."""

import asyncio
import json
import threading

import pytest
from aiohttp.test_utils import TestServer
from playwright.sync_api import expect

from olslab.site.publish.collect import Collector, Limits
from olslab.site.publish.server import application
from tests.browser.test_accessibility import AXE, violations
from tests.browser.test_embedding import frame_of
from tests.browser.test_saved_work import answer_quiz
from tests.support.host import Host
from tests.support.lab import SCRATCH, Lab
from tests.support.work import export, import_work, saved, share, work_in

NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {"cell_type": "markdown", "metadata": {}, "source": "A **bold** $x^2$"},
        {
            "cell_type": "code",
            "metadata": {},
            "execution_count": 1,
            "source": "6 * 7",
            "outputs": [{"output_type": "stream", "name": "stdout", "text": "forty-two"}],
        },
    ],
}


@pytest.fixture
def course():
    with Host({}) as host:
        yield host


def hand_in(lab, name):
    lab.button("Your work").click()
    lab.page.get_by_label("Your name").fill(name)
    return saved(lab, "Hand in")


def read(visit, tmp_path, contents, **options):
    (tmp_path / "handed in.html").write_bytes(contents)
    return visit((tmp_path / "handed in.html").as_uri(), **options).page


def test_it_reads_with_no_scripts_and_imports_back_whole(visit, host, tmp_path):
    lab = visit(host.url)
    answer_quiz(lab)
    lab.run("import matplotlib.pyplot as plt\nprint('</script>', 111 * 3)\nplt.plot([1, 3]);")
    lab.upload("mine.csv", "x,y\n1,2\n2,4\n3,5\n4,4\n")
    lab.button("Keep this model").click()
    expect(lab.button("Kept as Model 1")).to_be_visible()
    lab.page.get_by_role("radio", name="Checks").check()
    expect(lab.page.locator(".plotted[data-layout^=Checks]")).to_have_attribute(
        "aria-busy", "false"
    )
    files = {"lab.ipynb": json.dumps(NOTEBOOK), "notes.txt": "a note"}
    lab.go_to("#notebook")
    lab.page.get_by_label("Add files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in files.items()]
    )
    expect(lab.page.locator("#notebook")).to_contain_text("forty-two")
    lab.page.wait_for_function("Object.keys(localStorage).some((key) => key.endsWith(':Checks'))")
    host.hold("wasm")
    lab.page.reload(wait_until="domcontentloaded")

    lab.go_to("#minimises")
    lab.button("Your work").click()
    lab.button("Hand in").click()
    expect(lab.page.get_by_label("Your name")).to_be_focused()
    expect(lab.page.locator("#work-dialog")).to_contain_text("your files: mine.csv, notes.txt")
    lab.page.keyboard.press("Escape")
    name, contents = hand_in(lab, "Zoë O'Neil/<b>")
    assert name == "Zoë O Neil b - least-squares.html"

    page = read(visit, tmp_path, contents, java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("Zoë O'Neil/<b>")
    text = page.locator("main").inner_text()
    for part in (
        "squared vertical distances",
        "plt.plot([1, 3])",
        "</script> 333",
        "0.7000",
        "Model 1",
        "forty-two",
        "notes.txt",
    ):
        assert part in text
    assert "before the last change" not in text
    assert "def solve" not in text
    assert page.locator("img").count() >= 3
    expect(page.locator("math msup").last).to_have_text("x2")
    for scheme in "light", "dark":
        page = read(
            visit, tmp_path, contents, color_scheme=scheme, viewport={"width": 390, "height": 800}
        )
        page.evaluate(AXE)
        assert violations(page) == []
        assert page.evaluate(
            "[document.documentElement.scrollWidth, [...document.images].every((i) => i.naturalWidth)]"
        ) == [390, True]

    other = visit(host.url)
    assert "Imported" in import_work(other, contents)
    sent, back = work_in(contents), work_in(export(other))
    assert {key.split(":")[0] for key in sent["items"]} >= {
        "notebook",
        "file",
        "own",
        "shown",
        "code",
        "done",
    }
    assert (back["items"].pop("code:scratch"), back["files"]) == (
        sent["items"].pop("code:scratch") | {"held": True},
        sent["files"],
    )
    assert back["items"] == sent["items"]


@pytest.mark.parametrize("has_storage", [True, False])
def test_one_frame_hands_in_for_all_and_opens_in_its_own_tab(
    visit, without_python, course, tmp_path, has_storage
):
    teacher = visit(without_python.url)
    teacher.write(SCRATCH, "given = 1")
    given = share(teacher, "scratch").partition("#")[2]
    teacher.page.close()
    sources = ["?embed=minimises", "?embed=transpose", f"?embed=scratch#{given}"]
    course.pages["/"] = "".join(
        f'<iframe src="{without_python.url}{s}" width="600" height="420"></iframe>' for s in sources
    )
    # A private window, which a test's is, gives no storage to a frame from another site.
    page = visit(course.url if has_storage else course.url.replace("127.0.0.1", "localhost")).page
    quiz, exercise, task = (frame_of(page, i) for i in range(3))
    answer_quiz(quiz)
    expect(quiz.page.locator("#unsaved")).to_be_visible(visible=not has_storage)
    exercise.write("Transpose", "in_a_frame = 1")
    task.write(SCRATCH, "changed = 1")
    task.button("Restore that code").click()
    expect(task.editor(SCRATCH)).to_have_text("given = 1")
    task.button("Switch back").click()
    expect(task.editor(SCRATCH)).to_have_text("changed = 1")

    text = read(visit, tmp_path, hand_in(quiz, "Bo")[1]).locator("main").inner_text()
    for part in "squared vertical distances", "in_a_frame = 1", "changed = 1", "columns of A":
        assert part in text
    task.button("Your work").click()
    expect(task.page.get_by_label("Your name")).to_have_value("Bo")

    with page.context.expect_page() as opened:
        quiz.button("Open in its own tab").click()
    tab = Lab(opened.value)
    expect(tab.page.locator("#minimises .solved")).to_be_visible()
    expect(tab.editor("Transpose")).to_have_text("in_a_frame = 1")
    expect(tab.editor(SCRATCH)).to_have_text("changed = 1")


@pytest.fixture
def collecting(site, tmp_path):
    """`serve --collect`, without Python, in a thread. Gives its address and its folder."""
    scripts = [*site.glob("assets/app-*.js"), *site.glob("assets/editor-*")]
    files = {f"assets/{file.name}": file.read_bytes() for file in scripts}
    files["index.html"] = (site / "index.html").read_bytes()
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = TestServer(
        application(files, Collector(tmp_path, Limits(per_minute=1, spare_bytes=0)))
    )
    asyncio.run_coroutine_threadsafe(server.start_server(), loop).result()
    yield str(server.make_url("/")), tmp_path
    asyncio.run_coroutine_threadsafe(server.close(), loop).result()
    loop.call_soon_threadsafe(loop.stop)


def test_a_server_that_collects_gives_a_receipt_and_a_refusal_loses_nothing(visit, collecting):
    url, folder = collecting
    lab = visit(url)
    lab.write(SCRATCH, "mine = 1")
    lab.button("Your work").click()
    lab.page.get_by_label("Your name").fill("李 明")
    lab.page.keyboard.press("Enter")
    message = lab.page.locator("#work-dialog .message")
    expect(message).to_contain_text("Your receipt is")
    (file,) = folder.iterdir()
    assert file.name.startswith("李-明-")
    assert file.stem[-8:] in message.inner_text()
    assert work_in(file.read_bytes())["items"]["code:scratch"]["code"] == "mine = 1"

    assert b"mine = 1" in saved(lab, "Hand in")[1]
    expect(message).to_contain_text(
        "did not reach your instructor's computer. Too many came at once"
    )
