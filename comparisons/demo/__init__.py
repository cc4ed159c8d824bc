"""Made-up comparisons: one of each kind to vote on, and one with simulated votes."""

import random
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.method.output import Kind
from comparisons.method.pages.blinding import Slots
from comparisons.method.pages.content import targets
from comparisons.models import Assignment, Comparison
from comparisons.services import closing, drafts, evaluators, opening, running, saving
from evalsite.core.writing.tables import Table, write_table

SIMULATED_EVALUATORS = 8
NAMES = {Kind.TERMS: "Beekeeping terms", Kind.THESAURUS: "Similar words", Kind.SKETCH: "Word sketches"}


def create_demo(owner: User) -> None:
    data = tomllib.loads(Path(__file__).with_name("lists.toml").read_text(encoding="utf-8"))
    made = {}
    for kind, name in NAMES.items():
        a, b = (_output(data[kind], system) for system in (0, 1))
        made[kind] = comparison = drafts.create(owner, kind, a, b, name=f"{name} (made up)", wait=True)
        opening.open_voting(comparison)
        running.set_open_link(comparison, enabled=True)
        evaluators.invite(comparison, 2)
    voted = drafts.duplicate(made[Kind.THESAURUS], owner)
    running.configure(
        voted, name="Similar words, with simulated votes (made up)", questions="Role | linguist | student"
    )
    opening.open_voting(voted)
    rows = [row for system in (0, 1) for row in _rows(data[Kind.THESAURUS], system)]
    _simulate(voted, {(word, item.rstrip("*")) for word, _, item in rows if item.endswith("*")})
    closing.set_state(voted, Comparison.State.CLOSED)


def _rows(data: dict[str, Any], system: int) -> Iterator[tuple[str, str, str]]:
    for word, entry in data["lists"].items():
        for relation, both in (entry if isinstance(entry, dict) else {"": entry}).items():
            yield from ((word, relation, item) for item in both[system].split(", "))


def _output(data: dict[str, Any], system: int) -> drafts.NewOutput:
    rows = [(word, relation, item.rstrip("*")) for word, relation, item in _rows(data, system)]
    content = b"".join(write_table(Table("", ["headword", "relation", "item"], rows), "csv"))
    return drafts.NewOutput([SimpleUploadedFile(f"{data['systems'][system]}.csv", content)])


def _simulate(comparison: Comparison, poor: set[tuple[str, str]]) -> None:
    chance = random.Random(0)
    for evaluator in evaluators.invite(comparison, labels=["simulated"] * SIMULATED_EVALUATORS):
        evaluators.start(evaluator, {"Role": ["linguist", "student"][evaluator.number % 2]})
        keenness = chance.uniform(0.3, 0.8)
        dealt = evaluator.assignments.select_related("page").order_by("page")
        saving.save(
            evaluator.token, [event for each in dealt for event in _events(each, poor, keenness, chance)]
        )


def _events(
    dealt: Assignment, poor: set[tuple[str, str]], keenness: float, chance: random.Random
) -> Iterator[saving.Event]:
    slots, content = Slots(bytes(dealt.page.targets), dealt.a_left), dealt.page.content
    for number, target in enumerate(targets(content)):
        liking = 0.25 if target.item and (content.headword, target.item.text) in poor else 0.8
        if chance.random() < keenness:
            value = 1 if chance.random() < liking else -1
            for repeat in range(chance.choice([1, 1, 1, 2])):
                yield saving.Vote(dealt.position, f"{number}-{repeat}", slots.slot(number), value, 0)  # type: ignore[arg-type]
    yield saving.Visit(dealt.position, chance.randint(8_000, 30_000), finished=True)
