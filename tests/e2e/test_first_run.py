import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answers, button, send
from tests.e2e.first_run import QUESTION, completed_answer, create_owner
from tests.harness import TEST_MODEL, Daemon

NO_OWNER = {"EYAS_SETUP_USERNAME": None, "EYAS_SETUP_PASSWORD": None}


@pytest.mark.timeout(900)
def test_the_printed_link_leads_to_a_real_answer_whose_turn_shows_in_the_tree(tmp_path, new_page):
    with Daemon(tmp_path, EYAS_EMBEDDED_MODEL=TEST_MODEL, **NO_OWNER) as daemon:
        page = new_page()
        create_owner(page, daemon.link)
        assert "token" not in page.url
        tree = page.context.new_page()
        tree.clock.install()
        tree.goto(f"{daemon.url}/actors")
        expect(tree.get_by_role("rowheader", name="root/conversations")).to_be_visible()

        send(page, QUESTION)
        expect(answers(page)).to_have_attribute("aria-busy", "true")
        # A fast machine could be done between two of the tree's own looks.
        tree.clock.fast_forward(1000)
        expect(tree.get_by_role("rowheader", name=re.compile(r"\bturn.\w+$"))).to_be_visible()

        assert "Paris" in completed_answer(page)
        expect(answers(page)).to_contain_text(re.compile(r"Embedded · SmolLM2-135M-Instruct\d+ in · \d+ out"))
        expect(tree.get_by_role("row", name="root/backends/embedded/").first).to_contain_text("MB")


def test_set_up_says_what_is_wrong_with_a_link_or_a_password(tmp_path, new_page):
    with Daemon(tmp_path, **NO_OWNER) as daemon:
        page = new_page()
        page.goto(daemon.url)
        expect(page.get_by_text("open the set-up link")).to_be_visible()

        page.goto(f"{daemon.url}/setup#token=stale")
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password", exact=True).fill("long enough")
        for repeated, complaint in (("long enouhg", "passwords differ"), ("long enough", "no longer valid")):
            page.get_by_label("Repeat the password").fill(repeated)
            button(page, "Create the account").click()
            expect(page.get_by_role("alert")).to_contain_text(complaint)
        assert daemon.query("select * from users") == []
