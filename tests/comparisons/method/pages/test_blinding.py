from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.pages.blinding import Coverage, Slots, blind, deal
from comparisons.method.pages.content import Item, PageContent, Row, pack_targets, targets


@given(st.integers(1, 25), st.integers(0, 3), st.none() | st.integers(1, 30), st.integers(1, 12))
def test_dealing_keeps_coverage_even_and_each_evaluators_sides_balanced(size, checks, most, people):
    pages, planted, coverage = list(range(size)), list(range(100, 100 + checks)), {}
    for person in range(people):
        hand = deal(pages, planted, coverage, most, f"secret/{person}")
        assert len(dict(hand)) == len(hand) == min(size, most or size) + checks
        sides = Counter(a_left for page, a_left in hand if page < 100)
        assert abs(sides[True] - sides[False]) <= 1
        for page, a_left in hand:
            before = coverage.get(page, Coverage())
            coverage[page] = Coverage(before.evaluators + 1, before.a_left + a_left)
        counts = [coverage.get(page, Coverage()).evaluators for page in pages]
        assert max(counts) - min(counts) <= 1
        assert most or all(abs(coverage[page].lean) <= 1 for page in pages)


def test_order_and_sides_follow_the_seed_and_have_no_pattern():
    first, again, other = (deal(range(40), [], {}, None, seed) for seed in ("s/1", "s/1", "s/2"))
    assert first == again
    assert [page for page, _ in first] != [page for page, _ in other]
    openings = Counter(
        tuple(side for _, side in deal(range(40), [], {}, None, str(n))[:2]) for n in range(400)
    )
    assert len(openings) == 4
    assert min(openings.values()) > 70


sides = st.none() | st.lists(st.builds(Item, st.uuids().map(str), st.integers(1, 20)), max_size=4)
rows = st.builds(
    Row, st.just(0), st.uuids().map(str), st.tuples(sides, sides), st.booleans(), st.just(0), st.just([])
)


@given(st.lists(rows, min_size=1, max_size=4), st.booleans())
def test_a_slot_is_the_button_at_that_place_down_the_left_and_then_the_right(rows, a_left):
    content = PageContent("w", "", rows, 0)
    shown = [
        (side, name)
        for side in (0, 1)
        for row in blind(content, a_left)["rows"]
        if row["sides"][side] is not None
        for name in ([row["name"]] if row["whole"] else [item[0] for item in row["sides"][side]])
    ]
    slots, stored = Slots(pack_targets(content), a_left), list(targets(content))
    assert len(shown) == slots.count
    for slot, (side, name) in enumerate(shown):
        target = stored[slots.target(slot)]
        assert (target.item.text if target.item else target.row.name) == name
        assert target.system == (side if a_left else 1 - side)
        assert slots.slot(slots.target(slot)) == slot
