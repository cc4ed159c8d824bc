"""What labelling plus review would cost under each assessor. Only the report is needed: no retraining."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from classifier_study.method.results import RECHECK_SHARES, Report, StandIn
from evalsite.core.errors import InputError
from evalsite.core.wording import listed

ASSUMPTION = (
    "This assumes that the judged documents represent the collection. If they were pooled or picked as "
    "likely to be relevant, the depth in the whole collection will differ."
)
HIGHEST_PRICE = 10**9
LARGEST_COLLECTION = 10**12


@dataclass(frozen=True)
class Prices:
    label_prices: dict[str, float]
    """Each assessor's price for one label."""
    review_price: float
    """For one document."""
    collection_size: int

    def check(self, assessors: Sequence[str]) -> None:
        """Raise `InputError` unless the numbers are in range, and exactly these assessors have a price."""
        if set(self.label_prices) != set(assessors):
            raise InputError(
                f"Give a price a label for each of {listed(assessors, 100)}, and for no one else."
            )
        if not all(0 <= price <= HIGHEST_PRICE for price in (*self.label_prices.values(), self.review_price)):
            raise InputError(f"A price must be a number from 0 to {HIGHEST_PRICE:,}.")
        if not 1 <= self.collection_size <= LARGEST_COLLECTION:
            raise InputError(f"The collection must have from 1 to {LARGEST_COLLECTION:,} documents.")


@dataclass(frozen=True)
class RecheckCost:
    """The stand-in labels every document, and the authority labels the most doubted `share` again."""

    share: float
    labelling: float
    review: float
    total: float
    saving: float


@dataclass(frozen=True)
class Cost:
    """For an average topic of those that the stand-in took part in. Savings are against the authority's total."""

    stand_in: str
    labels: float
    labelling: float
    review: float
    total: float
    authority_labelling: float
    authority_review: float
    authority_total: float
    saving: float
    break_even: float | None
    """The stand-in's price a label at which the totals are equal; None if even free labels cost more."""
    rechecks: list[RecheckCost]


def compare_costs(
    report: Report, *, label_prices: Mapping[str, float], review_price: float, collection_size: int
) -> list[Cost]:
    """Label as many documents as the study did, then review the collection's ranking to the recall target."""
    return costs_at(report, Prices(dict(label_prices), review_price, collection_size))


def costs_at(report: Report, prices: Prices | None) -> list[Cost]:
    """Give each stand-in's cost, or none without prices."""
    if prices is None:
        return []
    prices.check(report.assessors)
    return [_cost(stand_in, report.settings.authority, prices) for stand_in in report.stand_ins]


def _cost(stand_in: StandIn, authority: str, prices: Prices) -> Cost:
    labels, whole_review = stand_in.documents, prices.collection_size * prices.review_price
    labelling, review = labels * prices.label_prices[stand_in.name], stand_in.scores["depth"] * whole_review
    authority_labelling = labels * prices.label_prices[authority]
    authority_review = stand_in.authority_scores["depth"] * whole_review
    authority_total = authority_labelling + authority_review
    rechecks = []
    for share, depth in zip(
        RECHECK_SHARES, stand_in.rechecked.depth if stand_in.rechecked else [], strict=False
    ):
        parts = labelling + share * authority_labelling, depth * whole_review
        rechecks.append(RecheckCost(share, *parts, sum(parts), authority_total - sum(parts)))
    return Cost(
        *(stand_in.name, labels, labelling, review, labelling + review),
        *(authority_labelling, authority_review, authority_total),
        saving=authority_total - labelling - review,
        break_even=(authority_total - review) / labels if authority_total >= review else None,
        rechecks=rechecks,
    )
