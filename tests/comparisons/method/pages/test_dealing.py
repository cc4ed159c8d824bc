import random
from collections import Counter
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from comparisons.method.pages.dealing import Hand, Offer, PageCoverage, choose, in_square


def spread(counts):
    return max(counts) - min(counts)


def dealt(subjects, people, quota=None, together=False, seed=0):
    """Each person's pages as (subject, pair, A on the left), dealt 20 at a time. `subjects` lists each one's pairs."""
    chance, total = random.Random(seed), min(quota or len(subjects), len(subjects))
    pages = [in_square([PageCoverage(n, pair) for pair in pairs], n) for n, pairs in enumerate(subjects)]
    hands = [[] for _ in range(people)]
    batches = [(person, first) for person in range(people) for first in range(0, total, 20)]
    for person, first in sorted(batches, key=lambda batch: batch[together]):
        seen = {subject for subject, _, _ in hands[person]}
        offers = [Offer(1, sum(p.dealt for p in own), own) for n, own in enumerate(pages) if n not in seen]
        offers.sort(key=lambda offer: (offer.coverage, chance.random()))
        hand, turn = Hand(each[1:] for each in hands[person]), person if total == len(pages) else None
        for page, a_left in choose(offers, hand, min(20, total - first), turn, chance):
            page.count(a_left, 1)
            hands[person].append((page.number, page.pair, a_left))
    return hands, pages


@settings(max_examples=60)
@given(st.integers(1, 45), st.integers(1, 10), st.none() | st.integers(1, 30), st.booleans())
def test_two_systems_get_even_coverage_and_balanced_sides(size, people, quota, together):
    hands, pages = dealt([[(0, 1)]] * size, people, quota, together)
    for hand in hands:
        assert len({subject for subject, _, _ in hand}) == len(hand) == min(size, quota or size)
        assert abs(sum(1 if a_left else -1 for _, _, a_left in hand)) <= 1
    assert spread([page.dealt for (page,) in pages]) <= 1
    assert max(abs(page.lean) for (page,) in pages) <= (2 if quota or together else 1)


@settings(max_examples=60)
@given(
    st.integers(3, 6), st.integers(1, 45), st.integers(1, 10), st.none() | st.integers(1, 30), st.booleans()
)
def test_pairs_are_even_within_each_subject_and_in_any_prefix_of_a_hand(
    systems, size, people, quota, together
):
    pairs = list(combinations(range(systems), 2))
    hands, pages = dealt([pairs] * size, people, quota, together)
    for hand in hands:
        assert len({subject for subject, _, _ in hand}) == len(hand)
        had = Counter(dict.fromkeys(pairs, 0))
        for _, pair, _ in hand:
            had[pair] += 1
            assert spread(had.values()) <= 1
    assert max(spread([page.dealt for page in own]) for own in pages) <= (2 if quota else 1)


def test_a_pair_that_seldom_differs_does_not_crowd_out_the_others_where_it_does():
    every, common = [(0, 1), (0, 2), (1, 2)], [(0, 2), (1, 2)]
    _, pages = dealt([every] * 4 + [common] * 36, people=12)
    assert max(spread([page.dealt for page in own]) for own in pages) <= 2


def test_each_system_of_a_ranking_stands_about_as_often_on_either_side():
    hands, _ = dealt([list(combinations(range(4), 2))] * 120, people=6)
    for hand in hands:
        assert max(map(abs, Hand(each[1:] for each in hand).leans.values())) <= 4


def test_the_first_pages_sides_have_no_pattern():
    hands = (dealt([[(0, 1)]] * 20, 1, seed=seed)[0][0] for seed in range(400))
    openings = Counter((hand[0][2], hand[1][2]) for hand in hands)
    assert len(openings) == 4
    assert min(openings.values()) > 70
