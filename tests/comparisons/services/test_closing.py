import json
import random

import pytest
from django.core.management import call_command
from django.test import Client

from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing, deleting, evaluators, outputs
from evalsite.core.errors import InputError
from evalsite.workspace import sharing
from tests.comparisons.reports import oracle
from tests.comparisons.reports.crowds import content, records
from tests.comparisons.reports.rankings import add, close, judge, judged, reopen
from tests.comparisons.voting import distinct_lists, draft, opened, started, vote

pytestmark = pytest.mark.django_db


@pytest.fixture
def comparison(researcher):
    return opened(*distinct_lists(2, 6), owner=researcher)


def test_the_watching_rule_holds_until_voting_closes_and_everything_names_it(comparison, signed_in):
    cells = {(person, page): margin for person, page, _, _, margin in judged(comparison, 6, [2, 0])}
    for state, rule in ("open", "watching"), ("paused", "watching"), ("closed", "closing"):
        closing.set_state(comparison, Comparison.State(state))
        result = downloads.result(comparison)
        assert (*result.interval, result.p) == pytest.approx(oracle.for_other_people(cells, rule))
        narrow = result.these_evaluators
        assert (*narrow.interval, narrow.p) == pytest.approx(oracle.for_these_people(cells, rule))
        assert result.rule == records(comparison, "tally")[0]["rule"] == rule
        texts = [content(comparison, name).decode() for name in ("methods", "latex")]
        assert all(
            f"{rule} rule" in text for text in [*texts, signed_in.get(comparison.get_absolute_url()).text]
        )


def test_with_few_evaluators_it_is_too_early_and_closing_gives_the_test(comparison, signed_in):
    judged(comparison, 4, [3, 0])
    assert downloads.result(comparison).no_interval == "too early"
    assert "Closing gives the final test." in signed_in.get(comparison.get_absolute_url()).text
    assert downloads.result(close(comparison)).beyond_chance


@pytest.mark.parametrize(
    ("clicks", "finish"), [({"a0": 1}, False), ({}, True)], ids=["a click", "a finished page"]
)
def test_a_vote_after_the_first_closing_brings_in_the_watching_rule_for_good(
    comparison, signed_in, clicks, finish
):
    judged(comparison, 4, [3, 0])
    first = downloads.result(close(comparison))
    assert "watching rule for good" in closing.reopening_warning(comparison)
    vote(started(reopen(comparison)), "w0", clicks, finish=finish)
    for _ in range(2):
        result = downloads.result(close(reopen(comparison)))
        assert (result.rule, result.provisional, closing.reopening_warning(comparison)) == (
            "watching",
            False,
            "",
        )
        assert [(each.verdict, each.interval) for each in result.first_closings] == [
            (first.verdict, first.interval)
        ]
    page = signed_in.get(comparison.get_absolute_url()).text
    assert f"At the first closing, by the closing rule: {first.verdict}" in page
    assert "Closing gives the final test" not in page


def test_reopening_costs_nothing_if_nobody_votes(comparison):
    judged(comparison, 3, [3, 0])
    other = started(opened())
    before = downloads.result(close(comparison))
    vote(started(reopen(comparison)), "w0", finish=False, comment="Only looking")
    vote(other, "apple", {"plum": 1})
    after = downloads.result(close(comparison))
    assert (after.rule, after.interval) == ("closing", before.interval)


def test_a_stale_copy_of_the_comparison_cannot_reopen_unrecorded(comparison):
    judged(comparison, 2, [1, 0])
    stale = Comparison.objects.get(pk=comparison.pk)
    close(comparison)
    closing.set_state(stale, Comparison.State.PAUSED)
    vote(started(reopen(stale)), "w0", {"a0": 1})
    assert close(comparison).chance_rule == "watching"


def test_each_round_has_its_own_first_closing_and_an_earlier_round_stays_as_it_was(comparison, signed_in):
    judged(comparison, 5, [2, 0])
    first = json.loads(content(close(comparison), "result"))
    add(comparison)
    assert (comparison.round, comparison.state, comparison.chance_rule) == (2, "open", "watching")
    waiting = downloads.result(comparison)
    assert [each.rating is None for each in waiting.systems] == [False, False, True]
    assert "There are no votes on gamma." in signed_in.get(comparison.get_absolute_url()).text
    people = list(comparison.evaluators.all())
    for person in people:
        judge(person, [0, 3, 1], random.Random(person.number))
    evaluators.erase(people[0])
    now = json.loads(content(close(comparison), "result"))
    assert (now["rule"], now["round"], now["cells"], len(now["pairs"])) == ("closing", 2, 4 * 12, 3)
    (kept,) = now["rounds"]
    assert kept == {name: first[name] for name in kept}
    sharing.publish(comparison, public=True)
    page = Client().get(comparison.public_path + "?round=1").text
    assert first["verdict"] in page
    assert "gamma" not in page.split("</h1>")[1]
    figure = Client().get(comparison.public_path + "figures/margin.svg?round=1").getvalue().decode()
    assert f"{first['mean_margin']:+.2f}" in figure
    assert {signed_in.get(f"{comparison.get_absolute_url()}?round={n}").status_code for n in (0, 2, "x")} == {
        404
    }
    outputs.rename(comparison.systems.first(), "renamed")
    assert downloads.result(comparison).rounds[0].verdict == first["verdict"].replace("alpha", "renamed")
    deleting.delete(comparison)
    assert not Comparison.objects.exists()


def test_the_page_invites_its_owner_to_close_once_everyone_has_finished(comparison, signed_in):
    sharing.publish(comparison, public=True)
    home, slow = comparison.get_absolute_url(), started(comparison)
    judged(comparison, 1, [1, 0])
    assert "Everyone has finished" not in signed_in.get(home).text
    judge(slow, [1, 0], random.Random(0))
    assert "Everyone has finished" in signed_in.get(home).text
    assert "Everyone has finished" not in Client().get(comparison.public_path).text
    for _ in range(2):
        page = signed_in.post(home + "close/", follow=True)
        assert (page.context["result"].rule, page.context["invite_closing"]) == ("closing", False)


def test_the_command_closes_and_prints_the_verdict(comparison, capsys):
    judged(comparison, 4, [3, 0])
    call_command("close", comparison.pk)
    printed = capsys.readouterr()
    assert printed.out.endswith("and the win is more than chance.\n")
    assert "closing rule" in printed.err
    for number, message in (10**30, "no comparison"), (draft().pk, "has been opened"):
        with pytest.raises(InputError, match=message):
            call_command("close", number)
