"""Every choice that a study makes. The defaults are those of Webber and Pickens."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import Stemmer

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name, counted, listed

UNJUDGED = {
    "unknown": "Unknown: use only the documents that were judged",
    "irrelevant": "Irrelevant: every document counts in every topic",
}
DESIGNS = {
    "shared": "All stand-ins on the documents that they all judged, as in the paper",
    "pairwise": "Each stand-in on the documents that they share with the authority",
}
CLASSIFIERS = {"svm": "A linear SVM, as in the paper", "logistic": "Logistic regression"}
STEMMERS = {
    "lovins": "English (Lovins), as in the paper",
    "none": "None",
    **{name: f"{name.replace('_', ' ').title()} (Snowball)" for name in Stemmer.algorithms()},
}


class NumericSetting(NamedTuple):
    """A numeric setting, described once for the form, the API and the command line."""

    label: str
    help: str
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)


NUMBERS = {
    "min_relevant": NumericSetting(
        "Fewest relevant documents",
        "Keep a topic only if each assessor found this many relevant.",
        1,
        limits.TOPIC_DOCUMENTS,
    ),
    "min_coverage": NumericSetting(
        "Least coverage",
        "In a topic, drop a stand-in who covers less than this share of what the best-covering one does.",
        0.0,
        1.0,
    ),
    "recall": NumericSetting(
        "Recall target", "The share of relevant documents that a review must find.", 0.01, 1.0
    ),
    "simulations": NumericSetting(
        "Simulated assessors", "For each topic. 0 leaves that experiment out.", 0, limits.SIMULATIONS
    ),
    "folds": NumericSetting("Folds", "Each is ranked by a classifier trained on the others.", 2, 20),
    "inner_folds": NumericSetting("Inner folds", "For turning margins into probabilities.", 2, 10),
    "c": NumericSetting("SVM cost C", "Higher values fit the training labels more closely.", 0.01, 100.0),
    "seed": NumericSetting("Seed", "The same seed gives the same result.", 0, 2**32 - 1),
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
    merge: dict[str, str | tuple[str, ...]] = field(default_factory=dict, hash=False)
    """A new name to the assessors whose majority it stands for: their names, or patterns such as "worker*"."""
    classes_as_topics: bool = False
    """Whether the labels are classes, each of which becomes a topic."""
    classifier: str = "svm"
    """A key of `CLASSIFIERS`. Any but the SVM runs as a variant, beside the paper's."""

    def members(self, group: str) -> tuple[str, ...]:
        """Return the names and patterns that `merge` gives for a group."""
        given = self.merge[group]
        return (given,) if isinstance(given, str) else tuple(given)

    def __post_init__(self) -> None:
        for name, number in NUMBERS.items():
            value = getattr(self, name)
            if not number.low <= value <= number.high or (number.whole and not isinstance(value, int)):
                kind = "a whole number" if number.whole else "a number"
                raise InputError(
                    f"{number.label} must be {kind} from {number.low:,} to {number.high:,}, not {value}."
                )
        choosing = {"unjudged": UNJUDGED, "design": DESIGNS, "stemmer": STEMMERS, "classifier": CLASSIFIERS}
        for name, choices in choosing.items():
            value = getattr(self, name)
            if value not in choices and (name, value) != ("unjudged", None):
                raise InputError(f"“{value}” is no choice for {name}. Choose from: {', '.join(choices)}.")
        if self.relevant_from is not None and not math.isfinite(self.relevant_from):
            raise InputError(f"The lowest relevant grade must be a number, not {self.relevant_from}.")
        if self.relevant_from is not None and self.relevant_labels:
            raise InputError("Give either the lowest relevant grade or the relevant labels, not both.")
        if both := set(self.relevant_labels) & set(self.unjudged_labels or ()):
            raise InputError(f"The label “{min(both)}” cannot mean both relevant and not judged.")
        if self.classes_as_topics and (self.relevant_labels or self.relevant_from is not None):
            raise InputError("When each class is a topic, it is the relevant label there. Name no other.")
        if not all(name.strip() and self.members(name) for name in self.merge):
            raise InputError("A merged assessor needs a name, and the assessors or a pattern to merge.")
        if self.authority in self.leave_out:
            raise InputError(f"{self.authority} is the authority, and so cannot be left out.")


class UndecidedError(InputError):
    """The data leave a setting with no safe default. Each interface adds its own way to choose."""

    def __init__(self, message: str, setting: str) -> None:
        super().__init__(message)
        self.setting = setting


def describe_settings(settings: Settings, labels: dict[str, str], *, names: bool = True) -> dict[str, str]:
    """Put the settings into words, given each label's meaning.

    Without `names` they are fit for the public: no assessor is named, and only labels that are grades are
    quoted, since a label's cell can hold any remark.
    """
    merged = "; ".join(f"{name} from {listed(settings.members(name))}" for name in settings.merge)
    people = {"Authority": settings.authority, "Left out": ", ".join(settings.leave_out), "Merged": merged}
    meanings = {
        f"{meaning.capitalize()} labels": _quoted(
            [it for it in by_name(labels) if labels[it] == meaning], names
        )
        for meaning in ("relevant", "irrelevant", "unjudged")
    }
    described = {
        **(
            people
            if names
            else {"Merged": merged and f"{counted(len(settings.merge), 'group')}, by majority"}
        ),
        **({"Topics": "One for each class"} if settings.classes_as_topics else meanings),
        "Unjudged documents": UNJUDGED[settings.unjudged or "unknown"],
        "Design": DESIGNS[settings.design],
        "Stemmer": STEMMERS[settings.stemmer],
        **{number.label: str(getattr(settings, name)) for name, number in NUMBERS.items()},
    }
    return {name: value for name, value in described.items() if value}


def _quoted(labels: list[str], words: bool) -> str:
    shown = [label for label in labels if words or re.fullmatch(r"-?\d{1,2}(\.\d+)?", label)]
    hidden = len(labels) - len(shown)
    return ", ".join([*shown, f"{counted(hidden, 'label')} in words"] if hidden else shown)
