"""Where a comparison's evaluators can see an item in use: a corpus, a link, or both."""

from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

from comparisons.models.comparison import Comparison
from evalsite.workspace.models import Upload


class Corpus(models.Model):
    """Plain texts. They are uploaded once, and any number of comparisons refer to them."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="corpora")
    upload = models.OneToOneField(Upload, models.PROTECT, related_name="corpus")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.upload)


class Context(models.Model):
    comparison = models.OneToOneField(Comparison, models.CASCADE, related_name="context")
    corpus = models.ForeignKey(Corpus, models.PROTECT, null=True, related_name="contexts")
    replacement = models.ForeignKey(
        Corpus,
        models.PROTECT,
        null=True,
        related_name="replacing",
        help_text="Takes over once it has been read.",
    )
    link_template = models.CharField(max_length=1000, blank=True)
    search = models.CharField(
        max_length=32,
        blank=True,
        help_text="Names the file of lines, once the present pages have been searched.",
    )
    counts = models.JSONField(
        default=list, help_text="For each system: its items with lines, and all its items."
    )

    def __str__(self) -> str:
        return f"Context of {self.comparison}"

    @property
    def corpora(self) -> list[Corpus]:
        """Its corpus and that one's replacement, as far as it has them."""
        return [each for each in (self.corpus, self.replacement) if each]

    @property
    def folder(self) -> Path:
        return settings.FILES_DIR / "context" / self.comparison.folder_id.hex

    @property
    def lines_file(self) -> Path:
        return self.folder / self.search / "lines.sqlite3"
