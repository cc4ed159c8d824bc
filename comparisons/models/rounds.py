"""What is kept of a round of voting once it has been reopened or has ended."""

from django.db import models

from comparisons.models.comparison import Comparison


class Round(models.Model):
    """A round's kept outcomes, in the shape of `Outcome`. It has no row until there is one to keep."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    first_closing = models.JSONField(null=True, help_text="The outcome when voting was first reopened.")
    reopened_at = models.BigIntegerField(null=True, help_text="In milliseconds since 1970.")
    last_click = models.BigIntegerField(default=0, help_text="The highest id of any click at that moment.")
    late_votes = models.BooleanField(default=False, help_text="Whether votes came after the first closing.")
    ending = models.JSONField(null=True, help_text="The outcome when the next system was added.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["comparison", "number"], name="one_round_a_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"
