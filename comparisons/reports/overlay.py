"""One page, with everyone's votes and comments laid over it."""

from dataclasses import dataclass, field

from django.db.models import Q

from comparisons.method.pages.content import ROW, A, B, Row, targets
from comparisons.models import Assignment, Page


@dataclass
class Marks:
    """What one item, or one side of a relation, was given."""

    text: str
    plus: int = 0
    minus: int = 0
    points: int = 0


@dataclass
class Side:
    whole: Marks | None = None
    items: list[Marks] = field(default_factory=list)


@dataclass(frozen=True)
class Ballot:
    """One evaluator's part."""

    evaluator: str
    a_left: bool
    margin: int
    given: list[list[tuple[str, int]]]
    """For A and then B: what they clicked, and the points that it made."""
    comment: str
    label: str


@dataclass(frozen=True)
class Overlay:
    rows: list[tuple[Row, list[Side | None]]]
    ballots: list[Ballot]
    """Those with a comment come first."""
    scores: tuple[int, int]


def overlay(page: Page, *, anonymous: bool) -> Overlay:
    """Lay the votes of everyone who counts over the page."""
    rows, marks = _unmarked(page)
    spoke = Assignment.IS_CELL if anonymous else Assignment.IS_CELL | ~Q(comment="")
    found = page.assignments.filter(spoke, evaluator__exclusion="").order_by("evaluator__number")
    ballots = []
    for number, label, a_left, a, b, counts, comment in found.values_list(
        "evaluator__number", "evaluator__label", "a_left", "score_a", "score_b", "counts", "comment"
    ):
        given: list[list[tuple[str, int]]] = [[], []]
        for target, plus, minus, points in ROW.iter_unpack(counts):
            system, mark = marks[target]
            mark.plus, mark.minus, mark.points = mark.plus + plus, mark.minus + minus, mark.points + points
            given[system].append((mark.text, points))
        personal = ("", "") if anonymous else (comment, label)
        ballots.append(Ballot(f"E{number}", a_left, a - b, given, *personal))
    a, b = (sum(mark.points for owner, mark in marks if owner == system) for system in (A, B))
    return Overlay(rows, sorted(ballots, key=lambda ballot: not ballot.comment), (a, b))


def _unmarked(page: Page) -> tuple[list[tuple[Row, list[Side | None]]], list[tuple[int, Marks]]]:
    """Give the page's rows, and the same marks again in the order of its targets, each with its system."""
    sides = {
        (row.relation, system): Side(items=[Marks(item.text) for item in items] if row.whole else [])
        for row in page.content.rows
        for system, items in enumerate(row.sides)
        if items is not None
    }
    marks = []
    for target in targets(page.content):
        side, mark = sides[target.row.relation, target.system], Marks(target.name)
        if target.item:
            side.items.append(mark)
        else:
            side.whole = mark
        marks.append((target.system, mark))
    rows = [(row, [sides.get((row.relation, system)) for system in (A, B)]) for row in page.content.rows]
    return rows, marks
