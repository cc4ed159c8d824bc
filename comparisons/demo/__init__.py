"""Made-up comparisons: one of each kind to vote on, and a comparison and a ranking with simulated votes."""

import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.method.output import Kind
from comparisons.method.pages.blinding import Slots
from comparisons.method.pages.content import targets
from comparisons.models import Assignment, Comparison
from comparisons.services import closing, drafts, evaluators, opening, running, saving
from comparisons.services.outputs import NewOutput
from evalsite.core.writing.tables import Table, write_table

SIMULATED_EVALUATORS = 8
RANKING_EVALUATORS = 18
VARIANT_ITEMS = 6
NAMES = {Kind.TERMS: "Beekeeping terms", Kind.THESAURUS: "Similar words", Kind.SKETCH: "Word sketches"}

Entry = tuple[str, str, str]
"""A headword, a relation and an item, which ends in a star if it is a poor one."""


def create_demo(owner: User) -> None:
    data = tomllib.loads(Path(__file__).with_name("lists.toml").read_text(encoding="utf-8"))
    made = {}
    for kind, name in NAMES.items():
        a, b = (_output(data[kind]["systems"][system], _rows(data[kind], system)) for system in (0, 1))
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
    poor = {(word, item.rstrip("*")) for word, _, item in rows if item.endswith("*")}
    _simulate(voted, poor, SIMULATED_EVALUATORS)
    closing.set_state(voted, Comparison.State.CLOSED)
    name = "Four thesauri ranked, with simulated votes (made up)"
    ranking = drafts.create(owner, Kind.THESAURUS, *_variants(rows, data["ranking"]), name=name, wait=True)
    opening.open_voting(ranking)
    _simulate(ranking, poor, RANKING_EVALUATORS)
    closing.set_state(ranking, Comparison.State.CLOSED)


def _variants(rows: list[Entry], flaws: dict[str, int]) -> Iterator[NewOutput]:
    """Make thesauri from the two written ones' items, each with its own number of poor items a headword."""
    chance, pools = random.Random(0), defaultdict[tuple[str, bool], list[str]](list)
    for word, _, item in dict.fromkeys(rows):
        pools[word, item.endswith("*")].append(item)
    for name, count in flaws.items():
        drawn = [
            (word, "", item)
            for (word, is_poor), pool in sorted(pools.items())
            for item in chance.sample(pool, count if is_poor else VARIANT_ITEMS - count)
        ]
        yield _output(name, drawn)


def _rows(data: dict[str, Any], system: int) -> Iterator[Entry]:
    for word, entry in data["lists"].items():
        for relation, both in (entry if isinstance(entry, dict) else {"": entry}).items():
            yield from ((word, relation, item) for item in both[system].split(", "))


def _output(name: str, marked: Iterable[Entry]) -> NewOutput:
    rows = [(word, relation, item.rstrip("*")) for word, relation, item in marked]
    content = b"".join(write_table(Table("", ["headword", "relation", "item"], rows), "csv"))
    return NewOutput([SimpleUploadedFile(f"{name}.csv", content)])


def _simulate(comparison: Comparison, poor: set[tuple[str, str]], people: int) -> None:
    chance, questions = random.Random(0), comparison.question_list.items()
    for evaluator in evaluators.invite(comparison, labels=["simulated"] * people):
        evaluators.start(
            evaluator, {question: answers[evaluator.number % 2] for question, answers in questions}
        )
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
