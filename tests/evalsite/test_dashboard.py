import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from comparisons import demo
from comparisons.models import Comparison
from comparisons.services import closing, evaluators
from evalsite.workspace import jobs, sharing
from tests.comparisons.voting import draft, opened, started, vote

pytestmark = pytest.mark.django_db


def names(response):
    return [work.name for work, _ in response.context["rows"]]


def test_a_researcher_sees_their_own_work_and_what_is_shared_with_them(
    signed_in, researcher, admin_user, admin_client
):
    mine, shared, _ = (
        draft(owner=who, names=(name, "b"))
        for who, name in zip([researcher, admin_user, None], "xyz", strict=True)
    )
    assert names(signed_in.get("/")) == [mine.name]
    sharing.share(shared, "Researcher")
    assert names(signed_in.get("/")) == [shared.name, mine.name]
    assert names(signed_in.get("/?q=Y+AG")) == [shared.name]
    sharing.unshare(shared, "researcher")
    assert names(signed_in.get("/")) == [mine.name]
    assert len(names(admin_client.get("/"))) == 3


def test_the_headline_is_the_sum_without_checks_or_excluded_evaluators(signed_in, researcher):
    comparison = opened(owner=researcher, checks=1)
    counted, excluded = started(comparison), started(comparison)
    vote(counted, "apple", {"plum": -2, "quince": 1})
    vote(counted, 4, {comparison.pages.get(number=4).content.rows[0].sides[0][0].text: 9})
    vote(excluded, "apple", {"plum": 9})
    evaluators.exclude(excluded, "A trial run")
    text = signed_in.get("/").text
    assert "beta leads so far: 1 point against −2 for alpha." in text
    assert "1 evaluator, 1 of 3 pages" in text


def test_it_says_when_no_worker_is_running(signed_in):
    assert "No worker is running" in signed_in.get("/").text
    jobs.sweep("a worker")
    assert "No worker is running" not in signed_in.get("/").text


@pytest.mark.parametrize(
    "page", ["/", "/comparisons/new/", "/comparisons/{}/evaluators/", "/comparisons/{}/setup/"]
)
def test_queries_do_not_grow_with_the_data(signed_in, researcher, page):
    comparison, counts = opened(owner=researcher), []
    for _ in range(2):
        for _ in range(3):
            vote(started(comparison), "apple", {"plum": 1})
            draft(owner=researcher)
        with CaptureQueriesContext(connection) as queries:
            assert signed_in.get(page.format(comparison.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_long_lists_are_paged(signed_in, researcher):
    for _ in range(21):
        draft(owner=researcher)
    assert [len(names(signed_in.get(f"/?page={number}"))) for number in (1, 2)] == [20, 1]


def test_the_demo_has_each_kind_open_and_two_with_votes_all_marked_as_made_up(researcher):
    demo.create_demo(researcher)
    assert sorted(Comparison.objects.filter(state="open").values_list("kind", flat=True)) == [
        "sketch",
        "terms",
        "thesaurus",
    ]
    voted = Comparison.objects.filter(state="closed", evaluators__assignments__click_count__gt=0).distinct()
    assert sorted(each.systems.count() > 2 for each in voted) == [False, True]
    assert all(comparison.name.endswith("(made up)") for comparison in Comparison.objects.all())


@pytest.mark.parametrize(
    ("name", "search"), [("Тезаурус", "тезаурус"), ("Kovář", "KOVA\u0301Ř"), ("Maße", "MASSE")]
)
def test_the_search_ignores_case_in_every_script(signed_in, researcher, name, search):
    wanted, _ = draft(owner=researcher, names=(name, "b")), draft(owner=researcher)
    assert names(signed_in.get("/", {"q": search})) == [wanted.name]


def test_the_row_counts_the_evaluators_that_the_result_counts(signed_in, researcher):
    comparison = opened(owner=researcher)
    vote(started(comparison), "apple", {"plum": 1})
    started(comparison)
    assert "1 evaluator, 1 of 6 pages" in signed_in.get("/").text


def test_a_closed_comparison_is_not_told_to_send_links(signed_in, researcher):
    comparison = opened(owner=researcher)
    assert "Send evaluators their links" in signed_in.get("/").text
    closing.set_state(comparison, Comparison.State.CLOSED)
    assert "Send evaluators" not in signed_in.get("/").text
