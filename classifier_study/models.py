from functools import cached_property
from pathlib import Path

import msgspec
from django.db import models

from classifier_study.method.design.plan_records import Contents, Plan
from classifier_study.method.results import Report, TopicResult
from classifier_study.method.settings import Settings
from evalsite.workspace.models import Upload, Work

DEFAULT_NAME = "Assessor study"


class Dataset(models.Model):
    """Documents and judgments, uploaded once for any number of studies."""

    documents = models.OneToOneField(Upload, models.PROTECT, related_name="+")
    judgments = models.OneToOneField(Upload, models.PROTECT, related_name="+")
    reading = models.CharField(
        max_length=32, blank=True, help_text="Names the files of the last good reading."
    )
    stored_contents = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"{self.documents} with {self.judgments}"

    @property
    def uploads(self) -> dict[str, Upload]:
        return {"documents": self.documents, "judgments": self.judgments}

    @property
    def has_texts_in_judgments(self) -> bool:
        """Whether every file of documents is also one of the judgments."""
        documents, judgments = ({file["sha256"] for file in each.files} for each in self.uploads.values())
        return documents <= judgments

    @property
    def lacks_documents(self) -> bool:
        """Whether only judgments were given, and no texts were found in them."""
        doubt = self.documents.report.doubt
        return (
            self.has_texts_in_judgments
            and self.judgments.state != Upload.State.REFUSED
            and (self.documents.state == Upload.State.REFUSED or (doubt is not None and doubt.key == "text"))
        )

    @property
    def folder(self) -> Path:
        """Where the last good reading of the uploads is kept."""
        return self.documents.folder / f"reading-{self.reading}"

    @property
    def contents(self) -> Contents | None:
        return msgspec.convert(self.stored_contents, Contents) if self.reading else None


class Study(Work):
    """One set-up of a dataset, and its result."""

    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="studies")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    stored_plan = models.JSONField(null=True)
    stored_earlier_plan = models.JSONField(null=True, help_text="The plan before the files last changed.")
    stored_choices = models.JSONField(
        null=True, help_text="The set-up form's values, while they give no plan."
    )
    stored_report = models.JSONField(null=True)
    topic_count = models.PositiveIntegerField(default=0, help_text="How many topics the plan keeps.")
    vectors = models.ForeignKey(
        Upload,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The documents' vectors, for a variant.",
    )
    stored_prices = models.JSONField(null=True, help_text="The prices last given for the cost.")
    private_name = models.CharField(
        max_length=200,
        blank=True,
        help_text="A name that was made from a file's, which may be an assessor's.",
    )
    answer = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "studies"

    @property
    def public_name(self) -> str:
        """The name to show on the public link."""
        return DEFAULT_NAME if self.private_name and self.name.startswith(self.private_name) else self.name

    @property
    def plan(self) -> Plan | None:
        return msgspec.convert(self.stored_plan, Plan) if self.stored_plan else None

    @plan.setter
    def plan(self, plan: Plan | None) -> None:
        self.stored_plan, self.topic_count = msgspec.to_builtins(plan), len(plan.kept) if plan else 0

    @property
    def last_plan(self) -> Plan | None:
        """The plan or, while the files do not fit it, the one before. It holds the user's choices."""
        stored = self.stored_plan or self.stored_earlier_plan
        return msgspec.convert(stored, Plan) if stored else None

    @property
    def uploads(self) -> dict[str, Upload]:
        return self.dataset.uploads | ({"vectors": self.vectors} if self.vectors else {})

    @property
    def settings(self) -> Settings | None:
        return msgspec.convert(self.stored_plan["settings"], Settings) if self.stored_plan else None

    @property
    def doubts_file(self) -> Path:
        """Where the list to recheck is kept."""
        return self.folder / "recheck.npz"

    @cached_property
    def report(self) -> Report:
        """The report of a finished study."""
        return msgspec.convert(self.stored_report, Report)


class TopicRun(models.Model):
    """The result of one of a study's topics."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField(help_text="From 1, among the topics that the plan keeps.")
    stored_result = models.JSONField()
    rankings = models.BinaryField(help_text="The margins, as a .npz file.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_run_a_topic")]

    def __str__(self) -> str:
        return self.result.topic

    @cached_property
    def result(self) -> TopicResult:
        return msgspec.convert(self.stored_result, TopicResult)


class Figure(models.Model):
    """One of a report's figures. The worker draws it, so that showing a report needs no matplotlib."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="figures")
    key = models.CharField(max_length=40)
    svg = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_figure_a_key")]

    def __str__(self) -> str:
        return self.key
