from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import OVERFLOWING, answer_texts, button, send
from tests.fakes.agent import calling, write
from tests.fakes.provider import Gate, chat_answer
from tests.fakes.racing import Field, contents, lay_out, vote


def test_a_roster_is_set_and_a_race_is_confirmed_watched_and_read_again(visit, api, provider, working, project):
    field = Field(api, provider, models=[])
    lay_out(project, {"plan.md": "old\n"})
    field.work["birch"] = [calling(write("plan.md", "new\n"), write("notes.md")), chat_answer("Birch did it.")]
    field.work["ash"] = [chat_answer(slow := Gate(), "Ash was slow.")]
    field.votes["ash"] = vote("B", comment="Short and right.", insights=["Add a test."], risks=["Untested."])

    page = visit(f"/conversations/{working}", viewport={"width": 1440, "height": 900})
    menu = page.get_by_role("button", name="Orchestration:")
    menu.click()
    entry = page.get_by_role("menuitemradio", name="God Mode")
    expect(entry).to_contain_text("at least 2 models")

    settings = visit("/settings/models")
    for name in ("ash", "birch"):
        button(settings, "Add a model").click()
        settings.get_by_role("listbox").get_by_role("option", name=name).click()
    button(settings, "Save the roster").click()
    expect(settings.get_by_role("alert")).to_contain_text("An even number needs one")
    settings.get_by_label("Tie-break chair").select_option("vllm/ash")
    settings.get_by_label("Cost cap").fill("2.5")
    assert_accessible(settings)
    button(settings, "Save the roster").click()

    expect(entry).to_contain_text("Several models race")
    entry.click()
    expect(page.get_by_title("God Mode uses the roster")).to_be_disabled()
    expect(page.get_by_title("God Mode uses the roster")).to_have_css("opacity", "0.45")
    page.get_by_role("button", name="God Mode · 2 · cost unknown").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("No race yet")
    send(page, "Improve the plan")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("$2.50")
    assert_accessible(page)
    assert not field.asked
    button(dialog, "Send").click()

    tab = page.get_by_role("tabpanel")
    expect(tab.get_by_role("group", name="birch")).to_contain_text("Completed")
    expect(tab.get_by_role("group", name="ash")).to_contain_text("Running")
    (project / "plan.md").write_text("mine\n")
    slow.open()
    expect(answer_texts(page)).to_have_text("Birch did it.")
    expect(tab.get_by_role("status")).to_have_text("Completed")
    for words in ("Majority: birch", "ash voted for birch", "birch has no vote", "Add a test.", "yours stays"):
        expect(tab).to_contain_text(words)
    assert_accessible(page)
    tab.get_by_role("button", name="plan.md").click()
    expect(dialog).to_contain_text("new")
    button(dialog, "Close").click()
    page.get_by_role("button", name="Undo").click()
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog).to_be_hidden()
    assert contents(project) == {"plan.md": "mine\n"}

    field.votes.clear()
    send(page, "Once more")
    expect(tab).to_contain_text("goes to the chair, ash")
    menu.click()
    page.get_by_role("menuitemradio", name="Solo").click()
    expect(page.get_by_role("button", name="God Mode · 2")).to_be_hidden()

    phone = visit("/observability/god-mode", viewport={"width": 380, "height": 700})
    rates = phone.get_by_role("table", name="Win rates")
    expect(rates.get_by_role("row").filter(has_text="birch")).to_contain_text("50%")
    assert_accessible(phone)
    phone.get_by_role("table", name="Races").get_by_role("link").last.click()
    expect(phone.get_by_role("tabpanel")).to_contain_text("yours stays")
    assert phone.evaluate(OVERFLOWING) == 0

    page.get_by_role("link", name="New conversation").click()
    button(page, "God Mode").click()
    send(page, "Race from the start")
    button(dialog, "Send").click()
    expect(answer_texts(page)).to_have_text("By ash.")
    expect(page.get_by_role("button", name="ash won a race of 2")).to_be_visible()
