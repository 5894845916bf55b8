"""Ten frames in a course page."""

from tests.bench.rig import OURS, renderer_megabytes, wait_for_quiet
from tests.support.native import DOCUMENT

FRAME = '<iframe src="./?embed=%s" loading="lazy" width="900" height="700"></iframe><p style="height: 900px"></p>'
# Scrolls a frame into view, and waits for the first picture that Python draws in it.
SHOW = """(i) => clock(async () => {
  const frame = document.querySelectorAll("iframe")[i];
  frame.scrollIntoView();
  do await new Promise(requestAnimationFrame);
  while (!frame.contentDocument?.querySelector(".figure[data-state=live]"));
})"""


def frames(rig):
    ids = ["playground", *(block.id for block in DOCUMENT.of_kind("widget"))][:10]
    for _ in range(rig.rounds):
        for count in 1, len(ids):
            with rig.host() as host, rig.profile() as context:
                host.pages["/empty.html"] = "<p>A course page"
                host.pages["/course.html"] = "".join(FRAME % block for block in ids[:count])
                page = context.new_page()
                page.goto(host.url + "empty.html")
                wait_for_quiet()
                before = renderer_megabytes()
                page.goto(host.url + "course.html")
                for i in range(count):
                    took = page.evaluate(SHOW, i)
                    wait_for_quiet()
                    if i:
                        rig.record("A later frame, from in view to live (ms)", OURS, took)
                page.context.new_cdp_session(page).send("HeapProfiler.collectGarbage")
                who = OURS if count == 1 else f"{count} frames"
                rig.record("Memory that one frame adds (MB)", who, renderer_megabytes() - before)
