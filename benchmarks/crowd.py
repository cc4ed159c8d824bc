"""Fills a comparison with made-up clicks, stored as a save would store them, only faster."""

import random

from django.db import connection, transaction

from comparisons.method.pages.content import ROW
from comparisons.method.statistics.tally import Click, tally
from comparisons.models import Assignment, Comparison, now_ms
from comparisons.services import evaluators, running
from comparisons.services.saving import store

CLICKS_A_CELL = 16


def fill(comparison_id: int, clicks: int, seed: int) -> None:
    comparison, chance = Comparison.objects.get(pk=comparison_id), random.Random(seed)
    running.configure(comparison, questions="Expertise | linguist | student | other")
    targets = {pk: bytes(packed) for pk, packed in comparison.pages.values_list("pk", "targets")}
    while clicks > 0:
        (evaluator,) = evaluators.invite(comparison, 1)
        evaluators.start(evaluator, {"Expertise": chance.choice(["linguist", "student", "other"])})
        time = now_ms() - chance.randrange(14 * 86_400_000)
        with transaction.atomic(), connection.cursor() as cursor:
            for pk, page in (
                Assignment.objects.filter(evaluator=evaluator).order_by("position").values_list("pk", "page")
            ):
                if clicks <= 0:
                    break
                made = [
                    _click(chance, len(targets[page]) // ROW.size) for _ in range(min(clicks, CLICKS_A_CELL))
                ]
                clicks, time = clicks - len(made), time + 30_000
                rows = [(pk, *click, time - chance.randrange(30_000), time) for click in made]
                cell = tally(made, targets[page], comparison.click_cap)
                store(cursor, rows, [*cell, time, 0, 0, "", time, pk])


def _click(chance: random.Random, targets: int) -> Click:
    return Click(chance.randbytes(10).hex(), False, chance.randrange(targets), chance.choice([1, 1, -1]))
