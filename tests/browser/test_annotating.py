import re

from playwright.sync_api import expect

from tests.workbench.manuscript import TEXT, Manuscript

UNCHECKED = re.compile("suggested|doubtful")


def test_confirm_pick_and_edit_by_keyboard(desk, tale):
    desk.press("Enter", "ArrowRight")
    desk.expect_word("Vala", "confirmed")
    expect(desk.cursor).to_have_text("zegen")
    second = desk.page.locator(".candidate .form").nth(1).inner_text()
    desk.press("2")
    desk.expect_word("zegen", "edited", second)

    desk.type("embőr2")
    desk.press("Enter")
    desk.expect_word("ember", "edited", "embőr2")

    suggestion = desk.editor.input_value()
    desk.press("Backspace")
    desk.type("ű")
    desk.press("Enter")
    desk.saved()
    assert tale.word("az")["normalized"] == suggestion[:-1] + "ű"
    assert tale.word("ember")["annotator"] == "A"


def test_a_dead_key_composes_while_suggestions_arrive(desk, tale):
    session = desk.context.new_cdp_session(desk.page)
    desk.press("Enter")
    session.send("Input.imeSetComposition", {"text": "˝", "selectionStart": 1, "selectionEnd": 1})
    desk.saved()
    session.send("Input.insertText", {"text": "ő"})
    desk.press("Enter")
    desk.expect_word("egy", "edited", "ő")


def test_shortcuts_follow_a_hungarian_layout(desk):
    session = desk.context.new_cdp_session(desk.page)

    def press(key, code, modifiers, **text):
        event = {"key": key, "code": code, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", **event, **text})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", **event})

    alt, control, shift = 1, 2, 8
    press("+", "Digit3", shift, text="+")
    expect(desk.cursor).to_have_text("Vala egy")
    press("z", "KeyY", control)
    expect(desk.cursor).to_have_text("Vala")
    press("ö", "Digit0", 0, text="ö")
    expect(desk.editor).to_have_value("ö")
    desk.press("Escape")
    press("?", "Comma", shift, text="?")
    expect(desk.dialog).to_contain_text("Confirm the line")
    desk.press("Escape")
    press("z", "KeyY", control | alt)
    expect(desk.page.get_by_text("nothing to undo")).to_have_count(0)
    expect(desk.editor).to_be_focused()


def test_join_split_and_the_line(desk, tale):
    desk.visit("harom")
    desk.press("+")
    expect(desk.cursor).to_have_text("harom leanÿa")
    desk.press("/")
    expect(desk.cursor).to_have_text("harom")

    desk.visit("egfel")
    desk.press("/")
    desk.dialog.get_by_label("e | gfel").check()
    desk.press("ArrowRight", "Enter")
    expect(desk.cursor).to_have_text("eg")
    desk.press("Shift+Enter")
    desk.saved()
    checked = [word["original"] for word in tale.words() if word["status"] == "confirmed"]
    assert checked == ["Zegen", "vagyok", "es", "nincz", "eg", "fel", "kenÿerem"]


def test_flag_and_correct_the_transcription(desk, tale):
    desk.press("!")
    desk.type("a blot")
    desk.press("Enter")
    expect(desk.tiles("Vala")).to_have_attribute("data-flagged", "")
    desk.press('"')
    desk.type("Uala")
    desk.press("Enter")
    expect(desk.page.locator(".inspector")).to_contain_text("Uploaded as Vala")
    desk.saved()
    assert [tale.word("Uala")[name] for name in ("source", "note")] == ["Vala", "a blot"]


def test_apply_to_all_is_one_step_that_can_be_undone_after_a_reload(desk, tale):
    desk.visit("zegen")
    desk.type("szögény")
    desk.press("Control+Enter")
    desk.expect_word("Zegen", "edited", "Szögény")
    desk.saved()

    desk.page.reload()
    desk.ready()
    expect(desk.cursor).to_have_text("ember")
    desk.press("Control+z")
    desk.expect_word("Zegen", UNCHECKED)
    expect(desk.cursor).to_have_text("zegen")
    expect(desk.editor).not_to_have_value("szögény")
    desk.press("Control+y")
    desk.expect_word("Zegen", "edited", "Szögény")


def test_a_reload_and_a_change_of_language_keep_the_word(desk):
    desk.press("ArrowRight")
    # As if the address had not caught up with the cursor when the reload took it.
    desk.page.evaluate(
        "history.replaceState(null, '', location.hash.split('/', 3).join('/') + '/0')"
    )
    desk.page.reload()
    expect(desk.ready().cursor).to_have_text("egy")
    desk.press("ArrowRight")
    desk.page.get_by_role("button", name="Magyar").click()
    expect(desk.page.get_by_role("tab", name="Keresés")).to_be_visible()
    expect(desk.cursor).to_have_text("zegen")


def test_the_concordance_applies_to_those_ticked(desk, tale):
    desk.visit("zegen")
    desk.press("=")
    expect(desk.dialog).to_contain_text("3 occurrences")
    desk.type("szögény")
    desk.dialog.get_by_role("checkbox").last.check()
    expect(desk.dialog.get_by_role("button", name="Apply to the 2 ticked")).to_be_enabled()
    desk.dialog.get_by_label("Normalized form").press("Enter")
    desk.expect_word("Zegen", "edited", "Szögény")
    desk.saved()
    assert [word["status"] for word in tale.all("zegen")] == ["edited", "suggested", "edited"]


def test_the_word_under_the_cursor_learns_too_unless_it_is_being_typed_on(server, new_desk):
    manuscript = Manuscript(server.client, "zegen , zegen , zegen")
    desk = new_desk().open(manuscript)
    desk.type("szögény")
    desk.press("Enter")
    expect(desk.editor).to_have_value("szögény")
    desk.press("Backspace")
    manuscript.choose(manuscript.words()[-1], "szegíny", "B")
    expect(desk.tiles("zegen").last).to_have_attribute("data-state", "edited")
    expect(desk.editor).to_have_value("szögén")


def test_typed_text_is_saved_on_leaving_the_word(desk):
    desk.type("Volt")
    desk.visit("harom")
    desk.expect_word("Vala", "edited", "Volt")
    desk.press("Control+z")
    desk.expect_word("Vala", UNCHECKED)


def test_doubtful_words_the_queue_and_search(server, new_desk):
    manuscript = Manuscript(server.client, TEXT + "az zwqhkewx vala.\n" * 30)
    desk = new_desk().open(manuscript)
    first = desk.page.locator(".sheets [data-state=doubtful]:not([data-start='0'])").first
    desk.press("Tab")
    expect(first).to_have_attribute("aria-current", "true")

    desk.press("%")
    expect(desk.cursor).to_have_text("zwqhkewx")
    following = desk.page.locator(".occurrence mark").nth(1).inner_text()
    desk.press("Control+Enter")
    expect(desk.cursor).to_have_text(following)

    desk.press("Control+f")
    desk.type("varos")
    desk.press("Enter")
    expect(desk.cursor).to_have_text("varoſban")
    desk.press("Escape")
    expect(desk.editor).to_be_focused()


def test_search_goes_on_past_the_matches_that_it_lists(server, new_desk):
    manuscript = Manuscript(server.client, "vala ,\n" * 60 + "ember , vala")
    desk = new_desk().open(manuscript)
    desk.visit("ember")
    desk.press("Control+f")
    desk.type("vala")
    desk.press("Enter")
    expect(desk.tiles("vala").last).to_have_attribute("aria-current", "true")
    desk.press("Enter")
    expect(desk.tiles("vala").first).to_have_attribute("aria-current", "true")


def test_accept_and_export(desk, tale):
    desk.type("Volt")
    desk.press("Enter")
    desk.page.get_by_role("button", name="Accept…").click()
    desk.dialog.get_by_role("spinbutton").fill("1")
    expect(desk.dialog).to_contain_text("would be accepted")
    desk.press("Enter")
    desk.expect_word("ember", "automatic")

    desk.press("Control+s")
    with desk.page.expect_download() as download:
        desk.press("Enter")
    assert download.value.suggested_filename == "tale.tsv"
    rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert {"Vala", "Volt", "edited", "A"} <= set(rows[1].split("\t"))


def test_a_long_document_draws_only_what_is_near_and_reopens_at_the_same_word(server, new_desk):
    manuscript = Manuscript(server.client, TEXT * 400)
    desk = new_desk().open(manuscript)
    desk.page.get_by_label("Go to a page").fill("30")
    desk.press("Enter")
    expect(desk.page.locator(".page:has([aria-current]) h2")).to_contain_text("Page 30")
    desk.press("ArrowDown", "ArrowRight")
    start = desk.page.locator("[aria-current]").get_attribute("data-start")
    expect(desk.cursor).to_be_in_viewport()
    assert desk.page.locator(".page:has(.word)").count() <= 5

    desk.page.locator(".reader").evaluate("reader => reader.scrollTo(0, reader.scrollHeight)")
    expect(desk.page.locator(".page").last.locator(".word").first).to_be_attached()

    def stores_the_place(reply):
        return reply.request.method == "PUT" and reply.json()["start"] == int(start)

    with desk.page.expect_response(stores_the_place):
        desk.page.get_by_role("link", name="All documents").click()
    elsewhere = new_desk().open(manuscript)
    expect(elsewhere.page.locator("[aria-current]")).to_have_attribute("data-start", start)


def test_the_lemma_and_tag_of_a_typed_form_are_shown(desk):
    desk.visit("ember")
    expect(desk.page.locator(".analyses")).to_contain_text("ember NOUN Case=Nom")
    desk.type("lovakat")
    desk.press("Enter")
    desk.saved()
    desk.visit("ember")
    expect(desk.page.locator(".analyses")).to_have_text("ló NOUN Case=Acc Number=Plur")
