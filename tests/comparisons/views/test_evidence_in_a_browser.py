"""An item in use, on the evaluator's page."""

from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from comparisons.method.output import Kind
from comparisons.services import context, drafts, evaluators, opening
from comparisons.services.outputs import NewOutput
from tests.accessibility import PHONE, assert_accessible
from tests.comparisons.views.driving import begin, press, scores, until_saved
from tests.comparisons.voting import opened

CORPUS = b"An apple and a <b>Plum</b> fell.\n\nThe plum was ripe.\n\nOne plum.\n\nA fourth plum.\n\nA plumber came."


def test_an_item_opens_its_lines_from_the_keyboard_and_another_opens_the_link(new_tab, live_server):
    comparison = opened({"apple": ["plum"]}, {"apple": ["R&D #1"]})
    template = live_server.url + "/healthz?q={item}&near={headword}"
    context.change(comparison, None, files=[SimpleUploadedFile("c.txt", CORPUS)], link_template=template)
    tab = begin(new_tab(viewport=PHONE), live_server.url + evaluators.invite(comparison, 1)[0].path)
    assert "was ripe" not in tab.content()
    (plus := tab.get_by_role("button", name="Plus: plum")).press("e")
    lines = tab.get_by_role("dialog", name="plum").locator("p", has=tab.locator("mark"))
    expect(lines).to_have_count(3)
    expect(lines.first).to_contain_text("apple and a <b>Plum</b>")
    expect(lines.first.locator("mark")).to_have_text("Plum")
    assert_accessible(tab)
    for key in "n", "+", "Escape":
        tab.keyboard.press(key)
    expect(plus).to_be_focused()
    assert_accessible(tab)
    with tab.context.expect_event("request", lambda request: "healthz" in request.url) as opened_link:
        tab.get_by_role("link", name="In use: R&D #1").click()
    assert opened_link.value.url.endswith("?q=R%26D%20%231&near=apple")
    assert "referer" not in opened_link.value.all_headers()
    expect(plus).to_be_visible()
    until_saved(tab)
    assert scores() == (0, 0)


def test_an_example_is_short_with_its_term_marked_and_opens_in_full(new_tab, live_server):
    sentence = "Some words that go on and on before it, " * 4 + "then {} itself, " + "and many after. " * 9
    terms = [f"c++ ({side}{n})" for side in "ab" for n in range(20)]
    tables = (
        "item,example\n" + "".join(f'{t},"{sentence.format(t.upper())}"\n' for t in terms[n:][:20])
        for n in (0, 20)
    )
    sides = [NewOutput([SimpleUploadedFile(f"{n}.csv", table.encode())]) for n, table in enumerate(tables)]
    opening.open_voting(comparison := drafts.create(None, Kind.TERMS, *sides, wait=True))
    tab = begin(new_tab(), live_server.url + evaluators.invite(comparison, 1)[0].path)
    assert sorted(tab.locator("mark").all_inner_texts()) == sorted(term.upper() for term in terms)
    assert tab.evaluate("document.body.scrollHeight") < 2200
    tab.get_by_text("What to look for").click()
    expect(tab.get_by_text("would belong in a glossary")).to_be_visible()
    press(tab, "In use: c++ (a3)")
    expect(tab.get_by_role("dialog")).to_contain_text(sentence.format("C++ (A3)"))
    press(tab, "Close")
    expect(tab.get_by_role("dialog")).to_be_hidden()
