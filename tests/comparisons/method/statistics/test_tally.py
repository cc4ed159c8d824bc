from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.pages.content import ROW
from comparisons.method.statistics.tally import Press, tally, tally_nets

TARGETS = ROW.pack(0, 1, 0, 1) + ROW.pack(0, 2, 1, 0) + ROW.pack(1, 1, 0, 1)
steps = st.tuples(st.integers(0, 2), st.sampled_from(["undo", "catch up", *range(6)]))


@given(st.lists(steps, max_size=30), st.randoms(use_true_random=False))
def test_the_score_is_what_the_last_device_to_vote_showed(steps, chance):
    """Each device is a stack of clicks and the id of its last press. Catching up copies the latest device."""
    screens, latest, presses = [([], "")] * 3, ([], ""), []
    for at, (device, step) in enumerate(steps):
        stack, last = screens[device]
        if step == "catch up":
            screens[device] = latest
        elif step != "undo":
            presses.append(press := Press(f"c{at}", False, step // 2, (1, -1)[step % 2], at, last))
            screens[device] = latest = [*stack, press], press.id
        elif stack:
            presses.append(
                press := stack[-1]._replace(id=f"{stack[-1].id}.{at}", undo=True, at=at, follows=last)
            )
            screens[device] = latest = stack[:-1], press.id
    nets = Counter()
    for click in latest[0]:
        nets[click.target] += click.value
    chance.shuffle(presses)
    assert tally(presses, TARGETS, 99)[:3] == (nets[0] + 2 * nets[1], nets[2], len(latest[0]))


def test_clicks_that_name_no_earlier_one_are_one_screen():
    old = [Press("a", False, 0, 1, 1), Press("b", False, 0, 1, 2), Press("b", True, 0, 1, 2)]
    assert tally([*old, Press("c", False, 2, 1, 3, "b")], TARGETS, 99)[:2] == (1, 1)
    assert tally([*old, Press("c", False, 2, 1, 3, "")], TARGETS, 99)[:2] == (0, 1)


def test_presses_that_follow_each_other_in_a_ring_are_scored_in_finite_time():
    ring = [Press("a", False, 0, 1, 1, "b"), Press("b", False, 0, 1, 2, "a")]
    assert tally([*ring, Press("c", False, 0, 1, 3, "a")], TARGETS, 99).clicks == 3


def test_net_clicks_are_capped_and_weighted_like_single_ones():
    assert tally_nets({0: 5, 1: -3, 2: 0}, TARGETS, 2)[:2] == (2 - 4, 0)
