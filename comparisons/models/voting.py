"""Evaluators, the pages dealt to them, and their clicks."""

import time

from django.db import models
from django.urls import reverse

from comparisons.models.comparison import Comparison, Page
from evalsite.workspace.models import new_token


def now_ms() -> int:
    """Give the time in milliseconds since 1970, which is how clicks and assignments store it."""
    return time.time_ns() // 10**6


class Evaluator(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="evaluators")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    label = models.CharField(max_length=100, blank=True)
    participant_id = models.CharField(max_length=100, blank=True)
    platform = models.CharField(
        max_length=10, blank=True, help_text="Which issued the id, if one we know did."
    )
    through_open_link = models.BooleanField(default=False)
    open_token = models.CharField(max_length=32, blank=True, help_text="Of the link that they came through.")
    answers = models.JSONField(default=dict, help_text="Background question to answer.")
    consent = models.TextField(blank=True, help_text="The text that they agreed to.")
    practice = models.BooleanField(default=False, help_text="Whether they began with the practice page.")
    started_at = models.DateTimeField(null=True)
    revoked = models.BooleanField(default=False)
    exclusion = models.CharField(max_length=200, blank=True, help_text="Why their votes do not count, if so.")
    page_count = models.PositiveIntegerField(default=0, help_text="The real pages that they are to get.")
    check_count = models.PositiveIntegerField(default=0)
    first_total = models.PositiveIntegerField(
        default=0, help_text="`total` at Start, before any later round."
    )
    turn = models.PositiveIntegerField(null=True, help_text="See method/pages/dealing.py.")
    holds_until = models.BigIntegerField(
        null=True,
        help_text="When their untouched pages go back into the pool, unless they are still at work.",
    )
    stored_bytes = models.PositiveIntegerField(default=0, help_text="Roughly, of their clicks and comments.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["comparison", "number"], name="one_evaluator_a_number"),
            models.UniqueConstraint(
                fields=["participant_id", "platform", "comparison"],
                condition=models.Q(platform__gt=""),
                name="one_evaluator_a_platform_id",
            ),
        ]
        indexes = [models.Index(fields=["comparison", "holds_until"], name="evaluators_by_hold")]

    def __str__(self) -> str:
        return f"E{self.number}"

    @property
    def path(self) -> str:
        return reverse("comparisons:evaluate", args=[self.token])

    @property
    def total(self) -> int:
        """The number of their pages, attention checks included."""
        return self.page_count + self.check_count


class Pool(models.Model):
    """What a comparison has to deal."""

    comparison = models.OneToOneField(Comparison, models.CASCADE, primary_key=True, related_name="pool")
    round = models.PositiveSmallIntegerField(default=0, help_text="The last whose pages are in it.")
    subjects = models.PositiveIntegerField(default=0, help_text="Summed over the rounds.")
    checks = models.JSONField(default=list, help_text="The page numbers of a newcomer's attention checks.")
    turns = models.PositiveIntegerField(default=0, help_text="Given out so far.")

    def __str__(self) -> str:
        return f"The pool of comparison {self.comparison_id}"


class Subject(models.Model):
    """One headword or band of terms in one round, with how often each of its pages has been dealt."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="subjects", db_index=False)
    round = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField(help_text="As in `Page.subject`.")
    pages = models.TextField(help_text="A list of `PageCoverage`, as JSON.")
    pairs = models.PositiveSmallIntegerField(help_text="How many its round has.")
    coverage = models.FloatField(default=0, help_text="The times that it was dealt, over `pairs`.")
    lot = models.FloatField(help_text="Drawn at random, to order those that are equally covered.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["comparison", "round", "number"], name="one_subject_a_number")
        ]
        # With the round, dealing passes over staged subjects without reading them.
        indexes = [
            models.Index(fields=["comparison", "coverage", "lot", "round"], name="least_covered_first")
        ]

    def __str__(self) -> str:
        return f"Subject {self.number} of round {self.round}"


class Assignment(models.Model):
    """One page dealt to one evaluator. The scores and counts follow from its clicks and are saved with them."""

    IS_CELL = models.Q(finished_at__isnull=False) | models.Q(click_count__gt=0)

    evaluator = models.ForeignKey(Evaluator, models.CASCADE, related_name="assignments", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="assignments")
    position = models.PositiveIntegerField(help_text="From 0, in the order shown.")
    a_left = models.BooleanField()
    fingerprint = models.CharField(max_length=10, blank=True, help_text="Empty if version 0.1 dealt it.")
    covers = models.BooleanField(default=False, help_text="Whether its subject's coverage includes it.")
    saved_at = models.BigIntegerField(null=True)
    finished_at = models.BigIntegerField(null=True)
    active_ms = models.PositiveIntegerField(default=0)
    score_a = models.IntegerField(default=0)
    score_b = models.IntegerField(default=0)
    click_count = models.PositiveIntegerField(default=0, help_text="Those that stand.")
    counts = models.BinaryField(default=b"", help_text="Packed rows: see method/pages/content.py.")
    comment = models.TextField(blank=True)
    comment_at = models.BigIntegerField(
        default=0, help_text="By the browser's clock. The latest comment wins."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluator", "position"], name="one_page_a_position")]

    def __str__(self) -> str:
        return f"Page {self.position + 1} of evaluator {self.evaluator_id}"


class Click(models.Model):
    """A press of +, - or Undo. Rows are only ever appended; method/statistics/tally.py says which of them count."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="clicks", db_index=False)
    uid = models.CharField(max_length=32, help_text="Made in the browser.")
    undo = models.BooleanField(default=False)
    follows = models.CharField(max_length=32, null=True, help_text="The `uid` before it on its screen.")  # noqa: DJ001
    target = models.PositiveIntegerField(help_text="Its place in the page's targets.")
    value = models.SmallIntegerField()
    clicked_at = models.BigIntegerField(help_text="By the browser's clock.")
    saved_at = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "uid", "undo"], name="one_click_an_id")]

    def __str__(self) -> str:
        return f"{self.value:+} on target {self.target}"
