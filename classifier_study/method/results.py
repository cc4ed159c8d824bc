"""What a study finds, as plain records that are stored as JSON."""

from dataclasses import dataclass, field
from statistics import fmean

from classifier_study.method.design.plan_records import Remark
from classifier_study.method.settings import Settings
from evalsite.core.wording import SIGNIFICANCE, p_value

CONDITIONS = {
    "self": "The authority",
    "cross": "Stand-ins",
    "conservative": "Conservative stand-in",
    "liberal": "Liberal stand-in",
    "union": "Union",
    "intersection": "Intersection",
    "agreed": "Agreed only",
}
METRICS = {"max_f1": "Max F1", "f1": "F1", "auc": "AUC", "depth": "Depth"}
RECHECK_SHARES = (0.02, 0.05, 0.1, 0.2)

Scores = dict[str, float]
"""A value for each of `METRICS`."""


@dataclass(frozen=True)
class Agreement:
    """A stand-in's labels against the authority's."""

    documents: int
    authority_relevant: int
    relevant: int
    both_relevant: int

    @property
    def prevalence(self) -> float:
        return self.relevant / self.documents

    @property
    def authority_prevalence(self) -> float:
        return self.authority_relevant / self.documents

    @property
    def f1(self) -> float:
        return 2 * self.both_relevant / (self.relevant + self.authority_relevant)

    @property
    def overlap(self) -> float:
        """Relevant to both, over relevant to either."""
        return self.both_relevant / (self.relevant + self.authority_relevant - self.both_relevant)

    @property
    def kappa(self) -> float:
        """Cohen's. Defined, because each assessor of a kept topic uses both labels."""
        ours, theirs = self.prevalence, self.authority_prevalence
        disagreed = (self.relevant + self.authority_relevant - 2 * self.both_relevant) / self.documents
        return 1 - disagreed / (ours * (1 - theirs) + theirs * (1 - ours))


@dataclass(frozen=True)
class Curve:
    """Max F1 by the number of training labels."""

    labels: list[float]
    authority: list[float]
    stand_in: list[float]


@dataclass(frozen=True)
class Rechecked:
    """Scores once the authority's labels replace a stand-in's on each of `RECHECK_SHARES` of the documents."""

    doubt: list[float]
    """Max F1, with the most doubted replaced."""
    random: list[float]
    """Max F1, with as many replaced at random."""
    depth: list[float]
    """With the most doubted replaced."""


@dataclass(frozen=True)
class Pair:
    """One stand-in against the authority, on the same documents and folds of one topic."""

    stand_in: str
    agreement: Agreement
    authority_scores: Scores
    scores: Scores
    curve: Curve
    rechecked: Rechecked | None = None
    """None, here and in the other records, in a study that version 0.1 ran."""


@dataclass(frozen=True)
class Simulated:
    """A stand-in's max F1 among those of random assessors who make as many errors."""

    stand_in: str
    actual: float
    mean: float
    median: float
    low: float
    high: float
    p: float
    """Two-tailed, from the actual score's rank among the simulated ones."""


@dataclass(frozen=True, kw_only=True)
class TopicScores:
    """One classifier's scores on one topic, with the stand-ins averaged."""

    conditions: dict[str, Scores]
    rechecked: Rechecked | None = None
    resampled: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """Only in a study of one topic: each condition's metrics on each bootstrap sample of documents."""


@dataclass(frozen=True, kw_only=True)
class VariantScores(TopicScores):
    name: str


@dataclass(frozen=True, kw_only=True)
class TopicResult(TopicScores):
    topic: str
    documents: int
    relevant: int
    pairs: list[Pair]
    stability: float | None
    """None where every fold model ties the documents that were set aside."""
    simulated: Simulated | None
    variant: VariantScores | None = None

    @property
    def all_relevant_f1(self) -> float:
        """What calling every document relevant would score."""
        return fmean(2 / (1 + 1 / pair.agreement.authority_prevalence) for pair in self.pairs)


@dataclass(frozen=True)
class Contrast:
    """`second` less `first`, with its 95% interval and p where the data give them."""

    metric: str
    first_name: str
    second_name: str
    first: float
    second: float
    difference: float
    interval: tuple[float, float] | None
    p: float | None
    test: str
    least_p: float = 0
    """The least p that a resampling test could give. A p there is only an upper bound."""

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def p_in_words(self) -> str:
        """As in "p = 0.032" or "p < 0.001"; empty if there was no test."""
        return "" if self.p is None else p_value(self.p, floor=self.least_p)

    @property
    def p_in_table(self) -> str:
        """The same under a heading "p", as in "0.032" or "< 0.001"."""
        return self.p_in_words.removeprefix("p ").removeprefix("= ")


@dataclass(frozen=True)
class Experiment:
    key: str
    """Also the name of its figure."""
    title: str
    section: str
    """Of the paper. Empty, as `paper` is, for an experiment of ours."""
    finding: str
    """In plain words, or the reason why the experiment is left out if it has no contrasts."""
    contrasts: list[Contrast]
    paper: str
    """What Webber and Pickens found, on other data."""


@dataclass(frozen=True)
class Rechecking:
    """Mean max F1 once the authority has rechecked each of `shares` of a stand-in's labels."""

    shares: list[float]
    doubt: list[float]
    random: list[float]
    doubt_helps: bool
    gap_closed: dict[str, list[float]] | None
    """For doubt and random, the share of the gap between self and cross. None if there is no clear gap."""
    finding: str


@dataclass(frozen=True)
class Variant:
    """Self against cross, and rechecking, with other features or another classifier on the same folds."""

    name: str
    means: dict[str, Scores]
    finding: str
    experiments: list[Experiment]
    recheck: Rechecking | None


@dataclass(frozen=True)
class Match:
    """How many of a stand-in's labels rank as well as some of the authority's; None if no number did."""

    authority_labels: float
    max_f1: float
    stand_in_labels: float | None


@dataclass(frozen=True)
class StandIn:
    """One stand-in's means over the topics that they took part in, and the authority's over the same."""

    name: str
    topics: int
    documents: float
    prevalence: float
    authority_prevalence: float
    agreement_f1: float
    overlap: float
    kappa: float
    authority_scores: Scores
    scores: Scores
    rechecked: Rechecked | None = None


@dataclass(frozen=True)
class Report:
    answer: str
    certainty: str
    topics: int
    means: dict[str, Scores]
    """By condition, with the topic as the unit."""
    condition_topics: dict[str, int]
    """How many topics each mean is over."""
    experiments: list[Experiment]
    deeper: float
    """The median of cross depth over self depth."""
    all_relevant_f1: float
    stability: float | None
    stand_ins: list[StandIn]
    unused: list[str]
    curve: Curve
    matches: list[Match]
    settings: Settings
    labels: dict[str, str]
    versions: dict[str, str]
    notes: list[str]
    excluded: list[Remark]
    reduced: list[Remark]
    """Topics that were kept without some stand-in."""
    failed: list[Remark]
    recheck: Rechecking | None = None
    variant: Variant | None = None
    advice: list[str] = field(default_factory=list)
    """What to do next. Like every sentence here but the remarks, it names no assessor, topic or label."""

    @property
    def assessors(self) -> list[str]:
        """The authority, then the stand-ins who took part."""
        return [self.settings.authority, *(stand_in.name for stand_in in self.stand_ins)]

    @property
    def contrasts(self) -> list[tuple[Experiment, Contrast]]:
        """Every comparison that the study made, the variant's last."""
        experiments = [*self.experiments, *(self.variant.experiments if self.variant else [])]
        return [(each, found) for each in experiments for found in each.contrasts]
