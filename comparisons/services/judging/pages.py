"""The blind pages, as a sheet to export and as questions to put to a model."""

from collections.abc import Iterator

from comparisons.method.judging import prompt
from comparisons.method.judging.sheet import COLUMNS, Sheet, buttons
from comparisons.method.output import Kind
from comparisons.models import Comparison, Judge
from comparisons.texts import texts
from evalsite.core.errors import InputError
from evalsite.core.writing.tables import Table, Value

QUESTIONS_AT_ONCE = 100


def sheet_of(comparison: Comparison) -> Sheet:
    """Give the sides and ids of the real pages. A model gets no attention checks."""
    if comparison.is_draft:
        raise InputError(
            f"Comparison {comparison.pk} is a draft, so its pages can change. Open voting first."
        )
    return Sheet(comparison.real_pages.values_list("number", "round"), comparison.secret)


def sheet_table(comparison: Comparison) -> Table:
    """Make the table that has a row for every pair of buttons."""
    sheet = sheet_of(comparison)

    def rows() -> Iterator[tuple[Value, ...]]:
        for page in comparison.real_pages.order_by("number").iterator(200):
            for slot, each in enumerate(buttons(page.content, sheet.a_left[page.number])):
                id = sheet.id(page.number, slot)
                yield id, page.number, page.content.headword, each.relation, each.side, each.item

    return Table("sheet", COLUMNS, rows())


def instructions(comparison: Comparison) -> str:
    """Put together what evaluators are told about voting, and then the form that a model's answer takes."""
    said = texts(comparison.language)
    how = ["how_click", *["how_whole"] * (comparison.kind == Kind.SKETCH), "how_skip", "how_blind"]
    about = comparison.instructions or said[f"about_{comparison.kind}"]
    return "\n\n".join([about, " ".join(said[key] for key in how), prompt.ANSWER_FORM])


def questions(judge: Judge, after: int = 0) -> list[prompt.Question]:
    """List the next pages, past the number `after`, that the judge has not voted on."""
    real = judge.comparison.real_pages.filter(number__gt=after)
    waiting = list(real.exclude(judged__judge=judge).order_by("number")[:QUESTIONS_AT_ONCE])
    sheet = sheet_of(judge.comparison)
    return [prompt.question(page.number, page.content, sheet.a_left[page.number]) for page in waiting]
