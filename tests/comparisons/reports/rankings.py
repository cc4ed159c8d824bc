"""Rankings with made-up votes, and a ledger of those votes that owes nothing to the product's sums."""

import random

from comparisons.method.pages.content import targets
from comparisons.models import Comparison
from comparisons.services import adding, closing, dealing
from tests.comparisons.voting import NAMES, distinct_lists, new_output, opened, started, vote


def ranking(systems=3, headwords=6, **options):
    """Thesauri in which the first two systems agree on "w0", so that their share is below 1."""
    lists = distinct_lists(systems, headwords)
    lists[1]["w0"] = lists[0]["w0"]
    return opened(*lists, **options)


def judge(evaluator, quality, chance):
    """Vote on every unfinished page, by each system's `quality` and some noise. Returns the ledger's rows."""
    rows = []
    evaluator.refresh_from_db()
    dealing.deal(evaluator)
    for dealt in evaluator.assignments.filter(finished_at=None, page__is_check=False).order_by("position"):
        page = dealt.page
        first = {each.system: each for each in reversed(list(targets(page.content)))}
        nets = {
            side: quality[(page.system_a, page.system_b)[side]] + chance.choice([-1, 0, 0, 1])
            for side in sorted(first)
        }
        names = {side: each.item.text if each.item else (side, each.row.name) for side, each in first.items()}
        vote(evaluator, page.number, {names[side]: net for side, net in nets.items()})
        margin = sum((1 - 2 * side) * net * first[side].points for side, net in nets.items())
        rows.append((evaluator.number, page.subject, page.system_a, page.system_b, margin))
    return rows


def judged(comparison, people, quality, *, seed=0):
    """Let so many new evaluators judge it all. Returns the ledger: (evaluator, subject, a, b, margin)."""
    chance = random.Random(seed)
    Comparison.objects.filter(pk=comparison.pk).update(secret=f"the same pairs on every run {seed}")
    return [row for _ in range(people) for row in judge(started(comparison), quality, chance)]


def judged_by_name(comparison, people, margin):
    """Let each evaluator give the first item of A `margin(name of A, name of B, evaluator, subject)` clicks."""
    names = comparison.system_names
    for _ in range(people):
        person = started(comparison)
        for page in [each.page for each in person.assignments.select_related("page")]:
            net = margin(names[page.system_a], names[page.system_b], person.number, page.subject)
            vote(person, page.number, {page.content.rows[0].sides[0][0].text: net})


def add(comparison, headwords=6, against=None):
    """Add the next of `distinct_lists`, in a new round."""
    position = comparison.systems.count()
    lists = distinct_lists(position + 1, headwords)[-1]
    adding.prepare(comparison, new_output(lists, NAMES[position]), against, wait=True)
    comparison.refresh_from_db()
    adding.open_round(comparison)
    comparison.refresh_from_db()


def close(comparison):
    closing.set_state(comparison, Comparison.State.CLOSED)
    return comparison


def reopen(comparison):
    closing.set_state(comparison, Comparison.State.OPEN)
    return comparison
