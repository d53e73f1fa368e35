import pytest
from playwright.sync_api import expect

from tests.workbench.manuscript import TEXT, Manuscript, new_collection, seen
from tests.workbench.test_collections import LETTER, zipped


@pytest.fixture
def letter(server, tale):
    return Manuscript(
        server.client, LETTER + " zwqhkewx" * 5, "letter.txt", collection=tale.collection
    )


def front_page(desk, collection):
    desk.page.goto(f"{desk.url}/#/collections/{collection}")
    return desk


def names(server, collection):
    listed = server.client.get("/v1/documents", params={"collection": collection}).json()
    return sorted(document["name"] for document in listed)


def drop(desk, files):
    payloads = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    desk.page.locator("input[type=file]").set_input_files(payloads)


def test_files_and_an_archive_go_into_a_new_collection(server, new_desk):
    desk = front_page(new_desk(locale="hu-HU"), 1)
    desk.page.get_by_role("button", name="Új gyűjtemény").click()
    desk.enter("Levelek")
    expect(desk.page.locator(".collection option:checked")).to_have_text("Levelek")
    archive = zipped({"b.txt": TEXT, "c.txt": LETTER})
    drop(desk, {"scan.png": b"\x89PNG\r\n", "a.txt": "tűz".encode("cp1250"), "more.zip": archive})
    expect(desk.dialog).to_contain_text("Előbb át kell írni")
    desk.press("Escape")
    expect(desk.page.locator(".documents strong")).to_have_text(["c.txt", "b.txt", "a.txt"])
    expect(desk.page.locator(".notes")).to_contain_text("Windows-1250 kódolással")


def test_an_upload_whose_answer_was_lost_is_stored_once(server, new_desk):
    collection = new_collection(server.client)
    desk = front_page(new_desk(), collection)
    desk.network(path=f"{collection}/documents", delay=1000, losesReplies=True)
    drop(desk, {"a.txt": TEXT.encode()})
    expect(desk.dialog).to_contain_text("cannot be reached")
    desk.network()
    desk.dialog.get_by_role("button", name="Try again").click()
    desk.ready()
    assert names(server, collection) == ["a.txt"]


def test_a_double_click_deletes_one_document(server, new_desk, tale, letter):
    desk = front_page(new_desk(), tale.collection)
    desk.page.get_by_role("button", name="Delete: letter.txt").dblclick(delay=150)
    expect(desk.page.get_by_text("Deleted documents (1)")).to_be_visible()
    assert names(server, tale.collection) == ["tale.txt"]


def test_picks_in_the_paste_box_outlast_typing_and_go_into_the_document(server, new_desk):
    collection = new_collection(server.client)
    desk = front_page(new_desk(), collection)
    desk.page.get_by_label("Text to normalize").fill("az zegen ember")
    desk.page.get_by_role("button", name="zegen").click()
    second = desk.page.locator(".candidate .form").nth(1).inner_text()
    desk.press("2")
    desk.page.get_by_label("Text to normalize").fill("Vala az zegen ember")
    desk.page.get_by_role("button", name="Magyar").click()
    expect(desk.page.locator(".interlinear .normalized").nth(2)).to_have_text(second)
    desk.page.get_by_role("button", name="Megnyitás dokumentumként").dblclick()
    desk.expect_word("zegen", "edited", second)
    assert len(names(server, collection)) == 1


def test_the_queue_and_undo_go_from_document_to_document(desk, tale, letter):
    desk.page.get_by_label("What the review queue").select_option("collection")
    desk.press("%")
    expect(desk.page.locator("h1")).to_have_text("letter.txt")
    desk.type("szükség")
    desk.press("Control+Enter", "%")
    desk.page.get_by_role("tab", name="Search").click()
    desk.enter("harom")
    expect(desk.page.locator("h1")).to_have_text("tale.txt")
    desk.press("Escape", "Control+z")
    expect(desk.cursor).to_have_text("zwqhkewx")
    desk.saved()
    assert [step["action"] for step in letter.get("/steps")] == ["undo", "apply"]


def test_the_concordance_reaches_the_collection(desk, tale, letter):
    desk.visit("zegen")
    desk.press("=")
    desk.type("szögény")
    desk.dialog.get_by_role("combobox").select_option("collection")
    expect(desk.dialog).to_contain_text("5 occurrences")
    desk.dialog.get_by_role("checkbox").last.check()
    desk.press("Enter")
    expect(desk.page.get_by_text("Applied to 2 words")).to_be_visible()
    assert [word["status"] for word in letter.all("zegen")] == ["suggested", "edited"]


def test_search_leads_to_what_was_just_taught_and_drops_a_removed_flag(server, new_desk):
    manuscript = Manuscript(server.client, "az zegen\fegy zegen")
    manuscript.step("flag", word=seen(manuscript.word("az")), note="")
    desk = new_desk().open(manuscript)
    desk.press("ArrowRight")
    desk.type("szögény")
    desk.press("Control+f")
    desk.enter("zegen")
    expect(desk.page.locator(".page").last.locator("[aria-current]")).to_be_attached()
    desk.press("Escape", "Enter")
    desk.saved()
    assert [word["normalized"] for word in manuscript.all("zegen")] == ["szögény"] * 2

    desk.page.get_by_role("searchbox").fill("")
    desk.page.get_by_label("State").select_option("flagged")
    desk.page.locator(".occurrence").filter(has=desk.page.locator("[data-flagged]")).click()
    desk.press("!")
    desk.dialog.get_by_role("button", name="Remove the flag").click()
    expect(desk.page.get_by_text("0 words found")).to_be_visible()


def test_spellings_and_inconsistencies_lead_to_their_places(new_desk, tale, letter):
    tale.choose(tale.word("zegen"), "szegény", "B")
    letter.choose(letter.word("zegen"), "szögény", "C")
    desk = front_page(new_desk(), tale.collection)
    desk.page.get_by_role("tab", name="Search").click()
    desk.type("asszony")
    expect(desk.page.locator(".spellings summary")).to_have_text("azzon → asszony1")
    desk.page.get_by_role("tab", name="Consistency").click()
    desk.page.get_by_role("button", name="letter.txt, Page 1, line 1 (C)").click()
    expect(desk.ready().editor).to_have_value("szögény")


def test_a_narrow_window_keeps_names_and_progress_in_sight(new_desk, tale):
    desk = new_desk(viewport={"width": 600, "height": 900}, locale="hu-HU").open(tale)
    for name in desk.page.locator(".toolbar > .group:not(.pager) .tool span").all():
        expect(name).to_be_in_viewport(ratio=0.99)
    expect(desk.page.locator(".progress small")).to_be_in_viewport(ratio=0.99)
