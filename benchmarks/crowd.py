"""Fills a comparison with made-up clicks, stored as a save would store them, only faster."""

import random

from django.db import connection, transaction

from comparisons.method.pages.content import ROW
from comparisons.method.statistics.tally import Press, tally
from comparisons.models import Assignment, Comparison, now_ms
from comparisons.services import dealing, evaluators, running

CLICKS_A_CELL = 16
INSERT = """INSERT INTO comparisons_click (assignment_id, uid, undo, target, value, clicked_at, saved_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s)"""
UPDATE = """UPDATE comparisons_assignment
    SET score_a = %s, score_b = %s, click_count = %s, counts = %s, finished_at = %s, saved_at = %s WHERE id = %s"""


def fill(comparison_id: int, clicks: int, seed: int) -> None:
    comparison, chance = Comparison.objects.get(pk=comparison_id), random.Random(seed)
    running.configure(comparison, questions="Expertise | linguist | student | other")
    targets = {pk: bytes(packed) for pk, packed in comparison.pages.values_list("pk", "targets")}
    while clicks > 0:
        (evaluator,) = evaluators.invite(comparison, 1)
        evaluators.start(evaluator, {"Expertise": chance.choice(["linguist", "student", "other"])})
        dealing.deal(evaluator)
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
                rows = [(pk, *click[:4], time - chance.randrange(30_000), time) for click in made]
                cursor.executemany(INSERT, rows)
                cursor.execute(UPDATE, [*tally(made, targets[page], comparison.click_cap), time, time, pk])


def _click(chance: random.Random, targets: int) -> Press:
    return Press(chance.randbytes(10).hex(), False, chance.randrange(targets), chance.choice([1, 1, -1]))
