from django.urls import reverse

from evalsite.api.models import issue_token
from tests.accessibility import assert_accessible
from tests.comparisons import voting
from tests.evalsite.api.browsing import authorize, execute


def test_a_request_can_be_tried_on_an_accessible_page_that_calls_no_other_host(
    new_tab, live_server, researcher
):
    comparison, tab, asked = voting.opened(owner=researcher), new_tab(), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(live_server.url + reverse("api:docs"))
    tab.get_by_placeholder("Filter by tag").fill("results")
    authorize(tab, issue_token(researcher, "docs"))
    assert_accessible(tab)
    tab.get_by_role("button", name="Dismiss").click()
    assert '"name": "alpha"' in execute(tab, "Read the verdict", id=comparison.pk)
    assert_accessible(tab)
    assert all(url.startswith(live_server.url) for url in asked)


def test_files_can_be_uploaded_from_the_page_with_the_other_fields_left_alone(
    new_tab, live_server, researcher
):
    tab = new_tab()
    tab.goto(live_server.url + reverse("api:docs"))
    authorize(tab, issue_token(researcher, "docs"))
    tab.get_by_role("button", name="Dismiss").click()
    tab.get_by_text("Make a draft from the outputs").click()
    tab.get_by_role("button", name="Try it out").click()
    tab.locator("[data-property-name=kind] select").select_option("thesaurus")
    for side, lists in [("a", voting.FRUIT_A), ("b", voting.FRUIT_B)]:
        file = {"name": f"{side}.csv", "mimeType": "text/csv", "buffer": voting.plain_csv(lists)[1]}
        row = tab.locator(f"[data-property-name=files_{side}]")
        row.get_by_role("button", name="Add").click()
        row.locator("input[type=file]").set_input_files(file)
    tab.get_by_role("button", name="Execute").click()
    assert '"name": "a against b"' in tab.locator(".live-responses-table pre").first.inner_text()
