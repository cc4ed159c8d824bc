from dataclasses import replace

import pytest

from comparisons.method.statistics.result import Chance
from comparisons.models import Comparison
from comparisons.reports import downloads, explanations
from comparisons.reports.verdicts import verdict
from comparisons.services import closing
from evalsite.core.wording import span
from tests.comparisons.reports.crowds import thesauri
from tests.comparisons.voting import opened, started, vote


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("scores", "chance", "sentence"),
    [
        (
            (1200, -4),
            Chance((0.1, 2), 0.01),
            "old wins with 1,200 points against −4 for new, and the win is more than chance.",
        ),
        (
            (0, 1),
            Chance((-2, 0.1), 0.2),
            "new wins with 1 point against 0 for old, but the win could be chance.",
        ),
        ((3, 3), Chance((-1, 1), 1), "old and new are level, at 3 points each."),
    ],
)
def test_the_verdict_is_one_sentence_with_both_sums(scores, chance, sentence):
    empty = downloads.result(opened(names=("old", "new")))
    systems = [replace(each, score=score, plus=4) for each, score in zip(empty.systems, scores, strict=True)]
    found = replace(
        empty, systems=systems, cells=9, provisional=False, beyond_chance=chance.beyond_chance, **vars(chance)
    )
    assert verdict(found) == sentence


@pytest.mark.django_db
def test_margins_that_differ_but_even_out_are_not_said_to_agree():
    comparison = opened(*thesauri(2))
    for nets in (3, -1), (-1, 3):
        person = started(comparison)
        for page, net in enumerate(nets):
            vote(person, page + 1, {f"a{page}-0": net})
    closing.set_state(comparison, Comparison.State.CLOSED)
    result = downloads.result(comparison)
    assert result.no_interval == "every average agrees"
    assert all(
        "The margins differ" in say(result) for say in (explanations.other_people, explanations.these_people)
    )


def test_rounding_never_hides_which_side_of_the_line_a_figure_is_on():
    assert span((-0.95, 0.0004)) == "−0.95 to +0.0004"
    assert [explanations.p_value(p) for p in (0.0002, 0.0498, 0.0502)] == [
        "p < 0.001",
        "p < 0.05",
        "p = 0.050",
    ]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("people", "net", "why"), [(1, 1, "too few"), (2, 0, "nobody has clicked"), (2, 1, "all agree")]
)
def test_the_reader_is_told_why_there_is_no_interval(people, net, why):
    comparison = opened(*thesauri(2))
    for person in [started(comparison) for _ in range(people)]:
        vote(person, 1, {"a0-0": net})
        vote(person, 2, {"a1-0": net})
    assert why in explanations.other_people(downloads.result(comparison))


@pytest.mark.django_db
def test_a_win_that_rests_on_one_eager_clicker_fails_every_recount():
    comparison = opened()
    for clicks in {"plum": 9}, {"quince": 1}, {"laptop": 1}:
        vote(started(comparison), "apple", clicks)
    found = explanations.recounts(downloads.result(comparison))
    assert [each.holds for each in found] == [False] * 3
    assert found[0].outcome == "The margin is from −2 to +8. The outcome changes without E1."
    assert found[2].outcome == "beta is ahead by 1 point."
