from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from comparisons.models import Click, Comparison
from comparisons.services import closing, evaluators, saving
from comparisons.services.evaluators import TurnedAwayError
from comparisons.services.saving import Comment, Visit
from evalsite.core.errors import InputError
from tests.comparisons.voting import events, opened, started, vote

pytestmark = pytest.mark.django_db

SKETCH_A = {"buy": {"object": ["car", "share", "CD"], "subject": ["he", "she", "we"]}}
SKETCH_B = {"buy": {"object": ["car", "pill", "toy"], "subject": ["it", "you", "they"]}}
WORTH = {"share": (0, 1), "CD": (0, 1), "pill": (1, 1), (0, "subject"): (0, 2), (1, "subject"): (1, 2)}


def stored(evaluator):
    return evaluator.assignments.values("score_a", "score_b", "click_count", "active_ms", "comment").get()


def test_any_replay_or_reordering_of_saves_gives_the_same_tally():
    comparison = opened(SKETCH_A, SKETCH_B, click_cap=2)
    clicks = st.lists(
        st.tuples(st.sampled_from(list(WORTH)), st.sampled_from([1, -1]), st.booleans()), max_size=25
    )

    @settings(max_examples=40)
    @given(clicks, st.randoms(use_true_random=False))
    def check(clicks, chance):
        evaluator, net = started(comparison), Counter()
        sent = [Visit(0, 900), Visit(0, 1500, True), Comment(0, "draft", 1), Comment(0, "final", 2)]
        for name, value, undone in clicks:
            (click,) = events(evaluator, "buy", {name: value})[1]
            sent += [click, replace(click, undo=True)] if undone else [click]
            net[name] += 0 if undone else value
        sent += chance.choices(sent, k=len(sent))
        chance.shuffle(sent)
        while sent:
            size = chance.randint(1, 9)
            saving.save(evaluator.token, sent[:size])
            del sent[:size]
        scores = [0, 0]
        for name, count in net.items():
            scores[WORTH[name][0]] += WORTH[name][1] * max(-2, min(2, count))
        standing = sum(not undone for *_, undone in clicks)
        assert list(stored(evaluator).values()) == [*scores, standing, 1500, "final"]
        assert evaluator.assignments.get().finished_at

    check()


@pytest.mark.parametrize(("clicks", "score"), [([1] * 3, 4), ([-1] * 3, -4), ([-1] * 4 + [1] * 3, -2)])
def test_the_cap_holds_either_way_on_the_net_count_before_it_is_weighted(clicks, score):
    evaluator = started(opened(SKETCH_A, SKETCH_B, click_cap=2))
    vote(evaluator, "buy", {(1, "subject"): clicks})
    assert stored(evaluator)["score_b"] == score


def test_two_evaluators_may_use_the_same_click_id():
    comparison = opened(SKETCH_A, SKETCH_B)
    for evaluator in started(comparison), started(comparison):
        saving.save(evaluator.token, [replace(events(evaluator, "buy", {"CD": 1})[1][0], id="same")])
        assert stored(evaluator)["score_a"] == 1


def test_a_save_with_one_bad_event_stores_nothing():
    evaluator = started(opened())
    good = [
        click
        for page, item in [("apple", "plum"), ("oak", "ash")]
        for click in events(evaluator, page, {item: 1})[1]
    ]
    for bad in replace(good[1], id="x", slot=4), replace(good[1], page=3):
        with pytest.raises(InputError):
            saving.save(evaluator.token, [*good, bad])
    assert not Click.objects.exists()


def test_clicks_count_only_while_voting_is_open_and_the_link_stands():
    comparison = opened()
    evaluator = started(comparison)
    for state in Comparison.State.PAUSED, Comparison.State.CLOSED:
        closing.set_state(comparison, state)
        with pytest.raises(TurnedAwayError, match=state):
            vote(evaluator, "apple", {"plum": 1})
    closing.set_state(comparison, Comparison.State.OPEN)
    vote(evaluator, "apple", {"plum": 1})
    evaluators.set_revoked(evaluator, revoked=True)
    with pytest.raises(TurnedAwayError, match="gone"):
        vote(evaluator, "apple", {"plum": 1})
    assert Click.objects.count() == 1


def test_a_click_made_on_another_page_is_refused():
    evaluator = started(opened())
    (click,) = events(evaluator, "apple", {"plum": 1})[1]
    prints = dict(evaluator.assignments.values_list("page__title", "fingerprint"))
    for other in prints["oak"], "":
        with pytest.raises(InputError, match="another page"):
            saving.save(evaluator.token, [replace(click, fingerprint=other)])
    saving.save(evaluator.token, [replace(click, fingerprint=prints["apple"])])
    assert Click.objects.count() == 1


def test_one_link_stores_only_so_much_and_can_still_finish(monkeypatch):
    monkeypatch.setattr(saving, "MAX_CLICKS_A_LINK", 5)
    monkeypatch.setattr(saving, "MAX_CLICKS_A_PAGE", 3)
    evaluator = started(comparison := opened())
    first = vote(evaluator, "apple", {"plum": 3})
    with pytest.raises(InputError, match="One page"):
        vote(evaluator, "apple", {"plum": 1})
    saving.save(evaluator.token, first)
    vote(evaluator, "oak", {"ash": 2})
    for more in {"clicks": {"soup": 1}}, {"comment": "More"}:
        with pytest.raises(InputError, match="One link can store at most 5 clicks"):
            vote(evaluator, "leek", **more)
    vote(evaluator, "leek")
    vote(started(comparison), "leek", {"soup": 1})
    assert Click.objects.count() == 6
