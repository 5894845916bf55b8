import pytest
from playwright.sync_api import expect

from tests.support.browsers import chromium_options, firefox_options, firefox_path
from tests.support.journey import core_journey
from tests.support.lab import HAS_HEAD_START, PATIENCE, READ_THE_SNAPSHOT, Lab


@pytest.mark.skipif(not firefox_path(), reason="firefox-esr is not installed")
@pytest.mark.parametrize("single", [False, True], ids=["hosted", "single file"])
def test_firefox(playwright, host, site, single):
    with playwright.firefox.launch(**firefox_options()) as firefox:
        page = firefox.new_page()
        page.set_default_timeout(PATIENCE)
        page.goto((site / "olslab-offline.html").as_uri() if single else host.url)
        if not single:  # the rest is a return visit
            page.wait_for_function(HAS_HEAD_START)
            page.reload()
            assert not Lab(page).live().page.evaluate(READ_THE_SNAPSHOT)
        core_journey(Lab(page))


def test_plain_http_and_no_jspi(playwright, host):
    """As in a classroom: not a secure context. The name resolves to the loopback host."""
    flags = "--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"
    with playwright.chromium.launch(**chromium_options(*flags)) as chromium:
        page = chromium.new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(
            """Blob = new Proxy(Blob, { construct(Real, [parts = [], options]) {
              const first = options?.type === "text/javascript" ? ["delete WebAssembly.Suspending;"] : [];
              return new Real([...first, ...parts], options);
            } });"""
        )
        page.goto(f"http://classroom.test:{host.port}/")
        assert page.evaluate("isSecureContext") is False
        lab = Lab(page)
        core_journey(lab)
        assert "cannot pause Python" in lab.run("import time; time.sleep(0.01); input()")


def test_a_browser_that_is_too_old(visit, host):
    page = visit(host.url, script="delete globalThis.DecompressionStream").page
    expect(page.locator(".too-old")).to_be_visible()
    expect(page.locator("#playground .answer")).to_contain_text("5.2428")
    assert host.asked_for(".bin") == []
