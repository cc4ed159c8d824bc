"""Storing a model's votes: a whole sheet at once, or page by page as an endpoint answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction

from comparisons.method.pages.blinding import Slots
from comparisons.method.pages.content import ROW
from comparisons.method.statistics.tally import tally_nets
from comparisons.models import Comparison, Judge, JudgedPage
from comparisons.readers.judging import read_votes
from comparisons.services.judging.pages import instructions, sheet_of
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions

MAX_JUDGES = 20
MAX_NAME = 100
MAX_MODEL = 200


def store_sheet(
    comparison: Comparison,
    name: str,
    paths: Sequence[Path],
    *,
    model: str = "",
    options: ReadOptions | None = None,
) -> Judge:
    """Store all of a table's votes or none, in place of any under this name.

    A page counts as judged if any of its rows has a vote. Its other buttons then got no click.
    """
    sheet = sheet_of(comparison)
    real = comparison.real_pages.values_list("number", "pk", "targets")
    pages = {number: (pk, bytes(targets)) for number, pk, targets in real}

    def place(id: str) -> tuple[int, int] | None:
        found = sheet.place(id)
        return found if found and found[1] < len(pages[found[0]][1]) // ROW.size else None

    nets = read_votes(paths, place, options)
    judged = [_judged(comparison, *pages[page], sheet.a_left[page], votes) for page, votes in nets.items()]
    with transaction.atomic():
        judge = _reset(_named(comparison, name, model), model, "")
        for each in judged:
            each.judge = judge
        JudgedPage.objects.bulk_create(judged, batch_size=2000)
    return judge


@transaction.atomic
def begin_run(comparison: Comparison, name: str, model: str, *, restart: bool = False) -> Judge:
    """Find the judge that an endpoint's votes go to. It keeps its votes if the model and the prompt are the same."""
    sheet_of(comparison)
    judge, prompt = _named(comparison, name, model), instructions(comparison)
    if (judge.model, judge.prompt) == (model, prompt) and not restart:
        return judge
    if judge.pages.exists() and not restart:
        raise InputError(
            f"“{judge.name}” has votes from a file, another model or other instructions. "
            "Choose another name, or restart it, which drops those votes."
        )
    return _reset(judge, model, prompt)


def store_page(
    judge: Judge, number: int, votes: Sequence[int], a_left: Mapping[int, bool] | None = None
) -> None:
    """Store the net clicks on each slot of one page. `a_left` is the sheet's, for a caller that stores many."""
    comparison = judge.comparison
    page = comparison.real_pages.filter(number=number).values_list("pk", "targets").first()
    if page is None or len(votes) != len(page[1]) // ROW.size:
        raise InputError(f"There is no page {number} with {len(votes)} pairs of buttons.")
    sides = a_left or sheet_of(comparison).a_left
    judged = _judged(comparison, page[0], bytes(page[1]), sides[number], dict(enumerate(votes)))
    judge.pages.update_or_create(page_id=page[0], defaults={"a_left": judged.a_left, "counts": judged.counts})


def _named(comparison: Comparison, name: str, model: str) -> Judge:
    name = name.strip()
    if not (
        0 < len(name) <= MAX_NAME and name.isprintable() and len(model) <= MAX_MODEL and model.isprintable()
    ):
        raise InputError(f"Give a name of 1 to {MAX_NAME} characters, and a model of at most {MAX_MODEL}.")
    comparison.locked()
    if comparison.judges.exclude(name=name).count() >= MAX_JUDGES:
        raise InputError(f"A comparison can hold the votes of {MAX_JUDGES} models. Delete one first.")
    return comparison.judges.get_or_create(name=name)[0]


def _reset(judge: Judge, model: str, prompt: str) -> Judge:
    judge.pages.all().delete()
    judge.model, judge.prompt = model, prompt
    judge.save()
    return judge


def _judged(
    comparison: Comparison, pk: int, targets: bytes, a_left: bool, nets: Mapping[int, int]
) -> JudgedPage:
    slots = Slots(targets, a_left)
    by_target = {slots.target(slot): net for slot, net in nets.items()}
    return JudgedPage(
        page_id=pk, a_left=a_left, counts=tally_nets(by_target, targets, comparison.click_cap).counts
    )
