"""An annotator who does anything at all, beside a colleague and on a bad network."""

import json
import random
from collections import Counter
from itertools import product

from playwright.sync_api import expect

from tests.browser.desk import Desk
from tests.servers import Server
from tests.workbench.manuscript import TEXT, Manuscript, new_collection, seen

TILES = """() => [...document.querySelectorAll(".sheets .word")].map((tile) => [
    Number(tile.dataset.start), tile.lastChild.textContent,
    ["confirmed", "edited"].includes(tile.dataset.state), "flagged" in tile.dataset])"""
SHOWS = (
    f"""(words) => ({TILES})().every((tile) => words.some((word) => `${{word}}` === `${{tile}}`))"""
)


class Walk:
    """Every typed form is new, so the history shows where it landed first."""

    def __init__(self, server: Server, desk: Desk, seed: int) -> None:
        self.server, self.desk, self.random = server, desk, random.Random(seed)
        collection = new_collection(server.client)
        texts = ("\f".join(self._page() for _ in range(pages)) for pages in (12, 6, 6))
        manuscripts = [Manuscript(server.client, text, collection=collection) for text in texts]
        self.documents = {manuscript.id: manuscript for manuscript in manuscripts}
        self.forms = ("x" + "".join(letters) for letters in product("bóktűlmé", repeat=5))
        self.meant: dict[str, tuple[int, int]] = {}
        self.refused: set[str] = set()
        self.moves: Counter[str] = Counter()
        self.in_queue = self.is_dead = False
        desk.open(manuscripts[0])
        self.settle()

    def _page(self) -> str:
        endings = ["", "", "nak", "ban", "tol", "val", "ok", "ra"]
        words = [word.strip(",.:") + self.random.choice(endings) for word in TEXT.split()]
        return "\n".join(" ".join(self.random.sample(words, 5)) + "," for _ in range(3))

    def move(self) -> None:
        moves = {self.type_forms: 8, self.press_key: 5, self.click: 2, self.colleague: 4}
        moves |= {self.upset_network: 3, self.switch_mode: 1, self.recut: 1, self.settle: 1}
        (move,) = self.random.choices(list(moves), list(moves.values()))
        self.moves[move.__name__] += 1
        move()

    def _arrive(self) -> tuple[int, int]:
        if self.desk.editor.get_attribute("aria-busy") == "true":
            self._heal()
        return self.desk.place()

    def _heal(self) -> None:
        self.desk.network()
        if self.is_dead:
            self.server.start()
            for manuscript in self.documents.values():
                manuscript.client = self.server.client
            self.is_dead = False

    def type_forms(self) -> None:
        """Faster than any page can load."""
        place = self._arrive()
        self.desk.press("F2", "Escape")
        if self.in_queue:
            places = [place, *(other for other in self.desk.listed() if other != place)][:7]
        else:
            places = [(place[0], start) for start in self.starts[place[0]] if start > place[1]]
            places = [place, *places]
        count = self.random.randint(1, 7)
        for place in places[:count]:
            self.meant[form := next(self.forms)] = place
            self.desk.enter(form)
        if count > len(places) and not self.in_queue:
            self.desk.enter("toomany")
            self._arrive()
            expect(self.desk.page.locator(".held").last).to_contain_text("toomany")

    def press_key(self) -> None:
        self._arrive()
        keys = ["Enter", "2", "Tab", "Shift+Enter", "Control+Enter", "!"]
        keys += ["ArrowLeft", "ArrowDown", "PageDown", "PageUp"] * (not self.in_queue)
        self.desk.press("F2", "Escape", key := self.random.choice(keys))
        if key == "!":
            self.desk.enter("paca")

    def click(self) -> None:
        if not self.in_queue:
            self._arrive()
            others = ".word:not([aria-current], [data-state=punctuation])"
            tiles = self.desk.page.locator(f".page:has([aria-current]) {others} > *")
            tiles.nth(self.random.randrange(tiles.count())).click()

    def colleague(self) -> None:
        """Works just where the annotator is going, but on no word that the queue lists."""
        if self.is_dead:
            return
        document, start = self._arrive()
        manuscript, listed = self.documents[document], self.desk.listed() * self.in_queue
        words = [w for w in manuscript.words(suggest=False) if (document, w["start"]) not in listed]
        words = [word for word in words if word["kind"] != "punctuation"]
        word = self.random.choice(sorted(words, key=lambda w: abs(w["start"] - start))[:8])
        action, fields = self.random.choice(
            [
                ("choose", {"words": [seen(word) | {"form": "övé"}]}),
                ("flag", {"word": seen(word), "note": "?"}),
                ("undo", {}),
            ]
        )
        if not (self.in_queue and action == "undo"):
            assert manuscript.send(action, "B", **fields).status_code in (200, 409)

    def upset_network(self) -> None:
        conditions = [{}, {"down": True}, {"delay": 300}, {"losesReplies": True}]
        conditions += [{"path": "/queue", "delay": 2000}, {"path": "/pages", "delay": 800}]
        self.desk.network(**self.random.choice(conditions))
        if not self.is_dead and self.random.random() < 0.1:
            self.server.kill()
            self.is_dead = True

    def switch_mode(self) -> None:
        self.settle()
        if not self.in_queue:
            scope = self.random.choice(["document", "collection"])
            self.desk.page.locator(".toolbar .scope").select_option(scope)
        self.desk.press("F2", "Escape", "%")
        self.in_queue = not self.in_queue

    def recut(self) -> None:
        """Moves a word boundary, or undoes and redoes a step."""
        self.settle()
        keys = self.random.choice([["+"], ["/"], ["Control+z"], ["Control+z", "Control+y"]])
        self.desk.press("F2", "Escape", *keys)
        if self.desk.dialog.count():
            self.desk.press("Enter")
        self.settle()

    def settle(self) -> None:
        """Answers every conflict, and then the screen, the database and the export must agree."""
        self._heal()
        page, refusals = self.desk.page, self.desk.page.locator(".refusals li")
        while True:
            self.desk.arrived()
            page.wait_for_function(
                "() => Object.entries(localStorage).every(([key, entry]) =>"
                " !key.startsWith('outbox:') || JSON.parse(entry).refusal)"
            )
            if not refusals.count():
                break
            answer = self.random.choice(["Keep theirs", "Use mine"])
            if answer == "Keep theirs":
                self.refused.update(refusals.first.inner_text().split())
            refusals.first.get_by_role("button", name=answer).click()
        self.desk.saved()
        stored = {id: manuscript.words() for id, manuscript in self.documents.items()}
        self.starts = {
            id: [word["start"] for word in words if word["kind"] != "punctuation"]
            for id, words in stored.items()
        }
        shown = [
            [
                w["start"],
                w["normalized"],
                w["status"] in ("confirmed", "edited"),
                w["note"] is not None,
            ]
            for w in stored[self.desk.place()[0]]
        ]
        page.wait_for_function(SHOWS, arg=shown)
        for id, words in stored.items():
            units = map(json.loads, self.documents[id].export("jsonl").text.splitlines())
            assert [(u["normalized"], u["decision"]["status"]) for u in units] == [
                (word["normalized"], word["status"]) for word in words
            ]

    def landings(self) -> dict[str, tuple[int, int]]:
        """Where each form was chosen first."""
        landed: dict[str, list[tuple[int, int, int]]] = {}
        for id, manuscript in self.documents.items():
            before = 2**50
            while steps := manuscript.get("/steps", before=before, limit=500):
                before = steps[-1]["id"]
                for step in steps:
                    if step["action"] == "choose" and step["start"] is not None:
                        landed.setdefault(step["normalized"], []).append(
                            (step["id"], id, step["start"])
                        )
        return {form: min(steps)[1:] for form, steps in landed.items()}
