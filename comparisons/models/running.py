"""How an evaluation is run. All of it can change while voting is open."""

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.urls import reverse

from comparisons.texts import languages

MAX_EVALUATORS = 10_000


class RunningSettings(models.Model):
    SETTINGS = (
        *("name", "language", "item_language", "instructions", "consent", "questions", "practice"),
        *("pages_each", "open_cap", "completion_code", "completion_url"),
    )

    open_token = models.CharField(max_length=32, blank=True, db_index=True)
    numbers_used = models.PositiveIntegerField(default=0, help_text="By evaluators, erased ones included.")
    language = models.CharField(
        "language of the buttons and messages", max_length=10, choices=languages, default="en"
    )
    item_language = models.CharField(
        "language of the words compared",
        max_length=35,
        blank=True,
        validators=[
            RegexValidator(r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", "Use a tag such as cs or zh-Hant.")
        ],
        help_text="A tag such as cs, ar or ja. It picks the right fonts, and the voice of a screen reader.",
    )
    instructions = models.TextField(
        blank=True,
        max_length=10_000,
        help_text="Replaces the standard paragraph on what to look for. Web addresses become links.",
    )
    consent = models.TextField(
        "consent text",
        blank=True,
        max_length=20_000,
        help_text="Evaluators must agree to it before they start.",
    )
    questions = models.TextField(
        "background questions",
        blank=True,
        max_length=5_000,
        help_text="One a line. For fixed answers, add each after a bar: Expertise | linguist | student | other",
    )
    practice = models.BooleanField("begin with a practice page that counts for nothing", default=False)
    pages_each = models.PositiveIntegerField(
        "pages for each evaluator",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10**6)],
        help_text=(
            "At most this many, the least-covered first, and as many again when a system is added. "
            "Leave it empty for everyone to see every headword."
        ),
    )
    open_cap = models.PositiveIntegerField(
        "most evaluators through the open link",
        default=1000,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_EVALUATORS)],
        help_text="Those who are revoked or excluded give up their places.",
    )
    completion_code = models.CharField(
        max_length=100, blank=True, help_text="Shown at the end, once every page is finished and saved."
    )
    completion_url = models.CharField(
        "completion address",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Evaluators are sent there at the end, once every page is finished and saved.",
    )

    class Meta:
        abstract = True

    @property
    def question_list(self) -> dict[str, list[str]]:
        """Each background question and its fixed answers, if it has any."""
        lines = [[part.strip() for part in line.split("|")] for line in self.questions.splitlines()]
        return {text: list(dict.fromkeys(filter(None, answers))) for text, *answers in lines if text}

    @property
    def open_path(self) -> str:
        return self.open_token and reverse("comparisons:join", args=[self.open_token])
