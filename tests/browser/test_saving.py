from playwright.sync_api import expect

from tests.workbench.disks import full_disk
from tests.workbench.manuscript import Manuscript, seen


def test_a_conflict_is_shown_and_can_be_overruled(desk, new_desk, tale):
    desk.type("Lett")
    other = new_desk(name="B").open(tale)
    other.type("Volt")
    other.press("Enter", "Enter")
    other.saved()
    desk.expect_word("egy", "confirmed")
    expect(desk.editor).to_have_value("Lett")

    desk.press("Enter")
    conflict = desk.page.get_by_role("alert")
    expect(conflict).to_contain_text("BVala → VoltYouVala → Lett")
    desk.expect_word("Vala", "edited", "Volt")
    assert tale.word("Vala")["normalized"] == "Volt"

    desk.page.reload()
    conflict.get_by_role("button", name="Use mine").click()
    expect(conflict).to_have_count(0)
    desk.saved()
    assert [tale.word("Vala")[name] for name in ("normalized", "annotator")] == ["Lett", "A"]


def test_keeping_theirs_saves_the_rest_of_a_line(desk, tale):
    desk.type("Lett")
    tale.choose(tale.word("Vala"), "Volt", "B")
    desk.press("Shift+Enter")
    expect(desk.page.get_by_role("alert")).to_be_visible()
    desk.press("Escape")
    expect(desk.page.get_by_role("button", name="Keep theirs")).to_be_focused()
    desk.press("Enter")
    expect(desk.editor).to_be_focused()
    desk.saved()
    assert [word["annotator"] for word in tale.words()[:3]] == ["B", "A", "A"]


def test_the_same_decision_by_two_is_no_conflict(desk, tale):
    desk.type("Volt")
    tale.choose(tale.word("Vala"), "Volt", "B")
    desk.press("Shift+Enter")
    desk.saved()
    expect(desk.page.get_by_role("alert")).to_have_count(0)
    assert [word["annotator"] for word in tale.words()[:3]] == ["B", "A", "A"]


def test_a_full_disk_is_shown_and_the_step_saved_once_there_is_room(start_server, new_desk):
    server = start_server()
    tale = Manuscript(server.client)
    desk = new_desk(server.url).open(tale)
    with full_disk(server):
        desk.type("Volt")
        desk.press("Enter")
        expect(desk.page.get_by_role("alert")).to_contain_text("free space")
        expect(desk.page.locator(".save-state")).to_have_text("1 not saved")
    desk.saved()
    assert tale.word("Vala")["normalized"] == "Volt"


def test_work_goes_on_through_a_server_restart(start_server, new_desk):
    server = start_server()
    tale = Manuscript(server.client)
    desk = new_desk(server.url).open(tale)
    desk.press("Enter")
    desk.saved()

    server.kill()
    desk.type("égy")
    desk.press("Enter", "Enter", "Control+z", "+", "Enter")
    desk.expect_word("egy", "edited", "égy")
    expect(desk.cursor).to_have_text("az")
    expect(desk.page.locator(".save-state")).to_have_text("5 not saved")
    expect(desk.page.get_by_role("alert")).to_contain_text("not saved yet")

    # The steps outlast the tab too.
    desk.page.goto("about:blank")
    tale.client = server.start().client
    desk.open(tale).saved()
    expect(desk.page.get_by_role("alert")).to_have_count(0)
    decided = [(word["original"], word["status"]) for word in tale.words()[:3]]
    assert decided == [("Vala", "confirmed"), ("egy", "edited"), ("zegen ember", "confirmed")]


def test_a_refused_step_is_kept_until_it_can_be_saved(desk, tale):
    tale.client.delete(tale.path).raise_for_status()
    desk.type("Volt")
    desk.press("Enter")
    expect(desk.page.get_by_role("alert")).to_contain_text("Vala → Volt")
    tale.client.patch(tale.path, json={"deleted": False}).raise_for_status()
    desk.page.get_by_role("button", name="Try again").click()
    desk.saved()
    assert tale.word("Vala")["normalized"] == "Volt"


def test_the_token_comes_from_the_address_or_is_asked_for(start_server, new_desk):
    token = "a-token-long-enough-to-use"
    server = start_server("--token", token)
    server.client.headers["Authorization"] = f"Bearer {token}"
    tale = Manuscript(server.client, collection=1)

    linked = new_desk(server.url)
    linked.page.goto(f"{server.url}/#token={token}")
    expect(linked.page.get_by_role("link", name="tale.txt")).to_be_visible()
    assert token not in linked.page.url

    asked = new_desk(server.url)
    asked.page.goto(f"{server.url}/#/documents/{tale.id}")
    asked.dialog.get_by_label("Access token").fill(token)
    asked.press("Enter")
    asked.ready()


def test_ones_own_unforeseen_step_is_no_conflict(desk, tale):
    tale.choose(tale.word("egy"), "égy", "A")
    desk.expect_word("egy", "edited")
    desk.press("ArrowRight")
    # This tab does not know the step that it undoes, so it goes on from the old revision.
    desk.context.set_offline(True)
    desk.press("Control+z")
    desk.type("ügy")
    desk.press("Enter")
    desk.context.set_offline(False)
    desk.saved()
    assert tale.word("egy")["normalized"] == "ügy"
    expect(desk.page.get_by_role("alert")).to_have_count(0)


def test_steps_that_wait_in_a_closed_tab_are_counted_and_sent(desk, tale):
    other = desk.context.new_page()
    other.goto(desk.page.url)
    other.evaluate("window.network = {down: true}")
    desk.network(down=True)
    desk.enter("Volt")
    desk.page.close()
    expect(other.locator(".save-state")).to_have_text("1 not saved")
    other.evaluate("window.network = {}")
    expect(other.locator(".save-state")).to_have_text("Saved")
    assert tale.word("Vala")["normalized"] == "Volt"


def test_many_conflicts_stay_on_the_screen_and_lead_to_their_words(desk, tale):
    desk.network(down=True)
    words = [word for word in tale.words() if word["kind"] == "word"][:10]
    desk.enter(*["enyém"] * 10)
    tale.step("choose", "B", words=[seen(word) | {"form": "övé"} for word in words])
    desk.network()
    expect(desk.page.locator(".refusals li")).to_have_count(10)
    expect(desk.page.locator(".save-state")).to_have_text("10 not saved")
    expect(desk.page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    last = desk.page.locator(".refusals li").last
    last.get_by_role("link", name="tale.txt, Page 1, line 2").click()
    expect(desk.cursor).to_have_text(words[-1]["original"])
    last.get_by_role("button", name="Use mine").click()
    expect(desk.editor).to_have_value("enyém")


def test_a_choice_can_overrule_a_join_and_needs_not_overrule_a_flag(desk, tale):
    desk.network(down=True)
    desk.enter("Volt", "ügy")
    tale.step("flag", "B", word=seen(tale.word("Vala")), note="?")
    tale.step("join", "B", words=[seen(tale.word("egy")), seen(tale.word("zegen"))])
    desk.network()
    desk.page.get_by_role("button", name="Use mine").click()
    desk.saved()
    assert [(w["original"], w["annotator"], w["note"]) for w in tale.words()[:3]] == [
        ("Vala", "A", "?"),
        ("egy", "A", None),
        ("zegen", None, None),
    ]


def test_signing_out_and_in_again(start_server, new_desk):
    token = "a-token-long-enough-to-use"
    server = start_server("--token", token)
    server.client.headers["Authorization"] = f"Bearer {token}"
    Manuscript(server.client, collection=1)
    desk = new_desk(server.url)
    desk.page.goto(f"{server.url}/#token={token}")
    expect(desk.page.get_by_role("link", name="tale.txt")).to_be_visible()
    desk.page.get_by_role("button", name="Sign out").click()
    expect(desk.page.get_by_role("alert")).to_contain_text("Press “Sign in”")
    assert token not in desk.page.evaluate("JSON.stringify(localStorage)")
    desk.page.get_by_role("button", name="Sign in").click()
    desk.enter(token)
    expect(desk.page.get_by_role("link", name="tale.txt")).to_be_visible()
