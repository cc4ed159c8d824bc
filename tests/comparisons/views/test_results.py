import re
import subprocess
import sys
from html import unescape

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from comparisons.reports import documents
from comparisons.services import evaluators
from evalsite.workspace import sharing
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, crowd, csv_rows, personal, thesauri
from tests.comparisons.voting import draft, opened, started, vote

pytestmark = pytest.mark.django_db

PAGES = ["", "tables/pages/", "tables/items/", "tables/evaluators/", "pages/1/", "figures/margin.svg"]
PRIVATE = ["tables/comments/", "downloads/clicks.csv", "downloads/evaluators.json", "downloads/archive.zip"]


def text_of(client, url):
    response = client.get(url)
    assert response.status_code == 200, url
    return response.getvalue().decode(errors="replace")


def images(html):
    return [unescape(url) for url in re.findall(r'<img src="([^"]+)"', html)]


def column(client, url, place=0):
    return [row[place].text for row in client.get(url).context["listing"].rows]


def test_a_draft_sends_its_owner_to_the_set_up_and_tells_others_to_come_back(signed_in, researcher):
    sharing.publish(comparison := draft(owner=researcher), public=True)
    assert signed_in.get(comparison.get_absolute_url()).url == reverse(
        "comparisons:setup", args=[comparison.pk]
    )
    assert "has not opened yet" in text_of(Client(), comparison.public_path)
    assert {
        signed_in.get(comparison.get_absolute_url() + page).status_code for page in PAGES[1:] + PRIVATE
    } == {404}


def test_a_colleague_reads_and_exports_once_it_is_shared(signed_in, researcher):
    home = (comparison := personal()).get_absolute_url()
    assert {signed_in.get(home + page).status_code for page in PAGES + PRIVATE} == {404}
    assert {Client().get(home + page).status_code for page in PAGES + PRIVATE} == {302}
    sharing.share(comparison, researcher.username)
    assert all(text_of(signed_in, home + page) for page in PAGES + PRIVATE)


def test_the_public_link_names_nobody_and_ends_when_revoked(signed_in, researcher):
    sharing.publish(comparison := personal(researcher), public=True)
    own, home, visitor = comparison.get_absolute_url(), comparison.public_path, Client()
    for page in "", "tables/evaluators/", "pages/1/", "figures/answers.svg":
        assert "Novak" in text_of(signed_in, own + page)
    figures = images(text_of(visitor, home))
    borrowed = [url.replace(own, home) for url in images(text_of(signed_in, own))]
    for url in [*(home + page for page in PAGES), *figures, *borrowed]:
        assert b"Novak" not in visitor.get(url).getvalue(), url
    assert "Nothing matches" in text_of(visitor, home + "tables/evaluators/?q=Novak&sort=label")
    assert "1 excluded evaluator are left out: E4." in text_of(visitor, home)
    assert {visitor.get(home + page).status_code for page in PRIVATE} == {404}
    sharing.publish(comparison, public=False)
    assert {visitor.get(url).status_code for url in [home, *figures]} == {404}


def test_only_an_admin_exports_all_tallies(signed_in, researcher):
    personal()
    url = reverse("comparisons:export-all", args=["csv"])
    assert signed_in.get(url).status_code == 403
    researcher.is_superuser = True
    researcher.save()
    assert [row["margin"] for row in csv_rows(signed_in.get(url).getvalue())] == ["3"]


@pytest.mark.parametrize(
    "page",
    [
        *("tables/clicks/", "tables/relations/", "pages/4/", f"pages/{10**30}/", "figures/bands.svg"),
        *("figures/margin.gif", "downloads/clicks.pdf", "downloads/nothing.csv"),
    ],
)
def test_what_a_comparison_lacks_is_not_found(page, signed_in, researcher):
    crowd(comparison := opened(owner=researcher, checks=1), 1)
    assert signed_in.get(comparison.get_absolute_url() + page).status_code == 404


def test_a_figure_changes_its_address_with_the_votes_and_needs_no_second_read(
    signed_in, researcher, monkeypatch
):
    vote(person := started(comparison := opened(owner=researcher)), "apple", {"plum": 1})
    before = images(text_of(signed_in, comparison.get_absolute_url()))
    vote(person, "oak", {"cask": 7})
    after = images(text_of(signed_in, comparison.get_absolute_url()))
    assert not set(before) & set(after)
    with monkeypatch.context() as patch:
        patch.delattr(documents, "findings")
        assert "−7" in text_of(signed_in, after[1])
    cache.clear()
    assert [signed_in.get(url)["Cache-Control"] for url in (after[1], before[1])] == [
        "private, max-age=600",
        "private, max-age=0",
    ]


def test_a_table_is_sorted_searched_and_paged(signed_in, researcher):
    person = started(comparison := opened(*thesauri(60), owner=researcher))
    vote(person, "word007", {"a7-0": 3})
    vote(person, "word055", {"b55-1": 2})
    url = comparison.get_absolute_url() + "tables/"
    assert column(signed_in, url + "pages/")[:2] == ["word007", "word000"]
    assert column(signed_in, url + "pages/?page=2")[-1] == "word055"
    assert column(signed_in, url + "pages/?sort=mean_margin")[:3] == ["word055", "word007", "word000"]
    assert column(signed_in, url + "pages/?sort=-title&page=2") == [f"word{n:03}" for n in range(9, -1, -1)]
    assert column(signed_in, url + "items/?q=WORD055+beta") == ["b55-1", "b55-0", "b55-2"]
    assert column(signed_in, url + "items/?sort=-item")[0] == "b9-2"
    assert column(signed_in, url + "pages/?sort=--x&page=x&q=+")[0] == "word007"


def test_every_table_sorts_by_every_heading_both_ways(signed_in, researcher):
    comparison = opened(SKETCH_A, SKETCH_B, owner=researcher, checks=1)
    vote(crowd(comparison, 10)[0], 3, comment="An odd page")
    evaluators.invite(comparison, labels=["Not started"])
    url = comparison.get_absolute_url() + "tables/"
    for name in "pages", "relations", "items", "evaluators", "comments":
        for place, heading in enumerate(signed_in.get(f"{url}{name}/").context["listing"].headings):
            for sign, order in ("", "ascending"), ("-", "descending"):
                found = signed_in.get(f"{url}{name}/?sort={sign}{heading.next_sort.lstrip('-')}").context[
                    "listing"
                ]
                assert found.headings[place].order == order
    assert column(signed_in, url + "evaluators/?sort=-evaluator")[:3] == ["E11", "E10", "E9"]


def test_a_page_shows_everyones_votes_and_comments(signed_in, researcher):
    comparison = opened(SKETCH_A, SKETCH_B, owner=researcher)
    vote(started(comparison), "buy", {"viagra": -2, (0, "subject"): 1})
    vote(started(comparison), "buy", {"viagra": [1, -1, -1]}, comment="<b>Spam</b>")
    vote(left_out := started(comparison), "buy", {"viagra": 9})
    evaluators.exclude(left_out, "Too quick")
    response = signed_in.get(comparison.get_absolute_url() + "pages/1/")
    overlay = response.context["overlay"]
    sides = {row.name: both for row, both in overlay.rows}
    viagra = sides["object"][1].items[0]
    assert (viagra.text, viagra.plus, viagra.minus, viagra.points) == ("viagra", 1, 4, -3)
    assert (sides["subject"][0].whole.points, sides["with"][1], overlay.scores) == (2, None, (2, -3))
    assert [(each.evaluator, each.margin) for each in overlay.ballots] == [("E2", 1), ("E1", 4)]
    assert "&lt;b&gt;Spam" in response.text


def test_the_examples_are_each_systems_best_and_worst(signed_in, researcher):
    person = started(comparison := opened(SKETCH_A, SKETCH_B, owner=researcher))
    vote(person, "buy", {"viagra": -2, "CD": 1, (1, "subject"): -1})
    vote(person, "eat", {"dog": 3})
    found = signed_in.get(comparison.get_absolute_url()).context["examples"]
    assert {
        name: [[(e.text, e.page.title, e.points) for e in one] for _, one in both]
        for name, both in found.items()
    } == {
        "Most liked items": [[("dog", "eat", 3), ("CD", "buy", 1)], []],
        "Most disliked items": [[], [("viagra", "buy", -2)]],
        "Most disliked relations": [[], [("subject", "buy", -2)]],
    }


def test_no_page_makes_more_queries_with_more_data(signed_in, researcher):
    def queries(pages, people):
        comparison = opened(*thesauri(pages), owner=researcher, checks=1)
        for person in crowd(comparison, people):
            vote(person, 1, comment="Hm")
        counts = {}
        for page in PAGES + PRIVATE:
            with CaptureQueriesContext(connection) as made:
                text_of(signed_in, comparison.get_absolute_url() + page)
            counts[page] = len(made)
        return counts

    assert queries(2, 2) == queries(12, 9)


def test_loading_the_site_imports_nothing_heavy_and_results_need_no_matplotlib():
    script = """
import sys, django
django.setup()
import comparisons.urls, comparisons.reports.downloads
assert "numpy" not in sys.modules
import comparisons.reports.documents, comparisons.reports.listing
assert not {"matplotlib", "scipy.stats"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
