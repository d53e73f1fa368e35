"""An annotator at the workbench in a real browser."""

import json
import os

from playwright.sync_api import Browser, Locator, expect

from tests.workbench.manuscript import Manuscript

PATIENCE_MILLISECONDS = int(os.environ.get("BROWSER_PATIENCE", 120_000))
"""Tests wait for states, never for a time, so only a failure or a crowded machine takes long."""


NETWORK = """{
    const reach = window.fetch;
    window.fetch = async (url, options) => {
        const { path = "", delay = 0, down = false, losesReplies = false } = window.network ?? {};
        if (!url.includes(path)) return reach(url, options);
        if (down) throw new TypeError("The network is down.");
        const reply = await reach(url, options);
        await new Promise((wake) => setTimeout(wake, delay));
        if (losesReplies) throw new TypeError("The reply is lost.");
        return reply;
    };
}"""


class Desk:
    """A browser profile of its own. `faults` collects script errors and policy violations."""

    def __init__(self, browser: Browser, url: str, name: str | None = "A", **settings) -> None:
        self.url = url
        remembered = [{"name": "annotator", "value": json.dumps(name)}]
        state = {"origins": [{"origin": url, "localStorage": remembered}]}
        self.context = browser.new_context(storage_state=state, **{"locale": "en-GB", **settings})
        self.context.set_default_timeout(PATIENCE_MILLISECONDS)
        self.context.add_init_script(NETWORK)
        self.page = self.context.new_page()
        self.faults: list[str] = []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        self.page.on(
            "console",
            lambda entry: "Content Security" in entry.text and self.faults.append(entry.text),
        )
        self.editor = self.page.locator(".editor")
        self.cursor = self.page.locator(".sheets [aria-current] .original")
        self.dialog = self.page.get_by_role("dialog")

    def open(self, manuscript: Manuscript) -> Desk:
        self.page.goto(f"{self.url}/#/documents/{manuscript.id}")
        return self.ready()

    def ready(self) -> Desk:
        expect(self.editor).to_be_focused()
        expect(self.page.locator(".candidate").first).to_be_visible()
        return self

    def tiles(self, original: str) -> Locator:
        written = self.page.locator(".original").get_by_text(original, exact=True)
        return self.page.locator(".sheets .word").filter(has=written)

    def visit(self, original: str) -> None:
        self.tiles(original).first.locator(".original").click()
        expect(self.cursor).to_have_text(original)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def enter(self, *forms: str) -> None:
        for form in forms:
            self.type(form)
            self.press("Enter")

    def arrived(self) -> None:
        expect(self.editor).to_have_attribute("aria-busy", "false")

    def place(self) -> tuple[int, int]:
        """The cursor's document and offset."""
        self.arrived()
        start = self.page.locator(".sheets [aria-current]").get_attribute("data-start")
        return int(self.page.url.split("#/documents/")[1].split("/")[0]), int(start)

    def listed(self) -> list[tuple[int, int]]:
        """The places in the panel's list."""
        rows = self.page.locator("[data-place]")
        places = rows.evaluate_all("rows => rows.map(row => row.dataset.place)")
        return [tuple(map(int, place.split(":"))) for place in places]

    def network(self, **conditions) -> None:
        """As `NETWORK` describes them. Without any, all is well."""
        self.page.evaluate("conditions => { window.network = conditions }", conditions)

    def saved(self) -> None:
        expect(self.page.locator(".save-state")).to_have_attribute("data-state", "saved")

    def expect_word(self, original: str, state: str, form: str | None = None) -> None:
        tile = self.tiles(original).first
        expect(tile).to_have_attribute("data-state", state)
        if form is not None:
            expect(tile.locator(".normalized")).to_have_text(form)
