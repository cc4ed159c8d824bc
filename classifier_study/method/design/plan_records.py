"""What a study's files hold and what will run, as plain records that are stored as JSON."""

from dataclasses import dataclass

from classifier_study.method.settings import Settings
from evalsite.core.errors import InputError


@dataclass(frozen=True)
class Count:
    name: str
    judgments: int


@dataclass(frozen=True)
class AssessorCount(Count):
    topics: int


@dataclass(frozen=True)
class LabelCount(Count):
    meaning: str | None
    """Relevant, irrelevant or unjudged by default; None if the user must say."""


@dataclass(frozen=True)
class Contents:
    """What the files hold, before any choice is made."""

    documents: int
    judgments: int
    topics: list[Count]
    assessors: list[AssessorCount]
    labels: list[LabelCount]
    unjudged: str | None
    """What unjudged means by default; None if the user must say."""
    notes: list[str]


@dataclass(frozen=True)
class TopicPlan:
    name: str
    documents: int
    relevant: int
    """To the authority."""
    stand_ins: list[str]
    remark: str

    @property
    def kept(self) -> bool:
        return bool(self.stand_ins)


@dataclass(frozen=True)
class Remark:
    topic: str
    reason: str


@dataclass(frozen=True)
class Plan:
    settings: Settings
    """With `unjudged` decided."""
    labels: dict[str, str]
    """Each label's meaning: relevant, irrelevant or unjudged."""
    topics: list[TopicPlan]
    notes: list[str]
    unused: list[str]
    """Stand-ins who were not left out, yet take part in no kept topic."""
    advice: str
    """The case for the pairwise design, if there is one."""

    @property
    def kept(self) -> list[TopicPlan]:
        return [topic for topic in self.topics if topic.kept]

    @property
    def excluded(self) -> list[Remark]:
        return [Remark(topic.name, topic.remark) for topic in self.topics if not topic.kept]

    def require_topics(self) -> None:
        """Raise `InputError` with the first few reasons if no topic qualifies."""
        if not self.kept:
            reasons = [f"Topic {topic.name}: {topic.remark}" for topic in self.topics[:3]]
            raise InputError(" ".join(["No topic qualifies.", *reasons, *self.notes, self.advice]).strip())
