import time
from functools import cached_property
from pathlib import Path

import msgspec
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.urls import reverse

from comparisons.method.output import Kind
from comparisons.method.pages.content import PageContent
from comparisons.method.pages.preview import Preview
from comparisons.method.pages.rules import Rules
from comparisons.texts import languages
from evalsite.workspace.models import Upload, Work, new_token

KINDS = {kind.value: kind.label for kind in Kind}
MAX_EVALUATORS = 10_000


def now_ms() -> int:
    """Clicks and pages keep their times as milliseconds since 1970, which a million rows export quickly."""
    return time.time_ns() // 10**6


class Output(models.Model):
    """One system's output. It is uploaded once, and any number of comparisons refer to it."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="outputs")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=KINDS)
    upload = models.OneToOneField(Upload, models.PROTECT, related_name="output")
    contents = models.JSONField(default=dict, help_text="Counts, corpora and first rows, once it is read.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def parsed_file(self) -> Path:
        return self.upload.folder / "output.json"


class Comparison(Work):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    SETTINGS = (
        *("name", "language", "item_language", "instructions", "consent", "questions", "practice"),
        *("pages_each", "open_cap", "completion_code", "completion_url"),
    )

    kind = models.CharField(max_length=10, choices=KINDS)
    output_a = models.ForeignKey(Output, models.PROTECT, related_name="as_a")
    output_b = models.ForeignKey(Output, models.PROTECT, related_name="as_b")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    stored_rules = models.JSONField(default=dict)
    stored_preview = models.JSONField(null=True)
    plan = models.CharField(
        max_length=32, blank=True, help_text="Names the draft's pages for its present rules."
    )
    click_cap = models.PositiveSmallIntegerField(default=Rules.click_cap, help_text="As in the frozen rules.")
    secret = models.CharField(max_length=32, default=new_token, help_text="Seeds sides and page orders.")
    open_token = models.CharField(max_length=32, blank=True, db_index=True)
    opened_at = models.DateTimeField(null=True)
    numbers_used = models.PositiveIntegerField(default=0, help_text="By evaluators, erased ones included.")

    # How the evaluation is run. These can change while it is open.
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
        blank=True, max_length=10_000, help_text="Replaces the standard paragraph on what to look for."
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
        help_text="At most this many, the least-covered first. Leave it empty for everyone to see everything.",
    )
    open_cap = models.PositiveIntegerField(
        "most evaluators through the open link",
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_EVALUATORS)],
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

    @property
    def rules(self) -> Rules:
        return msgspec.convert(self.stored_rules, Rules)

    @property
    def preview(self) -> Preview | None:
        """The account of the pages. A comparison that has been opened always has one."""
        return msgspec.convert(self.stored_preview, Preview | None)

    @property
    def outputs(self) -> tuple[Output, Output]:
        return self.output_a, self.output_b

    @property
    def system_names(self) -> tuple[str, str]:
        """Always different, so that a result can be read."""
        a, b = self.output_a.name, self.output_b.name
        return (f"{a} (A)", f"{b} (B)") if a == b else (a, b)

    @property
    def question_list(self) -> dict[str, list[str]]:
        """Each background question and its fixed answers, if it has any."""
        lines = [[part.strip() for part in line.split("|")] for line in self.questions.splitlines()]
        return {text: list(dict.fromkeys(filter(None, answers))) for text, *answers in lines if text}

    @property
    def open_path(self) -> str:
        return self.open_token and reverse("comparisons:join", args=[self.open_token])


class Page(models.Model):
    """Frozen when voting opens. On an attention check, A stands for the sound side and B for the planted one."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="pages")
    number = models.PositiveIntegerField(help_text="From 1, in order of headword or rank. Checks come last.")
    title = models.TextField(help_text="The headword, or the span of ranks. For researchers only.")
    is_check = models.BooleanField(default=False)
    targets = models.BinaryField(help_text="Packed rows: see method/tally.py.")
    stored_content = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comparison", "number"], name="one_page_a_number")]
        # Covers the queries that list pages, which would otherwise read through their content.
        indexes = [models.Index(fields=["comparison", "is_check"])]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def content(self) -> PageContent:
        return msgspec.json.decode(self.stored_content, type=PageContent)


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
    counts = models.BinaryField(default=b"", help_text="Packed rows: see method/tally.py.")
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
    target = models.PositiveIntegerField(help_text="Its place in method.page.targets.")
    value = models.SmallIntegerField()
    clicked_at = models.BigIntegerField(help_text="By the browser's clock.")
    saved_at = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "uid", "undo"], name="one_click_an_id")]

    def __str__(self) -> str:
        return f"{self.value:+} on target {self.target}"
