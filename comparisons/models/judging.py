"""Models' votes. They have tables of their own, so that no count of people can take them in."""

from django.db import models

from comparisons.models.comparison import Comparison, Page


class Judge(models.Model):
    """A language model, or any other program, that votes on the sheet."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="judges")
    name = models.CharField(max_length=100)
    model = models.CharField(
        max_length=200, blank=True, help_text="As the endpoint names it, if it is known."
    )
    prompt = models.TextField(
        blank=True, help_text="What it was told before each page, if evalsite asked it."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["comparison", "name"], name="one_judge_a_name")]

    def __str__(self) -> str:
        return self.name


class JudgedPage(models.Model):
    """One judge's votes on one page. A page with no row is missing, not a tie."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="pages", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="judged")
    a_left = models.BooleanField()
    counts = models.BinaryField(help_text="Packed rows: see method/pages/content.py.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["judge", "page"], name="one_judgment_a_page")]

    def __str__(self) -> str:
        return f"Page {self.page_id} by judge {self.judge_id}"
