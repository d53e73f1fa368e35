"""What is typed lands on the word that it was meant for, or is visibly refused."""

import signal

import pytest
from playwright.sync_api import expect

from tests.workbench.manuscript import TEXT, Manuscript, seen

FORMS = ["egy", "kettő", "három", "négy", "öt", "hat"]
PAGES = "\f".join(
    f"{word} zwq{word}" for word in ("vala", "monda", "ember", "harom", "azzon", "vr")
)


def checked(manuscript):
    words = manuscript.words(suggest=False)
    return {word["start"]: word["normalized"] for word in words if word["status"] != "suggested"}


@pytest.mark.parametrize("in_queue", [True, False], ids=["queue", "text"])
def test_forms_typed_while_the_server_is_dead_reach_their_words(start_server, new_desk, in_queue):
    server = start_server()
    # Tall pages, so that the later ones are out of sight and not loaded.
    filler = "es\n" if in_queue else ",\n"
    manuscript = Manuscript(server.client, PAGES.replace("\f", "\f" + filler * 12))
    starts = [word["start"] for word in manuscript.words() if word["kind"] == "word"]
    desk = new_desk(server.url, viewport={"width": 1280, "height": 300}).open(manuscript)
    if in_queue:
        desk.press("%")
        expect(desk.page.locator(".occurrences .current")).to_be_attached()
        starts = [start for _, start in desk.listed()]
    server.kill()
    desk.enter(*FORMS, *FORMS[:4])
    expect(desk.page.locator(".held")).to_contain_text("négy ⏎")
    manuscript.client = server.start().client
    expect(desk.page.locator(".held")).to_have_count(0)
    desk.arrived()
    desk.saved()
    assert checked(manuscript) == dict(zip(starts, FORMS + FORMS[:4], strict=False))


def test_a_hung_server_is_shown_and_loses_no_key(start_server, new_desk):
    server = start_server()
    manuscript = Manuscript(server.client, PAGES)
    desk = new_desk(server.url, viewport={"width": 1280, "height": 300}).open(manuscript)
    server.process.send_signal(signal.SIGSTOP)
    try:
        desk.enter(*FORMS)
        expect(desk.page.locator(".save-state")).to_contain_text("not saved")
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(desk.cursor).to_have_text("harom")
    desk.saved()
    assert list(checked(manuscript).values()) == FORMS


def test_accents_and_a_note_can_be_typed_while_a_page_loads(server, new_desk):
    manuscript = Manuscript(server.client, "vala\fember monda")
    desk = new_desk().open(manuscript)
    session = desk.context.new_cdp_session(desk.page)
    desk.network(delay=1000)
    desk.press("Enter")
    desk.type("embx")
    desk.press("Backspace")
    session.send("Input.imeSetComposition", {"text": "˝", "selectionStart": 1, "selectionEnd": 1})
    desk.saved()
    session.send("Input.insertText", {"text": "ő"})
    desk.enter("r", "!paca")
    expect(desk.tiles("monda")).to_have_attribute("title", "paca")
    desk.expect_word("ember", "edited", "embőr")


def test_altgr_types_its_letter_and_runs_no_command(desk):
    session = desk.context.new_cdp_session(desk.page)
    for letter, code in (("í", "KeyJ"), ("&", "KeyC"), ("đ", "KeyS"), (">", "KeyZ")):
        event = {"key": letter, "code": code, "modifiers": 3}
        session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event})
        session.send("Input.insertText", {"text": letter})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", **event})
    desk.press("Enter")
    desk.expect_word("Vala", "edited", "í&đ>")
    expect(desk.dialog).to_have_count(0)


def test_typing_past_the_end_is_refused(server, new_desk):
    desk = new_desk().open(Manuscript(server.client, "vala"))
    desk.enter("volt", "lett")
    expect(desk.page.get_by_role("alert")).to_contain_text("Not entered:lett ⏎")
    desk.expect_word("vala", "edited", "volt")
    desk.press("Escape")
    desk.enter("vala")
    desk.expect_word("vala", "edited", "vala")


def test_clicks_leave_the_keyboard_working(desk):
    desk.cursor.click()
    desk.enter("Volt")
    desk.expect_word("Vala", "edited", "Volt")
    desk.tiles("harom").locator(".normalized").click()
    second = desk.page.locator(".candidate .form").nth(1).inner_text()
    desk.press("2")
    desk.expect_word("harom", "edited", second)


def test_enter_on_the_tick_all_box_applies_to_the_ticked(desk, tale):
    desk.visit("zegen")
    desk.press("=")
    desk.type("szögény")
    expect(desk.dialog).to_contain_text("3 occurrences")
    desk.dialog.get_by_role("checkbox").last.check()
    desk.dialog.get_by_label("Tick all").press("Enter")
    desk.expect_word("Zegen", "edited")
    desk.saved()
    assert [word["status"] for word in tale.all("zegen")] == ["edited", "suggested", "edited"]


def test_deciding_many_words_passes_over_the_flagged(new_desk, tale):
    for word in (tale.word("Vala"), tale.word("ember"), tale.all("zegen")[1]):
        tale.step("flag", word=seen(word), note="")
    desk = new_desk().open(tale)
    desk.press("Shift+Enter")
    desk.visit("Zegen")
    desk.press("Control+Enter")
    desk.saved()
    assert {word["status"] for word in tale.words() if word["note"] == ""} == {"suggested"}
    assert len(checked(tale)) == 5


def test_a_slow_queue_neither_ends_nor_returns_to_decided_words(server, new_desk):
    text = " ".join(f"zw{a}qh{b}" for a in "aeiou" for b in "bcdfgjklmn") + "\n" + TEXT
    manuscript = Manuscript(server.client, text)
    desk = new_desk().open(manuscript)
    desk.network(path="/queue", delay=2000)
    desk.press("%", *["Enter"] * 50)
    expect(desk.page.locator(".progress")).not_to_contain_text("0% checked")
    desk.page.wait_for_function("() => document.querySelector('.editor').ariaBusy === 'false'")
    desk.saved()
    assert len(checked(manuscript)) == len(manuscript.get("/steps", limit=99)) == 50
