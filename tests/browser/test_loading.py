"""Whatever goes wrong as the site loads: a message with the cause, a Retry, and nothing bad kept."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import visits
from tests.support.browsers import chromium_options
from tests.support.host import Host, cut_off
from tests.support.lab import HAS_HEAD_START, READ_THE_SNAPSHOT

PORTAL = b"<html><h1>Please sign in</h1></html>"
FOR_GOOD = {"Cache-Control": "max-age=31536000, immutable"}
WRONG_FILE = "what arrived was not the right file"


def halved(body):
    return body[: len(body) // 2]


def corrupted(body):
    middle = len(body) // 2
    return body[:middle] + bytes([body[middle] ^ 1]) + body[middle + 1 :]


def offline_state(lab):
    return lab.page.locator(".offline [role=status]")


@pytest.fixture
def visit_with(playwright):
    """Like `visit`, in a browser of its own that is started with some flags."""
    opened = []

    def visit(flag, url):
        browser = playwright.chromium.launch(**chromium_options(flag))
        opened.append((browser, visitor := visits(browser)))
        return next(visitor)(url)

    yield visit
    for browser, visitor in opened:
        next(visitor, None)
        browser.close()


def test_bad_files_are_neither_used_nor_cached_over_plain_http(visit_with, site):
    with Host({"/": site}, headers=FOR_GOOD) as host:
        host.broken = {"/app-": 500, "/wasm-": halved, "/numpy-": corrupted}
        flag = "--host-resolver-rules=MAP room.test 127.0.0.1"
        lab = visit_with(flag, f"http://room.test:{host.port}/")
        assert not lab.page.evaluate("isSecureContext")
        expect(lab.page.get_by_role("alert")).to_contain_text("script: the server answered 500")
        expect(lab.page.get_by_text("Python is starting")).to_be_hidden()
        host.broken["/app-"] = PORTAL
        lab.button("Retry").click()
        expect(lab.page.get_by_role("alert")).to_contain_text(f"script: {WRONG_FILE}")
        del host.broken["/app-"]
        lab.button("Retry").click()
        for part, title in ("/wasm-", "Python"), ("/numpy-", "NumPy"):
            expect(lab.answer).to_contain_text(f"Could not download {title}: {WRONG_FILE}")
            del host.broken[part]
            lab.button("Retry").click()
        assert lab.live().row("Intercept") == ["5.2428"] * 3


def test_the_offline_copy_is_whole_and_outlasts_a_portal(visit, host):
    host.broken = {"/sw.js": 503}
    lab = visit(host.url, service_workers="allow").live()
    expect(offline_state(lab)).to_contain_text("The connection failed. The site is not yet ready")
    host.broken = {"/pandas-": corrupted}
    lab.page.evaluate("dispatchEvent(new Event('online'))")
    expect(offline_state(lab)).to_contain_text("own data work offline. Not yet here:")

    lab.page.wait_for_function("navigator.serviceWorker.controller")
    assert WRONG_FILE in lab.run("__import__('pandas')")  # fetched by the worker, in mid-import
    assert WRONG_FILE in lab.run("import pandas")
    lab.button("Your work").click()
    lab.page.get_by_role("button", name="Fetch the rest").click()
    expect(offline_state(lab)).to_contain_text(f"Could not download pandas: {WRONG_FILE}")
    assert not lab.page.evaluate("caches.match(olslab.config.manifest.assets.pandas.url)")

    # A bad copy that is already in the cache is replaced.
    host.broken = {}
    lab.page.evaluate(
        """async () => {
          const cache = await caches.open((await caches.keys())[0]);
          await cache.put(olslab.config.manifest.assets.numpy.url, new Response("half"));
        }"""
    )
    lab.page.reload()
    expect(offline_state(lab.live())).to_contain_text("own data work offline")

    host.broken = {"/": PORTAL}
    lab.page.reload()
    assert lab.live().row("Intercept") == ["5.2428"] * 3


def test_saving_data_and_an_import_with_no_network(visit, host):
    saving = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"
    lab = visit(host.url, script=saving).live()
    assert lab.run("1 + 1").strip() == "2"
    expect(lab.page.locator(".offline [data-action=fetch]")).to_contain_text("Fetch the rest")
    assert not host.asked_for("-rest-")
    host.broken["/"] = cut_off
    said = lab.run("import wave, statistics; statistics.mean([1, 3])")
    assert "Could not download Python's library: the connection failed" in said
    host.broken.clear()
    lab.button("Retry").click()
    assert lab.finished().strip() == "2"


def test_a_stall_is_reported_after_one_wait(visit, host):
    gate = host.hold("/numpy-")
    lab = visit("about:blank")
    asked = []
    lab.page.on("request", lambda request: asked.append(request.url))
    lab.page.goto(host.url)
    expect(lab.answer).to_contain_text("Could not download NumPy: the connection stalled")
    assert sum("/numpy-" in url for url in asked) == 1
    gate.set()
    lab.button("Retry").click()
    lab.live()


def test_too_little_memory(visit_with, host):
    lab = visit_with("--js-flags=--wasm-max-mem-pages=100", host.url)
    expect(lab.answer).to_contain_text("not enough free memory")
    expect(lab.button("Retry")).to_be_visible()
    expect(lab.page.locator("#status")).to_be_hidden()


@pytest.mark.parametrize("share", [0.01, 0.6])
def test_a_half_copied_single_file(visit, site, tmp_path, share):
    whole = (site / "olslab-offline.html").read_bytes()
    body = whole.index(b"<main")
    (file := tmp_path / "half.html").write_bytes(whole[: body + int((len(whole) - body) * share)])
    lab = visit(file.as_uri())
    expect(lab.page.get_by_role("alert")).to_contain_text("This file is incomplete")


def test_pyodide_is_told_that_it_is_on_an_ipad(visit, host):
    touch = "Object.defineProperty(navigator, 'maxTouchPoints', {value: 5})"
    lab = visit(host.url, script=touch).live()
    assert lab.run("import js; js.navigator.maxTouchPoints").strip() == "5"


def test_a_browser_without_has_gets_the_readable_lesson(visit, host):
    lab = visit(host.url, script="CSS.supports = (test) => !test.includes(':has')")
    expect(lab.page.locator(".too-old")).to_be_visible()
    assert not host.asked_for("wasm")


def test_a_return_visit_starts_from_its_head_start_or_does_without(visit, host):
    code = (
        "import random, numpy as np, matplotlib.pyplot as plt\n"
        "plt.plot([1, 2]); print(np.linalg.solve([[2, 0], [0, 4]], [1, 1]), random.random())\n"
        "try: np.linalg.inv([[1, 1], [1, 1]])\n"
        "except np.linalg.LinAlgError as error: print(error)"
    )
    lab = visit(host.url, service_workers="allow").live()

    def come_back():
        lab.page.wait_for_function(HAS_HEAD_START)
        lab.page.reload()
        assert lab.live().row("Intercept") == ["5.2428"] * 3
        said = lab.run(code)
        assert re.match(r"\[0.5  0.25\] 0.\d+\nSingular matrix", said)
        return said

    first = come_back()
    assert not lab.page.evaluate(READ_THE_SNAPSHOT)
    assert come_back() != first  # each visit draws its own random numbers

    # Code that has run can write to the cache, but what it leaves there is never started.
    lab.page.evaluate(
        """async () => {
          const cache = await caches.open("olslab head start");
          const [key] = await cache.keys();
          const file = await (await cache.match(key)).blob();
          await cache.put(key, new Response(new Blob([file, "more"])));
        }"""
    )
    come_back()
    assert lab.page.evaluate(READ_THE_SNAPSHOT)

    # With the caches cleared, one more visit makes the site work offline again, with all of NumPy.
    lab.page.evaluate(
        "caches.keys().then((names) => Promise.all(names.map((n) => caches.delete(n))))"
    )
    lab.page.reload()
    lab.live().page.wait_for_function(HAS_HEAD_START)
    host.broken = {"/": cut_off}
    lab.page.reload()
    rarer = (
        "import numpy as np; np.testing.assert_equal(np.fft.fft([1, 1])[0], 2)\n"
        "print(round(np.polynomial.Polynomial.fit([0, 1], [1, 3], 1)(2), 6))"
    )
    assert lab.live().run(rarer).strip() == "5.0"
