import itertools
import re
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from olslab.site.paths import CHECKOUT
from tests.support.host import Host
from tests.support.lab import NUMPY, Lab
from tests.support.native import DOCUMENT
from tests.support.work import export

EXAMPLE = CHECKOUT / "docs" / "example" / "springs.md"
DOCS = (CHECKOUT / "docs" / "embedding.md").read_text(encoding="utf-8")
RIGHT_VIF = [option.correct for option in DOCUMENT.blocks["vif"].options].index(True)


@pytest.fixture
def course():
    """Another origin, for the page that embeds."""
    with Host({}) as host:
        host.url = host.url.replace("127.0.0.1", "localhost")
        yield host


def frame_of(page, index=0):
    return Lab(page.locator("iframe").nth(index).element_handle().content_frame())


def test_a_narrow_sandboxed_frame_on_a_host_with_wrong_types(visit, site, course):
    types = dict.fromkeys([".bin", ".wasm", ".mjs"], "text/plain")
    with Host({"/": site}, types=types, headers={"Access-Control-Allow-Origin": "*"}) as host:
        course.pages["/"] = (
            "<input autofocus><script>heard = []; onmessage = (e) => "
            'heard.push(e.data)</script><div style="height: 600px"></div>'
            '<iframe sandbox="allow-scripts" width="320" height="1500" '
            f'src="{host.url}?embed=playground&data=engel&theme=dark"></iframe>'
        )
        page = visit(course.url, service_workers="allow").page
        lab = frame_of(page).live()
        assert lab.row("income") == ["0.4852"] * 3
        assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "INPUT"]
        assert lab.page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.dataset.theme]"
        ) == [320, "dark"]
        expect(lab.page.locator("#unsaved")).to_be_visible()
        assert page.evaluate(
            "heard.some((message) => message.subject === 'lti.frameResize' && message.height > 500)"
        )
        lab.write(NUMPY, "print('looping')\nwhile True: pass")
        lab.button("Run both").click()
        expect(lab.side("numpy")).to_contain_text("looping")
        lab.button("Stop").click()
        expect(lab.side("numpy")).to_contain_text("Stopped")


def test_ten_embeds_wait_until_seen_and_the_element_reports(visit, host, course):
    ids = [
        "vif",
        "twice",
        "transpose",
        *(block.id for block in DOCUMENT.of_kind("widget")[:6]),
        "playground",
    ]
    elements = [f'<ols-lab embed="{name}"></ols-lab>' for name in ids]
    course.pages["/"] = (
        f'<script src="{host.url}ols-lab.js"></script>'
        '<script>addEventListener("olslab:score", (event) => { score = event.detail; })</script>'
        + "".join(elements[:3])
        + '<div style="height: 1500px"></div>'
        + "".join(elements[3:])
    )
    page = visit(course.url).page
    page.locator("iframe").evaluate_all(
        "frames => frames.forEach((frame) => { frame.loading = 'eager'; })"
    )
    for i in range(10):
        expect(frame_of(page, i).page.locator(".isolated [data-kind]")).to_have_id(ids[i])
    quiz = frame_of(page)
    page.wait_for_function("window.score?.score === 0")
    quiz.page.get_by_role("radio").nth(RIGHT_VIF).check()
    quiz.button("Check answer").click()
    page.wait_for_function("score.score === 1 && score.outOf === 1")
    height = quiz.page.evaluate("Math.ceil(document.body.getBoundingClientRect().height)")
    expect(page.locator("iframe").first).to_have_css("height", f"{height}px")
    assert host.asked_for("/wasm-") == []

    page.locator("iframe").nth(3).evaluate("frame => frame.scrollIntoView({ block: 'end' })")
    expect(frame_of(page, 3).page.locator("canvas")).to_be_visible()
    assert host.asked_for("pyplot") == []


def test_the_embed_buttons_snippet_in_a_real_mkdocs_site(visit, host, course, tmp_path):
    lab = visit(host.url)
    lab.page.locator("#twice").get_by_role("button", name="Embed").click()
    snippet = lab.page.get_by_label("Text to copy").input_value()
    lab.page.close()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.md").write_text(f"# Week 3\n\n{snippet}\n")
    (tmp_path / "mkdocs.yml").write_text(
        "site_name: Course\ntheme: {name: mkdocs, highlightjs: false}\n"
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=tmp_path, check=True)
    course.folders["/"] = tmp_path / "site"
    embedded = frame_of(visit(course.url).page)
    embedded.write(DOCUMENT.blocks["twice"].title, "6 * 7")
    embedded.page.locator("[data-action=run]").click()
    assert embedded.finished("twice").strip() == "42"


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)


def documented(option):
    return re.findall(r"`(.+?)`", re.search(rf"^\| `{option}` \|(.*)", DOCS, re.MULTILINE)[1])


def test_the_docs_frame_and_element(visit, host, course):
    frame, element = (
        html.replace("https://example.edu/olslab/", host.url) for html in examples("html")
    )
    course.pages["/"] = frame + element
    page = visit(course.url, color_scheme="dark").page
    playground = frame_of(page).live()
    assert playground.row("income") == ["0.4852"] * 3
    fits = "document.body.scrollHeight - document.querySelector('.banners').offsetHeight <= innerHeight"
    assert playground.page.evaluate(fits)

    page.locator("ols-lab").scroll_into_view_if_needed()
    quiz, logged = frame_of(page, 1), []
    expect(quiz.page.locator("html.started")).to_have_attribute("data-theme", "light")
    page.on("console", lambda message: logged.append(message.text))
    quiz.page.get_by_role("radio").nth(RIGHT_VIF).check()
    with page.expect_console_message(lambda message: message.text == "1 1"):
        quiz.button("Check answer").click()
    assert "[vif] 1" in logged


def test_the_docs_options(visit, without_python):
    lab = visit(without_python.url)
    for name in documented("embed"):
        lab.page.goto(f"{without_python.url}?embed={name}", wait_until="domcontentloaded")
        expect(lab.page.locator(".isolated [data-kind]")).to_have_id(name)
    offered = None
    for name, theme in zip(documented("data"), itertools.cycle(documented("theme"))):
        address = f"{without_python.url}?embed=playground&data={name}&theme={theme}"
        lab.page.goto(address, wait_until="domcontentloaded")
        expect(lab.page.locator("html.started")).to_have_attribute("data-theme", theme)
        expect(lab.page.locator(".picker select")).to_have_value(name)
        offered = lab.page.evaluate("olslab.config.datasets")
    assert documented("data") == offered


def test_the_docs_commands(built, site):
    """The first, which is not in a block of its own, is what the `site` fixture runs."""
    assert "`python3 build.py build --out dist`" in DOCS
    assert (site / "ols-lab.js").exists()
    (command,) = examples("sh")
    python, script, *arguments, out, name = command.split()
    assert (python, script, out) == ("python3", "build.py", "--out")
    with zipfile.ZipFile(built(name, *arguments, "--lean", "--lesson", EXAMPLE)) as archive:
        assert {"imsmanifest.xml", "index.html"} < set(archive.namelist())


def test_the_docs_sandbox_and_policy(visit, site, course):
    policy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
    allowed = " ".join(dict.fromkeys(re.findall(r"allow-[a-z-]+", DOCS)))
    with Host({"/": site}, headers={"Content-Security-Policy": policy}) as host:
        course.pages["/"] = (
            f'<iframe sandbox="{allowed}" src="{host.url}?embed=scratch" width="700" height="900"></iframe>'
        )
        lab = frame_of(visit(course.url.replace("localhost", "127.0.0.1")).page)
        assert lab.run("6 * 7").strip() == "42"
        expect(lab.page.locator("#unsaved")).to_be_hidden()
        assert b"6 * 7" in export(lab)


def test_the_own_data_snippet_has_room_for_a_result(visit, host, course):
    lab = visit(host.url)
    lab.go_to("#own-data").get_by_role("button", name="Embed").click()
    course.pages["/"] = lab.page.get_by_label("Text to copy").input_value()
    lab.page.close()
    frame = frame_of(visit(course.url.replace("localhost", "127.0.0.1")).page)
    frame.upload("mine.csv", "x,y\n1,2\n2,4\n3,5\n4,4\n")
    slope = frame.page.locator(".report").get_by_text("0.7000").first
    assert slope.evaluate("cell => cell.getBoundingClientRect().bottom + scrollY < innerHeight")
