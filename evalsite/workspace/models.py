"""What both apps store alike: their work and its owners, uploads, and background jobs."""

import secrets
import uuid
from pathlib import Path
from typing import Any, Self

import msgspec
from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models
from django.urls import reverse

from evalsite.core.reading.options import ReadOptions, ReadReport

Visitor = User | AnonymousUser


def new_token() -> str:
    """Make a token of 128 random bits, in characters that survive mail programs."""
    return secrets.token_hex(16)


class WorkQuerySet[W: Work](models.QuerySet[W]):
    def managed_by(self, user: Visitor) -> Self:
        """Keep what the user may change: their own work, or everyone's for an admin."""
        if not user.is_authenticated:
            return self.none()
        return self.all() if user.is_superuser else self.filter(owner=user)

    def visible_to(self, user: Visitor) -> Self:
        """Keep what the user may read and export: also what colleagues have shared."""
        if not user.is_authenticated or user.is_superuser:
            return self.managed_by(user)
        return self.filter(models.Q(owner=user) | models.Q(pk__in=user.shared_work.values("pk")))


class Work(models.Model):
    """A comparison or a study. Each app subclasses this and names its pages `detail` and `public`."""

    app = models.CharField(max_length=40, editable=False)
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="own_work")
    colleagues = models.ManyToManyField(User, blank=True, related_name="shared_work")
    public_token = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    folder_id = models.UUIDField(default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WorkQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.app = self.app or self._meta.app_label
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse(f"{self.app}:detail", args=[self.pk])

    @property
    def public_path(self) -> str:
        return self.public_token and reverse(f"{self.app}:public", args=[self.public_token])

    @property
    def folder(self) -> Path:
        """Where files derived for this work are kept."""
        return settings.FILES_DIR / "work" / self.folder_id.hex

    def is_managed_by(self, user: Visitor) -> bool:
        return user.is_authenticated and (user.is_superuser or user.pk == self.owner_id)


def stored_paths(folder: Path) -> list[Path]:
    """List an upload's files and folders. Each is alone in a numbered folder, so that names may repeat."""
    return [next(each.iterdir()) for each in sorted(folder.iterdir(), key=lambda each: int(each.name))]


class Upload(models.Model):
    """Files as the user gave them, and what a reader made of them."""

    class State(models.TextChoices):
        UNREAD = "unread"
        READ = "read"
        UNSURE = "unsure"
        REFUSED = "refused"

    folder_id = models.UUIDField(default=uuid.uuid4, editable=False)
    files = models.JSONField(default=list, help_text="The name, size and sha256 of each file.")
    state = models.CharField(max_length=10, choices=State, default=State.UNREAD)
    problem = models.TextField(blank=True)
    stored_options = models.JSONField(default=dict)
    stored_report = models.JSONField(default=dict)
    skipped_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        first = self.files[0]["name"]
        return f"{first} and {len(self.files) - 1:,} more" if len(self.files) > 1 else str(first)

    @property
    def folder(self) -> Path:
        return settings.FILES_DIR / "uploads" / self.folder_id.hex

    @property
    def paths(self) -> list[Path]:
        """The files and folders to hand to a reader."""
        return stored_paths(self.folder / "original")

    @property
    def size(self) -> int:
        return sum(file["size"] for file in self.files)

    @property
    def options(self) -> ReadOptions:
        return msgspec.convert(self.stored_options, ReadOptions)

    @property
    def report(self) -> ReadReport:
        """The reader's report with the first few skipped rows; `uploads.skipped_rows` has them all."""
        return msgspec.convert(self.stored_report, ReadReport)


class Job(models.Model):
    """One piece of background work. This row, not the broker's message, is the record of it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.RUNNING)

    work = models.ForeignKey(Work, models.CASCADE, related_name="jobs")
    task = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    stage = models.PositiveSmallIntegerField(default=0, help_text="Waits for the work's earlier stages.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "stage"]), models.Index(fields=["work", "state", "stage"])]

    def __str__(self) -> str:
        return f"{self.task} {self.pk}"

    def advance(self, share: float) -> None:
        """Note the share that is done, as a handler's `Progress`. It is stored whenever the lease is renewed."""
        self.progress = share


class Heartbeat(models.Model):
    """When a worker last showed that it is alive."""

    worker = models.CharField(max_length=200, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.worker
