"""A comparison, its systems with their outputs, and its pages."""

from functools import cached_property
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.db import models

from comparisons.method.output import Kind
from comparisons.method.pages.content import PageContent
from comparisons.method.pages.pairing import Relation
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.relations import readable_name
from comparisons.method.pages.rules import LETTERS, Rules
from comparisons.method.pages.workload import Workload
from comparisons.method.statistics.result import ChanceRule
from comparisons.models.running import RunningSettings
from evalsite.workspace.models import Upload, Work, new_token

KINDS = {kind.value: kind.label for kind in Kind}


class Output(models.Model):
    """One system's output. It is uploaded once, and any number of comparisons refer to it."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="outputs")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=KINDS)
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="outputs")
    part = models.TextField(blank=True, help_text="Its name in the upload's system column, if there is one.")
    contents = models.JSONField(default=dict, help_text="Counts, corpora and first rows, once it is read.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class Comparison(Work, RunningSettings):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    kind = models.CharField(max_length=10, choices=KINDS)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    stored_rules = models.JSONField(default=dict)
    stored_preview = models.JSONField(null=True)
    pages_token = models.CharField(
        max_length=32, blank=True, help_text="Names the file of pages that are ready to be opened."
    )
    staged_token = models.CharField(
        max_length=32,
        blank=True,
        help_text="The `pages_token` of the pages that were last staged for opening.",
    )
    rules_problem = models.TextField(blank=True, help_text="Why a draft's present rules give no pages.")
    strata_name = models.CharField(max_length=300, blank=True, help_text="Of the table of strata, if any.")
    replaced = models.ManyToManyField(
        Output,
        related_name="replaced_in",
        help_text="Outputs that are kept until those in their place give pages.",
    )
    click_cap = models.PositiveSmallIntegerField(default=Rules.click_cap, help_text="As in the frozen rules.")
    secret = models.CharField(max_length=32, default=new_token, help_text="Seeds sides and page orders.")
    opened_at = models.DateTimeField(null=True)
    round = models.PositiveSmallIntegerField(default=1, help_text="Adding a system starts the next.")

    def locked(self) -> Comparison:
        """Fetch the comparison afresh, and make others who would change it wait for this transaction."""
        return Comparison.objects.select_for_update(no_key=True).get(pk=self.pk)

    @property
    def rules(self) -> Rules:
        return msgspec.convert(self.stored_rules, Rules)

    @property
    def preview(self) -> Preview | None:
        """The description of the pages. A comparison that has been opened always has one."""
        return msgspec.convert(self.stored_preview, Preview | None)

    @property
    def pairing(self) -> list[Relation]:
        """The relations, in the order that pages number them."""
        return preview.account.pairing if (preview := self.preview) else []

    @property
    def relation_names(self) -> list[str]:
        """The relations' names in that order, with "…" for a grammar's slots."""
        return [readable_name(relation.name) for relation in self.pairing]

    @property
    def chance_rule(self) -> ChanceRule:
        """The closing rule once voting is closed, unless votes came after this round's first closing."""
        late = self.rounds.filter(number=self.round, late_votes=True)
        return "closing" if self.state == self.State.CLOSED and not late.exists() else "watching"

    @property
    def strata_file(self) -> Path:
        return self.folder / "strata.json"

    def workload(self) -> Workload | None:
        """Guess the pages and minutes of an evaluator who starts now, with the quota and the checks."""
        if not (preview := self.preview):
            return None
        proposed = preview.account.proposed_quota if self.is_draft else None
        return preview.workload(self.pages_each or proposed, self.rules.checks)

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def real_pages(self) -> models.QuerySet[Page]:
        """The pages that count, without the attention checks."""
        return self.pages.filter(is_check=False)

    @property
    def checks(self) -> models.QuerySet[Page]:
        """The attention checks. SQLite would use no index for a plain `is_check=True`."""
        return self.pages.filter(is_check__in=[True])

    @property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(system.output for system in self.systems.all())

    @property
    def system_names(self) -> tuple[str, ...]:
        """The systems' names in upload order. Any that are alike get their letters, so that a result can be read."""
        systems = self.systems.all()
        names = [system.name for system in systems]
        return tuple(
            f"{each.name} ({each.letter})" if names.count(each.name) > 1 else each.name for each in systems
        )


class System(models.Model):
    """One of the things that a comparison compares: an output, under the name that it has there."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="systems")
    position = models.PositiveSmallIntegerField(help_text="From 0, in upload order.")
    output = models.ForeignKey(Output, models.PROTECT, related_name="systems")
    name = models.CharField(max_length=100)
    round = models.PositiveSmallIntegerField(default=1, help_text="In which it joined.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["comparison", "position"], name="one_system_a_position")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def letter(self) -> str:
        return LETTERS[self.position]


class Addition(models.Model):
    """A system that is being prepared for an opened comparison. It becomes a `System` when its round opens."""

    comparison = models.OneToOneField(Comparison, models.CASCADE, related_name="addition")
    output = models.ForeignKey(Output, models.PROTECT, related_name="additions")
    name = models.CharField(max_length=100)
    against = models.PositiveSmallIntegerField(null=True, help_text="One system's position, or none for all.")
    pairing = models.JSONField(default=list, help_text="The researcher's rows, as in the rules.")
    stored_preview = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def preview(self) -> Preview | None:
        """The comparison's preview as it would be with the new round."""
        return msgspec.convert(self.stored_preview, Preview | None)

    @property
    def system_names(self) -> tuple[str, ...]:
        """The names of the earlier systems, and then its own."""
        return *self.comparison.system_names, self.name

    def workload(self) -> Workload | None:
        """Guess the pages and minutes that the new round adds for an evaluator."""
        comparison, preview = self.comparison, self.preview
        if not preview:
            return None
        return preview.workload(comparison.pages_each, comparison.rules.checks, comparison.round + 1)


class OpenedPages(models.Manager["Page"]):
    """Hides the pages that are staged for a round that has not opened."""

    def get_queryset(self) -> models.QuerySet[Page]:
        opened = super().get_queryset().exclude(comparison__state=Comparison.State.DRAFT)
        return opened.filter(round__lte=models.F("comparison__round"))


class Page(models.Model):
    """One subject for one pair of systems, frozen when its round opens.

    On an attention check, A stands for the sound side and B for the planted one.
    """

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField(
        help_text="From 1, by round and subject. A round's checks come last."
    )
    title = models.TextField(help_text="The headword, or the span of ranks. For researchers only.")
    is_check = models.BooleanField(default=False)
    round = models.PositiveSmallIntegerField(default=1)
    subject = models.PositiveIntegerField(
        default=0, help_text="Numbers its headword or band of terms from 0, alike for every pair and round."
    )
    stratum = models.CharField(max_length=200, blank=True)
    system_a = models.PositiveSmallIntegerField(
        default=0, help_text="The position of the system that is A here."
    )
    system_b = models.PositiveSmallIntegerField(default=1, help_text="Always a later one than A.")
    targets = models.BinaryField(help_text="Packed rows: see method/pages/content.py.")
    stored_content = models.TextField()

    objects = OpenedPages()
    with_staged = models.Manager()  # noqa: DJ012 - The first manager is the default.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comparison", "number"], name="one_page_a_number")]
        # Covers the queries that list pages, which would otherwise read through their content.
        indexes = [models.Index(fields=["comparison", "is_check", "round"], name="pages_by_round")]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def content(self) -> PageContent:
        return msgspec.json.decode(self.stored_content, type=PageContent)
