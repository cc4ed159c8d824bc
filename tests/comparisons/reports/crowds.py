"""Comparisons with made-up votes, cast through the real services."""

import csv
import io
import random

from msgspec.structs import replace

from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import evaluators, running, saving
from comparisons.services.participants import Participant
from tests.comparisons.voting import opened, started, vote

SKETCH_A = {
    "buy": {"object": ["CD", "share", "house"], "subject": ["firm", "investor", "people"], "with": ["cash"]},
    "eat": {"object": ["bread", "meat", "-ing"], "subject": ["child", "dog", "people"]},
}
SKETCH_B = {
    "buy": {"object": ["viagra", "product", "house"], "subject": ["user", "visitor", "customer"]},
    "eat": {"object": ["bread", "=1+1", "food"], "subject": ["child", "cat", "people"]},
}


def thesauri(pages):
    return [{f"word{n:03}": [f"{side}{n}-{i}" for i in range(3)] for n in range(pages)} for side in "ab"]


def crowd(comparison, people, *, seed=0, lean=0.6, answers=None):
    """Evaluators who click at random, undo a little, and skip or leave some pages. `lean` is A's share of +."""
    chance, everyone = random.Random(seed), []
    Comparison.objects.filter(pk=comparison.pk).update(secret=f"the same sides on every run {seed}")
    for _ in range(people):
        everyone.append(person := started(comparison, answers and answers(chance)))
        for dealt in person.assignments.select_related("page").order_by("position"):
            if chance.random() < 0.85:
                saving.save(person.token, _events(dealt, chance, lean))
    return everyone


def _events(dealt, chance, lean):
    systems = list(bytes(dealt.page.targets)[::16])
    shown = sorted(systems, reverse=not dealt.a_left)
    events = []
    for number in range(chance.choice([0, 1, 3, 8])):
        slot = chance.randrange(len(shown))
        value = 1 if chance.random() < (1 - lean if shown[slot] else lean) else -1
        events.append(
            click := saving.Vote(dealt.position, f"c{number}", slot, value, chance.randrange(10**12))
        )
        if chance.random() < 0.15:
            events.append(replace(click, undo=True))
    return [*events, saving.Visit(dealt.position, 3000, chance.random() < 0.8)]


def personal(owner=None):
    """A comparison in which everything that can name a person holds the word "Novak"."""
    comparison = opened(owner=owner)
    running.configure(
        comparison,
        questions="Expertise | linguist | student\nYour name",
        consent="Write to Dr Novak.",
        completion_code="Novak-code",
    )
    first = started(comparison, {"Expertise": "linguist", "Your name": "Jana Novak"}, "Label Novak")
    second = evaluators.join(
        comparison, "visit", Participant("prolific-Novak"), {"Expertise": "student", "Your name": "Novak"}
    )
    third = started(comparison, {"Expertise": "Novak's own choice"})
    left_out = started(comparison)
    vote(first, "apple", {"plum": 2, "laptop": -1}, comment="Novak was here")
    vote(second, "leek", {"soup": 1})
    vote(third, "apple", {"tree": 1})
    vote(left_out, "apple", {"laptop": 9}, comment="Novak again")
    evaluators.exclude(left_out, "Novak clicked at random")
    return comparison


def content(comparison, name, format=""):
    return b"".join(downloads.download(comparison, name, format).chunks)


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def records(comparison, name):
    table = downloads.table(comparison, name)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]
