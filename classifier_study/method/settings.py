"""Every choice that a study makes. The defaults are those of Webber and Pickens."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import Stemmer

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name

UNJUDGED = {
    "unknown": "Unknown: use only the documents that were judged",
    "irrelevant": "Irrelevant: every document counts in every topic",
}
DESIGNS = {
    "shared": "All stand-ins on the documents that they all judged, as in the paper",
    "pairwise": "Each stand-in on the documents that they share with the authority",
}
STEMMERS = {
    "lovins": "English (Lovins), as in the paper",
    "none": "None",
    **{name: f"{name.replace('_', ' ').title()} (Snowball)" for name in Stemmer.algorithms()},
}


class Number(NamedTuple):
    """A numeric setting, described once for the form, the API and the command line."""

    label: str
    help: str
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)


NUMBERS = {
    "min_relevant": Number(
        "Fewest relevant documents",
        "Keep a topic only if each assessor found this many relevant.",
        1,
        limits.TOPIC_DOCUMENTS,
    ),
    "min_coverage": Number(
        "Least coverage",
        "In a topic, drop a stand-in who covers less than this share of what the best-covering one does.",
        0.0,
        1.0,
    ),
    "recall": Number("Recall target", "The share of relevant documents that a review must find.", 0.01, 1.0),
    "simulations": Number(
        "Simulated assessors", "For each topic. 0 leaves that experiment out.", 0, limits.SIMULATIONS
    ),
    "folds": Number("Folds", "Each is ranked by a classifier trained on the others.", 2, 20),
    "inner_folds": Number("Inner folds", "For turning margins into probabilities.", 2, 10),
    "c": Number("SVM cost C", "Higher values fit the training labels more closely.", 0.01, 100.0),
    "seed": Number("Seed", "The same seed gives the same result.", 0, 2**32 - 1),
}


@dataclass(frozen=True)
class Settings:
    """A study's set-up. `NUMBERS` describes the numeric fields and gives their ranges."""

    authority: str
    """The assessor whose labels every classifier is judged by."""
    leave_out: tuple[str, ...] = ()
    """Assessors to ignore."""
    relevant_from: float | None = None
    """The lowest grade that counts as relevant. None means 1, where the labels leave no doubt."""
    relevant_labels: tuple[str, ...] = ()
    """In place of a threshold: exactly these labels count as relevant."""
    unjudged_labels: tuple[str, ...] | None = None
    """Labels that mean "not judged". None means the usual ones: words such as "skipped", and -1 beside a 0."""
    unjudged: str | None = None
    """A key of `UNJUDGED`. None means unknown, where the judgments leave no doubt."""
    design: str = "shared"
    stemmer: str = "lovins"
    min_relevant: int = 8
    min_coverage: float = 0.5
    recall: float = 0.75
    simulations: int = 81
    folds: int = 10
    inner_folds: int = 5
    c: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name, number in NUMBERS.items():
            value = getattr(self, name)
            if not number.low <= value <= number.high or (number.whole and not isinstance(value, int)):
                kind = "a whole number" if number.whole else "a number"
                raise InputError(
                    f"{number.label} must be {kind} from {number.low:,} to {number.high:,}, not {value}."
                )
        for name, choices in (("unjudged", UNJUDGED), ("design", DESIGNS), ("stemmer", STEMMERS)):
            value = getattr(self, name)
            if value not in choices and (name, value) != ("unjudged", None):
                raise InputError(f"“{value}” is no choice for {name}. Choose from: {', '.join(choices)}.")
        if self.relevant_from is not None and not math.isfinite(self.relevant_from):
            raise InputError(f"The lowest relevant grade must be a number, not {self.relevant_from}.")
        if self.relevant_from is not None and self.relevant_labels:
            raise InputError("Give either the lowest relevant grade or the relevant labels, not both.")
        if both := set(self.relevant_labels) & set(self.unjudged_labels or ()):
            raise InputError(f"The label “{min(both)}” cannot mean both relevant and not judged.")
        if self.authority in self.leave_out:
            raise InputError(f"{self.authority} is the authority, and so cannot be left out.")


class UndecidedError(InputError):
    """The data leave a setting with no safe default. Each interface adds its own way to choose."""

    def __init__(self, message: str, setting: str) -> None:
        super().__init__(message)
        self.setting = setting


def describe_settings(settings: Settings, labels: dict[str, str], *, names: bool = True) -> dict[str, str]:
    """The settings in words, given each label's meaning. Without `names`, no assessor is named."""
    people = {"Authority": settings.authority, "Left out": ", ".join(settings.leave_out)} if names else {}
    meanings = {
        f"{meaning.capitalize()} labels": ", ".join(
            label for label in by_name(labels) if labels[label] == meaning
        )
        for meaning in ("relevant", "irrelevant", "unjudged")
    }
    described = {
        **people,
        **meanings,
        "Unjudged documents": UNJUDGED[settings.unjudged or "unknown"],
        "Design": DESIGNS[settings.design],
        "Stemmer": STEMMERS[settings.stemmer],
        **{number.label: str(getattr(settings, name)) for name, number in NUMBERS.items()},
    }
    return {name: value for name, value in described.items() if value}
