import pytest

from tests.support.lab import HAS_HEAD_START
from tests.support.webkit import AVAILABLE, webkit


@pytest.mark.skipif(not AVAILABLE, reason="webkit2gtk-driver or xvfb is not installed")
@pytest.mark.parametrize("single", [False, True], ids=["hosted", "single file"])
def test_the_core_journey(host, site, single, tmp_path):
    with webkit() as page:
        page.send("/url", url=(site / "olslab-offline.html").as_uri() if single else host.url)
        page.wait_for("performance.getEntriesByName('olslab:plot').length")
        if not single:  # the rest runs from a head start
            # A driven WebKit is a private one, which empties any cache that nothing holds open.
            page.wait_for("window.held = caches.open('olslab head start')")
            page.wait_for(HAS_HEAD_START)
            page.wait_for("olslab.kernel.restart() ?? olslab.kernel.start()")
            page.wait_for("olslab.kernel.ready")
            page.wait_for(HAS_HEAD_START)  # which is forgotten if it fails
        page.press("Run both")
        page.wait_for("$('#playground .answer').innerText.split('0.0791').length > 3")

        page.press("Step through Built-ins solver")
        page.press("Next step")
        page.wait_for_text(".stepper [aria-current=step]", "def transpose")

        page.write("#scratch", "print('before')\nwhile True: pass")
        page.press("Run scratch pad")
        page.wait_for_text("#scratch > .output", "before")
        page.press("Stop scratch pad")
        page.wait_for_text("#scratch > .output", "Stopped")
        page.write("#scratch", "import matplotlib.pyplot as plt, wave; plt.title('$x^2$')")
        page.press("Run scratch pad")
        page.wait_for("$('#scratch > .output canvas').width > 300")

        page.press("Notebook")
        page.write("#notebook .nb-cells", "print(6 * 7)")
        page.press("Run all")
        page.wait_for_text("#notebook .output", "42")

        page.press("Your data")
        (file := tmp_path / "mine.csv").write_text("x;y\n1;2,5\n2;4,5\n3;5,5\n4;4,5\n")
        page.type("#own-data input[type=file]", str(file))
        page.wait_for("$('[name=formula]').offsetParent")
        page.type("[name=formula]", "y ~ x\ue007")  # WebDriver's Enter key
        page.wait_for_text("#own-data .report", "0.7000")
