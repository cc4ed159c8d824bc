"""How far a study has got, from its jobs."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from django.db.models import Count, Max, Min
from django.utils import timezone

from classifier_study.models import Study
from evalsite.core.wording import counted
from evalsite.workspace.models import Job

TOPIC_TASK = "classifier_study.topic"
PAUSE = timedelta(seconds=5)
"""Longer than a worker takes between one job and the next."""


@dataclass(frozen=True)
class Status:
    state: Literal["reading", "draft", "running", "finished", "cancelled", "failed"]
    topics: int = 0
    topics_done: int = 0
    """Finished or failed."""
    share: float = 0
    seconds_left: int | None = None
    problem: str = ""
    waiting: bool = False
    """Whether there is work that no worker has taken up."""

    @property
    def working(self) -> bool:
        return self.state in ("reading", "running")

    @property
    def editable(self) -> bool:
        return self.state in ("draft", "cancelled", "failed")

    @property
    def in_words(self) -> str:
        if self.state == "reading" and self.waiting:
            return "The files are waiting for a worker"
        if self.state != "running":
            return counted(self.topics, "topic") if self.topics else ""
        done = f"{self.topics_done:,} of {counted(self.topics, 'topic')} done"
        if self.waiting:
            return f"{done}, waiting for a worker to take it up"
        if not self.seconds_left:
            return done
        minutes = round(self.seconds_left / 60)
        left = counted(minutes, "minute") if minutes > 1 else counted(self.seconds_left, "second")
        return f"{done}, about {left} left"


class _Jobs(NamedTuple):
    """A study's jobs of one task in one state."""

    task: str
    state: str
    number: int
    progress: float
    started_at: datetime | None
    finished_at: datetime | None
    error: str


def status(study: Study) -> Status:
    return statuses([study])[study.pk]


def statuses(studies: Sequence[Study]) -> dict[int, Status]:
    """Find each study's status in one query, however many studies and topics there are."""
    groups = defaultdict(list)
    rows = Job.objects.filter(work__in=[study.pk for study in studies]).values_list("work", "task", "state")
    for work, *group in rows.annotate(
        Count("pk"), Max("progress"), Min("started_at"), Max("finished_at"), Max("error")
    ):
        groups[work].append(_Jobs(*group))
    return {study.pk: _status(study, groups[study.pk]) for study in studies}


def _status(study: Study, groups: list[_Jobs]) -> Status:
    unfinished = [group for group in groups if group.state in Job.UNFINISHED]
    problem = next((group.error for group in groups if group.error and group.task != TOPIC_TASK), "")
    total = study.topic_count
    if study.state == Study.State.FINISHED:
        return Status("finished", total, total, 1)
    if study.state != Study.State.RUNNING:
        if unfinished:
            return Status("reading", share=unfinished[0].progress, waiting=_waiting(groups))
        return Status("draft" if study.state == Study.State.DRAFT else "cancelled", total, problem=problem)
    if problem and not unfinished:
        return Status("failed", total, problem=problem)
    topics = [group for group in groups if group.task == TOPIC_TASK]
    done = sum(group.number for group in topics if group not in unfinished)
    seconds_left, waiting = None, bool(unfinished) and _waiting(groups)
    if done and not waiting:
        elapsed = timezone.now() - min(group.started_at for group in topics if group.started_at)
        seconds_left = math.ceil(elapsed.total_seconds() * (total - done) / done)
    return Status("running", total, done, done / total, seconds_left, waiting=waiting)


def _waiting(groups: list[_Jobs]) -> bool:
    lately = timezone.now() - PAUSE
    return not any(
        group.state == Job.State.RUNNING or (group.finished_at and group.finished_at > lately)
        for group in groups
    )
