"""Evaluators, the pages dealt to them, and their clicks."""

import time

from django.db import models
from django.urls import reverse

from comparisons.models.comparison import Comparison, Page
from evalsite.workspace.models import new_token


def now_ms() -> int:
    """Clicks and pages keep their times as milliseconds since 1970, which a million rows export quickly."""
    return time.time_ns() // 10**6


class Evaluator(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="evaluators")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    label = models.CharField(max_length=100, blank=True)
    participant_id = models.CharField(max_length=100, blank=True)
    through_open_link = models.BooleanField(default=False)
    answers = models.JSONField(default=dict, help_text="Background question to answer.")
    consent = models.TextField(blank=True, help_text="The text that they agreed to.")
    practice = models.BooleanField(default=False, help_text="Whether they began with the practice page.")
    started_at = models.DateTimeField(null=True)
    revoked = models.BooleanField(default=False)
    exclusion = models.CharField(max_length=200, blank=True, help_text="Why their votes do not count, if so.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["comparison", "number"], name="one_evaluator_a_number"),
            models.UniqueConstraint(
                fields=["comparison", "participant_id"],
                condition=~models.Q(participant_id=""),
                name="one_evaluator_a_participant",
            ),
        ]

    def __str__(self) -> str:
        return f"E{self.number}"

    @property
    def path(self) -> str:
        return reverse("comparisons:evaluate", args=[self.token])


class Assignment(models.Model):
    """One page dealt to one evaluator. The scores and counts follow from its clicks and are saved with them."""

    IS_CELL = models.Q(finished_at__isnull=False) | models.Q(click_count__gt=0)

    evaluator = models.ForeignKey(Evaluator, models.CASCADE, related_name="assignments", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="assignments")
    position = models.PositiveIntegerField(help_text="From 0, in the order shown.")
    a_left = models.BooleanField()
    saved_at = models.BigIntegerField(null=True)
    finished_at = models.BigIntegerField(null=True)
    active_ms = models.PositiveIntegerField(default=0)
    score_a = models.IntegerField(default=0)
    score_b = models.IntegerField(default=0)
    click_count = models.PositiveIntegerField(default=0, help_text="Those that were not undone.")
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
    """Only ever appended. A row with `undo` takes back the click that has the same `uid`."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="clicks", db_index=False)
    uid = models.CharField(max_length=32, help_text="Made in the browser.")
    undo = models.BooleanField(default=False)
    target = models.PositiveIntegerField(help_text="Its place in the page's targets.")
    value = models.SmallIntegerField()
    clicked_at = models.BigIntegerField(help_text="By the browser's clock.")
    saved_at = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "uid", "undo"], name="one_click_an_id")]

    def __str__(self) -> str:
        return f"{self.value:+} on target {self.target}"
