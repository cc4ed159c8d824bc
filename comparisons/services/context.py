"""Choosing a comparison's corpus and link, and looking up an item's concordance lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import EllipsisType

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from comparisons.method.context.links import checked_template
from comparisons.method.context.words import LINES_EACH, Line, fold
from comparisons.method.pages.content import PageContent
from comparisons.models import Comparison, Context, Corpus
from comparisons.readers.context import check_corpus
from comparisons.services import context_file
from evalsite.core import wording
from evalsite.core.reading.decoding import check_encoding
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, Upload
from evalsite.workspace.store import remove_folder

TASK = "comparisons.context"


@dataclass(frozen=True)
class Share:
    """How many of a system's items to vote on have lines."""

    system: str
    with_lines: int
    items: int

    @property
    def percentage(self) -> str:
        return wording.share(self.with_lines / max(1, self.items))


@dataclass(frozen=True)
class Summary:
    """`shares` is empty until the corpus has been searched. `progress` runs from 0 to 1."""

    corpus: Corpus | None = None
    link_template: str = ""
    working: bool = False
    progress: float = 0
    problem: str = ""
    shares: list[Share] = field(default_factory=list)


def link_template(comparison: Comparison) -> str:
    return comparison.context.link_template if hasattr(comparison, "context") else ""


def items_with_lines(comparison: Comparison, contents: Sequence[PageContent]) -> set[str]:
    """Give the items of these pages that have lines."""
    if not (file := _lines_file(comparison)):
        return set()
    folded = {item.text: fold(item.text) for content in contents for item in content.items()}
    found = context_file.with_lines(file, folded.values())
    return {item for item in folded if folded[item] in found}


def lines(comparison: Comparison, headword: str, item: str) -> list[Line]:
    """Give an item's lines, those that hold the headword first."""
    file, keys = _lines_file(comparison), [(fold(headword), fold(item)), ("", fold(item))]
    return list(dict.fromkeys(context_file.lines(file, keys)))[:LINES_EACH] if file else []


def _lines_file(comparison: Comparison) -> Path | None:
    context = getattr(comparison, "context", None)
    return context.lines_file if context and context.search else None


def summary(comparison: Comparison) -> Summary:
    context = Context.objects.select_related("corpus__upload").filter(comparison=comparison).first()
    if context is None or context.corpus is None:
        return Summary(link_template=context.link_template if context else "")
    job = comparison.jobs.filter(task=TASK).first() or Job(state=Job.State.DONE)
    shares = [
        Share(name, *counts) for name, counts in zip(comparison.system_names, context.counts, strict=False)
    ]
    working = job.state in Job.UNFINISHED
    problem = "" if working else job.error or context.corpus.upload.problem
    return Summary(context.corpus, context.link_template, working, job.progress, problem, shares)


def reusable(user: User, comparison: Comparison | None = None) -> QuerySet[Corpus]:
    """Give the user's corpora, with the comparison's own, which someone else may have uploaded."""
    in_use = Q(pk__in=Context.objects.filter(comparison=comparison).values("corpus")) if comparison else Q()
    return Corpus.objects.filter(Q(owner=user) | in_use).select_related("upload")


def change(
    comparison: Comparison,
    user: User | None,
    *,
    files: Sequence[uploads.Source] = (),
    corpus: Corpus | EllipsisType | None = ...,
    encoding: str | None = None,
    link_template: str | None = None,
    start: bool = True,
) -> None:
    """Change what is given, or nothing if any of it is refused. `files` are kept as a new corpus of the user's.

    If `start`, a search that is quick is done now, and any other is left to a worker.
    """
    with uploads.receiving(*([files] if files else [])) as received, transaction.atomic():
        comparison.locked()
        context, _ = Context.objects.get_or_create(comparison=comparison)
        before = context.corpus
        if link_template is not None:
            context.link_template = checked_template(link_template)
        if received:
            check_corpus(received[0].paths)
            corpus = Corpus.objects.create(owner=user, upload=received[0])
        context.corpus = before if corpus is ... else corpus
        context.save()
        if context.corpus and encoding is not None:
            _set_encoding(context.corpus, encoding)
        # A search that failed is tried again.
        if context.corpus != before or not (context.search or summary(comparison).working):
            queue(comparison)
        if before:
            _delete_if_unused(before)
    if start and uploads.is_quick(*uploads_of(comparison), *(each.upload for each in comparison.outputs)):
        jobs.finish(comparison)
    if start:
        jobs.wake()


def _set_encoding(corpus: Corpus, encoding: str) -> None:
    if encoding != corpus.upload.options.encoding:
        uploads.correct(corpus.upload, ReadOptions(encoding and check_encoding(encoding)))
        for comparison in Comparison.objects.filter(context__corpus=corpus):
            queue(comparison)


def queue(comparison: Comparison) -> None:
    """Drop the lines, and queue a new search for when the comparison's pages are ready.

    Keeping the old lines meanwhile would mark the items of a system that has just been added.
    """
    comparison.jobs.filter(task=TASK).delete()
    if context := Context.objects.filter(comparison=comparison).first():
        for earlier in context.folder.glob("*"):
            remove_folder(earlier)
        context.search, context.counts = "", []
        context.save(update_fields=["search", "counts"])
        if context.corpus_id:
            jobs.enqueue(comparison, TASK, stage=jobs.Stage.PREPARE)


def uploads_of(comparison: Comparison) -> list[Upload]:
    """Give the upload that a search would read, if there is one."""
    return list(Upload.objects.filter(corpus__contexts__comparison=comparison))


def copy(comparison: Comparison, duplicate: Comparison) -> None:
    """Give a duplicate the same corpus and link."""
    if context := Context.objects.filter(comparison=comparison).first():
        Context.objects.create(
            comparison=duplicate, corpus=context.corpus, link_template=context.link_template
        )


def remove(comparison: Comparison) -> None:
    """Delete a comparison's lines, and its corpus if no other comparison uses it."""
    if context := Context.objects.filter(comparison=comparison).first():
        remove_folder(context.folder)
        context.delete()
        if context.corpus:
            _delete_if_unused(context.corpus)


def _delete_if_unused(corpus: Corpus) -> None:
    if not corpus.contexts.exists():
        corpus.delete()
        uploads.delete(corpus.upload)
