"""The page, as a learner uses it."""

import json

from playwright.sync_api import expect

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)

BUILTINS, NUMPY, SCRATCH = "Built-ins solver", "NumPy solver", "Scratch pad"

HAS_HEAD_START = "localStorage['olslab:head-start']?.includes('hash')"
# Whether the first plot came from the site's own snapshot, and so not from a head start.
READ_THE_SNAPSHOT = """performance.getEntriesByType("resource").some(({ name, startTime }) =>
  name.includes("/snapshot-") && startTime < performance.getEntriesByName("olslab:plot")[0].startTime)"""


class Lab:
    def __init__(self, page):
        """`page` is a page or a frame."""
        self.page = page
        self.answer = page.locator("#playground .answer")
        self.plot = page.locator("#playground canvas")
        self.output = page.locator("#scratch > .output")

    def live(self):
        self.page.wait_for_function("performance.getEntriesByName('olslab:plot').length")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go_to(self, selector):
        """Scrolls to an element, first switching to its view if that is hidden."""
        element = self.page.locator(selector)
        self.page.wait_for_function("document.documentElement.classList.contains('started')")
        element.evaluate(
            """(element) => {
              const view = element.closest(".view");
              const leadsThere = (link) => view.contains(document.getElementById(link.hash.slice(1)));
              if (view?.hidden) [...document.querySelectorAll(".bar a")].find(leadsThere).click();
            }"""
        )
        element.scroll_into_view_if_needed()
        return element

    def editor(self, name):
        """Editors exist only near the screen."""
        self.go_to(f'[data-label="{name}"]')
        return self.page.get_by_role("textbox", name=name, exact=True)

    def write(self, name, code):
        editor = self.editor(name)
        editor.press("ControlOrMeta+a")
        getattr(self.page, "page", self.page).keyboard.insert_text(code)

    def reset(self, name):
        self.button(f"Reset {name}").click()

    def run_both(self):
        self.go_to("#playground .runs")
        self.button("Run both").click()
        return self.settled()

    def settled(self):
        expect(self.answer).to_have_attribute("aria-busy", "false")
        return self

    def row(self, name):
        """The numbers in one row of the answer."""
        cells = self.answer.locator(
            "tr", has=self.page.get_by_role("rowheader", name=name)
        ).locator("td")
        return [text.split()[0] for text in cells.all_inner_texts()]

    def side(self, name):
        return self.page.locator(f"[data-side={name}] .output")

    def start(self, code):
        self.write(SCRATCH, code)
        self.button("Run scratch pad").click()

    def finished(self, block="scratch"):
        expect(self.page.locator(f"#{block} [data-action=stop]")).to_be_hidden()
        return self.page.locator(f"#{block} > .output").inner_text()

    def run(self, code):
        self.start(code)
        return self.finished()

    def value(self, code, expression):
        said = self.run(f"{code}\nimport json; print(json.dumps({expression}))")
        printed = self.output.locator("pre.out").all_inner_texts()
        assert printed, said
        return json.loads(printed[-1])

    def upload(self, name, contents):
        data = contents.encode() if isinstance(contents, str) else contents
        self.go_to("#own-data")
        self.page.set_input_files(
            "#own-data input[type=file]", {"name": name, "mimeType": "", "buffer": data}
        )

    def drop(self, name, contents):
        self.page.evaluate(
            """([name, bytes]) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
              const event = new DragEvent("drop", { dataTransfer, bubbles: true });
              document.querySelector("h1").dispatchEvent(event);
            }""",
            [name, list(contents)],
        )

    def point(self, block="playground"):
        """Where the selected point is on the screen."""
        self.go_to(f"#{block} .handles")
        box = self.page.locator(f"#{block} .ring").evaluate(
            "ring => ring.getBoundingClientRect().toJSON()"
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def download(self, name, within=None):
        with self.page.expect_download() as waiting:
            (within or self.page).get_by_role("button", name=name, exact=True).click()
        return waiting.value.path().read_bytes()
