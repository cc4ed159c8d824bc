"""What labelling plus review would cost under each assessor. Only the report is needed: no retraining."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from classifier_study.method.results import Report
from evalsite.core.errors import InputError
from evalsite.core.wording import listed

ASSUMPTION = (
    "This assumes that the judged documents represent the collection. If they were pooled or picked as "
    "likely to be relevant, the depth in the whole collection will differ."
)
HIGHEST_PRICE = 10**9
LARGEST_COLLECTION = 10**12


@dataclass(frozen=True)
class Cost:
    """For an average topic of those that the stand-in took part in."""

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


def compare_costs(
    report: Report, *, label_prices: Mapping[str, float], review_price: float, collection_size: int
) -> list[Cost]:
    """Label as many documents as the study did, then review the collection's ranking to the recall target."""
    authority = report.settings.authority
    assessors = [authority, *(stand_in.name for stand_in in report.stand_ins)]
    if set(label_prices) != set(assessors):
        raise InputError(f"Give a price a label for each of {listed(assessors, 100)}, and for no one else.")
    if not all(math.isfinite(x) and 0 <= x <= HIGHEST_PRICE for x in (*label_prices.values(), review_price)):
        raise InputError(f"A price must be a number from 0 to {HIGHEST_PRICE:,}.")
    if not 1 <= collection_size <= LARGEST_COLLECTION:
        raise InputError(f"The collection must have from 1 to {LARGEST_COLLECTION:,} documents.")
    costs = []
    for stand_in in report.stand_ins:
        labels = stand_in.documents
        ours, theirs = (
            (labels * label_prices[name], scores["depth"] * collection_size * review_price)
            for name, scores in ((stand_in.name, stand_in.scores), (authority, stand_in.authority_scores))
        )
        break_even = (sum(theirs) - ours[1]) / labels
        costs.append(
            Cost(
                *(stand_in.name, labels, *ours, sum(ours), *theirs, sum(theirs)),
                saving=sum(theirs) - sum(ours),
                break_even=break_even if break_even >= 0 else None,
            )
        )
    return costs
