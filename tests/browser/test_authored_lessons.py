"""The examples in docs/authoring.md, built by its commands and used in the page."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from olslab.cli import main
from olslab.site.paths import CHECKOUT, STATIC
from tests.support.host import Host
from tests.support.lab import Lab
from tests.support.lessons import MANUAL, SAMPLER, code, fence, ipynb, text, write

AXE = (STATIC / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
SERVE, PACK = (shlex.split(line)[2:] for line in re.findall(r"```sh\n(.*)\n```", MANUAL))


def violations(page):
    page.evaluate(AXE)
    found = []
    for theme in "light", "dark":
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        found += page.evaluate("axe.run()")["violations"]
    return [(v["id"], [n["failureSummary"] for n in v["nodes"][:3]]) for v in found]


def opened(visit, url, **options):
    lab = visit(url, reduced_motion="reduce", **options)
    lab.page.wait_for_function("document.documentElement.classList.contains('started')")
    return lab


def run(lab, block):
    lab.go_to(f"#{block}").locator("[data-action=run]").click()
    return lab.finished(block).strip()


@pytest.fixture(scope="module")
def sampler(built, tmp_path_factory):
    lesson = write(tmp_path_factory.mktemp("sampler"), SAMPLER)
    with Host({"/": built("sampler", "build", "--lean", "--lesson", lesson)}) as host:
        yield host.url


def test_questions_by_keyboard_and_after_a_reload(visit, sampler):
    page = opened(visit, sampler).page
    assert page.locator("html").get_attribute("lang") == "de"

    def feedback(block):
        return page.locator(f"#{block} :is(.feedback, .prompt):visible").all_inner_texts()

    def answer(block, typed, key):
        page.locator(f"#{block} .answer").fill(typed)
        page.keyboard.press(key)
        return feedback(block)

    page.get_by_role("radio", name="Positive").press("Space")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert feedback("sign") == ["Right. Both rise together."]
    page.get_by_role("radio", name="Positive").press("ArrowDown")
    expect(page.get_by_role("radio", name="moves towards the floor")).to_be_checked()
    assert feedback("sign") == []

    assert answer("slope", "1,5", "Enter") == ["Not quite. That is the run over the rise."]
    assert answer("slope", "9", "Enter") == ["Not quite."]
    assert "Write a number" in answer("slope", "two", "Enter")[0]
    expect(page.locator("#slope .solved")).to_be_hidden()
    assert answer("slope", "2/3", "Enter") == ["Right. It rises 2 over a run of 3."]
    expect(page.locator("#slope .solved")).to_be_visible()

    assert "Write a number" in answer("guess", "lots", "Tab")[0]
    assert answer("guess", "8675.309", "Enter") == []
    page.get_by_role("radio", name="One", exact=True).check()
    answer("meaning", "<b>It rises.</b>", "Enter")
    expect(page.locator(".block[data-secret] [data-action=check]")).to_have_count(0)
    assert violations(page) == []

    page.reload()
    expect(page.locator("#meaning .answer")).to_have_value("<b>It rises.</b>\n")
    expect(page.locator("#meaning .solved")).to_have_text("✓ Answered")
    expect(page.locator("#guess .answer")).to_have_value("8675.309")
    expect(page.get_by_role("radio", name="One", exact=True)).to_be_checked()
    assert feedback("slope") == ["Right. It rises 2 over a run of 3."]


def test_cells_checks_and_widgets(visit, sampler):
    lab = opened(visit, sampler)
    page = lab.page
    lab.write("masses", "masses = [1, 2]")
    assert run(lab, "total") == "3"

    def check(body):
        lab.write("Summary", f"def summary(x):\n    return {body}")
        lab.button("Check Summary").click()
        return lab.finished("summary")

    assert "Not for 3.0." in check("{'x': 7, 'offset': 100}")
    assert "Correct" in check("{'offset': 100, 'x': x * 0.1}")

    lab.go_to("#tilt").get_by_role("slider").press("ArrowRight")
    expect(page.locator("#tilt .readout dd")).to_have_text("1.1")

    total = page.locator("#drag .readout dd")
    lab.go_to("#drag")
    expect(page.locator("#drag .handles")).to_be_visible()
    page.locator("#drag .handles").press("Shift+ArrowUp")
    expect(total).to_have_text("104.4")
    page.reload()
    lab.go_to("#drag")
    expect(total).to_have_text("104.4")
    page.locator("#drag").get_by_role("radio", name="2").check()
    expect(total).to_have_text("108.8")
    lab.button("Reset points").click()
    expect(total).to_have_text("108")


def test_a_frame_on_another_site_runs_the_cells_above_it(visit, sampler, tmp_path):
    write(
        tmp_path,
        {"index.html": f'<iframe src="{sampler}?embed=total" width=800 height=500></iframe>'},
    )
    with Host({"/": tmp_path}) as course:
        page = visit(course.url).page
        lab = Lab(page.locator("iframe").element_handle().content_frame())
        lab.write("total", "sum(masses) + 1")
        assert run(lab, "total") == "301"


def test_the_example_lesson_builds(tmp_path, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    served = []
    monkeypatch.setattr("olslab.site.publish.server.serve", lambda site, *_: served.append(site))
    assert main(SERVE) == 0
    assert b"cm for each gram</pre>" in served[0]["index.html"].replace(b"\n</pre>", b"</pre>")


def test_the_example_notebook_as_one_file(visit, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(CHECKOUT)
    assert main([*PACK[:-1], str(tmp_path / "lab.html")]) == 0
    said = capsys.readouterr()
    assert "The cell fails" not in said.err
    assert "It carries" not in said.out
    lab = opened(visit, (tmp_path / "lab.html").as_uri())
    fit = lab.page.locator(".block.cell").nth(1).get_attribute("id")
    lab.write("Cell 2", "round(float(np.polyfit(mass, length, 1)[1]), 2)")
    assert run(lab, fit) == "12.07"


def test_a_notebook_with_a_blank_offline_and_in_a_frame(visit, tmp_path, capsys):
    book = ipynb(
        code("%matplotlib inline\nimport pandas as pd, tools\nd = pd.read_csv('../data/x.csv')"),
        code("\nslope = None\nraise NotImplementedError", name="blank"),
        text('<div class="alert">Sum $y$.</div>\n\n' + fence("{tip}", "Use `sum`.")),
        code("print(tools.twice(d.y.sum()))", name="total"),
        code(
            "from IPython.display import HTML, Markdown, display\n"
            "display(Markdown('**b** $x^2$'), HTML('<i onclick=go()>c</i><script>go()</script>'))",
            name="rich",
        ),
    )
    files = {
        "week/lab.ipynb": book,
        "week/tools.py": "def twice(x): return 2 * x",
        "data/x.csv": "y\n1\n2",
    }
    out = tmp_path / "out" / "lab.html"
    assert (
        main(
            ["pack", "--format", "html", "--lesson", str(write(tmp_path, files)), "--out", str(out)]
        )
        == 0
    )
    said = capsys.readouterr()
    assert "lab.ipynb: cell 2, line 3: The cell fails. NotImplementedError" in said.err
    assert "It carries pandas." in said.out

    whole = opened(visit, out.as_uri(), offline=True).page
    assert whole.locator("#total .output").inner_text().strip() == "6"
    expect(whole.locator("#rich .output :is(strong, math, i)")).to_have_count(3)
    assert "go()" not in whole.locator("#rich .output").inner_html()
    assert violations(whole) == []
    # Work that was saved for a cell which its author has since edited, and so renamed.
    whole.locator("#total").scroll_into_view_if_needed()
    Lab(whole).write("Cell 3", "print(tools.twice(d.y.min()))")
    whole.evaluate(
        """() => {
          const key = Object.keys(localStorage).find((name) => name.endsWith("code:total"));
          localStorage[key.replace("total", "cell-0a1b2c")] = localStorage[key];
          delete localStorage[key];
        }"""
    )
    whole.reload()
    whole.locator("#total").get_by_role("button", name="Switch back").click()
    expect(Lab(whole).editor("Cell 3")).to_contain_text("d.y.min()")

    lab = opened(visit, out.as_uri() + "?embed=total", offline=True)
    expect(lab.page.locator(".block")).to_have_count(1)
    lab.write("Cell 3", "print(tools.twice(d.y.max()), slope)")
    assert run(lab, "total").endswith("4 None")
