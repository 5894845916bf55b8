"""From opening the page to its first live results."""

import time

from playwright.sync_api import expect

from tests.bench.rig import OURS, PLAIN, renderer_megabytes, wait_for_quiet
from tests.support.lab import HAS_HEAD_START, NUMPY, Lab

STAGES = {"builtins": "built-ins result", "numpy": "NumPy result", "plot": "first live plot"}
SAVING_DATA = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"


def wait_until_kept(page):
    """The head start is the last thing that a first visit makes."""
    page.wait_for_function(HAS_HEAD_START, polling=250)


def start(rig):
    with rig.host(compress=False) as host:
        for _ in range(rig.rounds):
            for who, address in rig.addresses.items():
                with rig.profile() as context:
                    page, marks = rig.load(context, host.url + address)
                    for stage, name in STAGES.items():
                        if f"olslab:{stage}" in marks:
                            rig.record(
                                f"Empty cache to the {name} (ms)", who, marks[f"olslab:{stage}"]
                            )
                    if who not in (OURS, PLAIN):
                        continue
                    if who == OURS:
                        wait_until_kept(page)
                    time.sleep(2)  # a worker that has been ended takes a moment to free its memory
                    wait_for_quiet()
                    rig.record("Memory after the first plot (MB)", who, renderer_megabytes())
                    page.close()
                    marks = rig.load(context, host.url + address)[1]
                    rig.record(
                        "Return visit to the first live plot (ms)", who, marks["olslab:plot"]
                    )
            others = {
                "single file": (rig.site / "olslab-offline.html").as_uri(),
                "embed": host.url + "?embed=playground",
            }
            for who, url in others.items():
                with rig.profile() as context:
                    rig.record(
                        "Empty cache to the first live plot (ms)",
                        who,
                        rig.load(context, url)[1]["olslab:plot"],
                    )


def slow_link(rig):
    with rig.host(link=(20e6, 0.04)) as host:
        for _ in range(rig.rounds):
            for who in OURS, PLAIN:
                with rig.profile() as context:
                    marks = rig.load(context, host.url + rig.addresses[who])[1]
                    for stage in "builtins", "plot":
                        rig.record(
                            f"At 20 Mbit/s and 40 ms, to the {STAGES[stage]} (ms)",
                            who,
                            marks[f"olslab:{stage}"],
                        )


def size(rig):
    """Saving data, the page fetches nothing ahead, so only what the first plot needs is counted."""
    for compress, label in (True, "gzip"), (False, "no compression"):
        for who, address in rig.addresses.items():
            with rig.host(compress=compress) as host, rig.profile() as context:
                context.add_init_script(SAVING_DATA)
                rig.load(context, host.url + address)
                rig.record(
                    f"Until the first live plot, {label} (kB)",
                    who,
                    sum(n for _, n in host.log) / 1e3,
                )
    with rig.host() as host, rig.profile() as context:
        page, _ = rig.load(context, host.url)
        wait_until_kept(page)
        wait_for_quiet()
        rig.record("A first visit, left idle (kB)", OURS, sum(n for _, n in host.log) / 1e3)
    with rig.host() as host, rig.profile() as context:
        for name in "worker", "wasm", "snapshot", "index":
            host.hold(f"/{name}-")
        lab = Lab(context.new_page())
        lab.page.goto(host.url, wait_until="domcontentloaded")
        lab.write(NUMPY, "typed")
        expect(lab.editor(NUMPY)).to_have_text("typed")
        wait_for_quiet()
        sent = sum(n for _, n in host.log) / 1e3
        rig.record("Until the page can be typed in, with fonts and pictures (kB)", OURS, sent)


def typing(rig):
    with rig.host() as host:
        for _ in range(rig.rounds):
            with rig.profile() as context:
                page = context.new_page()
                page.add_init_script(
                    """delays = []; addEventListener("keydown", ({ timeStamp }) =>
                    requestAnimationFrame(() => delays.push(performance.now() - timeStamp)), true)"""
                )
                wait_for_quiet()
                page.goto(host.url, wait_until="domcontentloaded")
                page.get_by_role("textbox", name=NUMPY).press("#")
                while not page.evaluate("performance.getEntriesByName('olslab:plot').length"):
                    page.keyboard.press("-")
                    time.sleep(0.08)  # a quick typist
                rig.record("Key to frame while Python loads (ms)", OURS, *page.evaluate("delays"))
