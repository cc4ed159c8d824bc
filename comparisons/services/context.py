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
    """How a context stands. `shares` is empty until the corpus has been searched, and `progress` runs to 1.

    While there is a `replacement`, the progress and the problem are about that, and the shares about the corpus.
    """

    corpus: Corpus | None = None
    link_template: str = ""
    working: bool = False
    progress: float = 0
    problem: str = ""
    shares: list[Share] = field(default_factory=list)
    replacement: Corpus | None = None

    @property
    def chosen(self) -> Corpus | None:
        """The corpus that was last asked for."""
        return self.replacement or self.corpus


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
    problem = "" if working else job.error or context.corpora[-1].upload.problem
    return Summary(
        context.corpus, context.link_template, working, job.progress, problem, shares, context.replacement
    )


def reusable(user: User, comparison: Comparison | None = None) -> QuerySet[Corpus]:
    """Give the user's corpora, with the comparison's own, which someone else may have uploaded."""
    own = Context.objects.filter(comparison=comparison).first() if comparison else None
    in_use = Q(pk__in=[each.pk for each in own.corpora] if own else [])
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

    A corpus that is replaced stays in use until the new one has been read, and `encoding` is then the new one's.
    If `start`, a search that is quick is done now, and any other is left to a worker.
    """
    with uploads.receiving(*([files] if files else [])) as received, transaction.atomic():
        comparison.locked()
        context, _ = Context.objects.get_or_create(comparison=comparison)
        before = context.corpora
        if link_template is not None:
            context.link_template = checked_template(link_template)
        if received:
            check_corpus(received[0].paths)
            corpus = Corpus.objects.create(owner=user, upload=received[0])
        if corpus is not ...:
            _choose(context, corpus)
        context.save()
        if context.corpora and encoding is not None:
            _set_encoding(context.corpora[-1], encoding)
        # A search that failed is tried again.
        if context.corpora != before or not (_is_searched(context) or summary(comparison).working):
            queue(comparison, keep_lines=context.corpus is not None)
        delete_unused(before)
    if start and uploads.is_quick(*uploads_of(comparison), *(each.upload for each in comparison.outputs)):
        jobs.finish(comparison)
    if start:
        jobs.wake()


def _choose(context: Context, corpus: Corpus | None) -> None:
    if corpus and context.corpus and corpus != context.corpus:
        context.replacement = corpus
    else:
        context.corpus, context.replacement = corpus, None


def _is_searched(context: Context) -> bool:
    return bool(context.search) and not context.replacement


def _set_encoding(corpus: Corpus, encoding: str) -> None:
    if encoding != corpus.upload.options.encoding:
        uploads.correct(corpus.upload, ReadOptions(encoding and check_encoding(encoding)))
        for comparison in Comparison.objects.filter(context__corpus=corpus):
            queue(comparison)
        for comparison in Comparison.objects.filter(context__replacement=corpus):
            queue(comparison, keep_lines=True)


def queue(comparison: Comparison, *, keep_lines: bool = False) -> None:
    """Queue a new search for when the comparison's pages are ready, and drop the lines unless they still hold.

    After a change to the pages, the old lines would mark the items of a system that has just been added.
    """
    comparison.jobs.filter(task=TASK).delete()
    if context := Context.objects.filter(comparison=comparison).first():
        if not keep_lines:
            for earlier in context.folder.glob("*"):
                remove_folder(earlier)
            context.search, context.counts = "", []
            context.save(update_fields=["search", "counts"])
        if context.corpus_id and not _is_searched(context):
            jobs.enqueue(comparison, TASK, stage=jobs.Stage.PREPARE)


def uploads_of(comparison: Comparison) -> list[Upload]:
    """Give the uploads that a search may read."""
    context = Context.objects.filter(comparison=comparison).first()
    return [corpus.upload for corpus in context.corpora] if context else []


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
        delete_unused(context.corpora)


def delete_unused(corpora: Sequence[Corpus]) -> None:
    """Delete those of the corpora that no comparison uses or is about to."""
    for corpus in corpora:
        if not (corpus.contexts.exists() or corpus.replacing.exists()):
            corpus.delete()
            uploads.delete(corpus.upload)
