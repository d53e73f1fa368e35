import re

from playwright.sync_api import expect

from tests.workbench.manuscript import TEXT, Manuscript, new_collection, seen

BEGUN = re.compile(r"[1-9]% checked")
MARKUP = "<img src=x onerror=alert(1)>"


def test_pasted_text_is_normalized_with_candidates_on_click(new_desk):
    desk = new_desk()
    desk.page.goto(desk.url)
    desk.page.get_by_label("Text to normalize").fill("Vylag uilaga")
    word = desk.page.locator(".interlinear .word").last
    expect(word.locator(".normalized")).to_have_text("világa")
    word.click()
    expect(desk.page.locator(".candidate").first).to_contain_text("%")
    expect(desk.page.locator(".candidate .rule").first).to_be_visible()
    expect(word).to_be_in_viewport()
    fonts = "document.fonts.ready.then(fonts => [...fonts].map(font => font.status))"
    assert desk.page.evaluate(fonts) == ["loaded"]

    second = desk.page.locator(".candidate .form").nth(1).inner_text()
    desk.press("2")
    expect(word.locator(".normalized")).to_have_text(second)
    expect(word).to_be_focused()
    desk.press("Enter")
    expect(desk.page.locator(".candidate").first).to_be_focused()
    desk.press("Escape")
    expect(desk.page.locator(".candidate").first).to_be_hidden()
    expect(word).to_be_focused()


def test_upload_name_delete_and_restore(server, new_desk):
    desk = new_desk(name=None)
    desk.page.goto(f"{desk.url}/#/collections/{new_collection(server.client)}")
    file = {"name": "példa.txt", "mimeType": "text/plain", "buffer": TEXT.encode("utf-16")}
    desk.page.get_by_label("Drop a manuscript here").set_input_files(file)
    desk.dialog.get_by_label("Your name").fill("B")
    desk.press("Enter")
    desk.ready().press("Enter")
    expect(desk.page.locator(".progress")).to_contain_text(BEGUN)

    desk.page.get_by_role("link", name="All documents").click()
    entry = desk.page.get_by_role("link", name="példa.txt")
    expect(entry).to_contain_text(BEGUN)
    desk.page.get_by_role("button", name="Delete: példa.txt").click()
    expect(entry).to_have_count(0)
    desk.page.get_by_role("button", name="Undo").click()
    entry.click()
    expect(desk.cursor).to_have_text("egy")


def test_a_dropped_file_that_is_refused_can_be_read_another_way(new_desk):
    desk = new_desk()
    desk.page.goto(desk.url)
    transfer = desk.page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(["zegen,vala\\nember,monda\\nvaros,tuda\\n"], "both.csv"));
            return transfer;
        }"""
    )
    desk.page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": transfer})
    expect(desk.dialog).to_contain_text("was not added")
    desk.dialog.get_by_label("vala monda tuda").check()
    desk.press("Enter")
    expect(desk.cursor).to_have_text("vala")


def test_markup_in_names_words_and_notes_stays_text(server, new_desk):
    manuscript = Manuscript(server.client, f"vala {MARKUP}", name=f"{MARKUP}.txt")
    manuscript.choose(manuscript.word("vala"), MARKUP, MARKUP)
    manuscript.step("flag", MARKUP, word=seen(manuscript.word("vala")), note=MARKUP)
    desk = new_desk().open(manuscript)
    desk.page.get_by_role("tab", name="History").click()
    for place in ("h1", ".remark", ".sheets", ".pane"):
        expect(desk.page.locator(place)).to_contain_text(MARKUP)
    expect(desk.page.locator("img")).to_have_count(0)


def test_hungarian_has_every_message_and_every_control_has_a_name(new_desk, tale):
    desk = new_desk(locale="hu-HU").open(tale)
    expect(desk.page.get_by_role("tab", name="Keresés")).to_be_visible()
    english, hungarian = desk.page.evaluate(
        """() => Promise.all(["en", "hu"].map(async (language) => {
            const { default: messages } = await import(`/static/js/messages/${language}.js`);
            return Object.entries(messages).map(
                ([key, text]) => [key, ...new Set(String(text).match(/{\\w+}/g)?.sort())]);
        }))"""
    )
    assert english == hungarian

    desk.press("Control+f")
    for role in ("button", "textbox", "searchbox", "combobox", "link", "tab"):
        named = desk.page.get_by_role(role, name=re.compile(r"\w"))
        expect(named.first).to_be_attached()
        expect(desk.page.get_by_role(role)).to_have_count(named.count())
    desk.page.get_by_role("button", name="English").click()
    expect(desk.page.get_by_role("tab", name="Search")).to_be_visible()
