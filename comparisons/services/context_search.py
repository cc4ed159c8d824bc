"""The job that searches a comparison's corpus for the items on its pages."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import zip_longest

from comparisons.method.context.search import find_lines
from comparisons.method.context.words import Key, fold
from comparisons.method.pages.content import PageContent
from comparisons.models import Comparison, Context
from comparisons.readers.context import Texts, read_corpus
from comparisons.services import context_file, preparing
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, new_token
from evalsite.workspace.store import remove_folder


def run(job: Job) -> None:
    context = Context.objects.select_related("comparison", "corpus__upload").get(comparison=job.work_id)
    try:
        by_system = _items(context.comparison)
    except InputError:
        # Voting was opened just now, which moved the pages into the database.
        by_system = _items(Comparison.objects.get(pk=job.work_id))
    if not (context.corpus and by_system):
        return
    keys = {key for pairs in by_system.values() for pair in pairs for key in (pair, ("", pair[1]))}
    context.search, upload = new_token(), context.corpus.upload

    def store(texts: Texts) -> set[str]:
        return context_file.write(context.lines_file, find_lines(keys, texts))

    try:
        found = uploads.read(upload, partial(read_corpus, progress=partial(_advance, job), use=store))
        with preparing.finishing(job):
            upload.save()
            if found is not None:
                systems = [by_system[system.position] for system in context.comparison.systems.all()]
                context.counts = [(sum(item in found for _, item in own), len(own)) for own in systems]
                context.save(update_fields=["search", "counts"])
    finally:
        if not Context.objects.filter(search=context.search).exists():
            remove_folder(context.lines_file.parent)


def _advance(job: Job, share: float) -> None:
    """Note the progress, and stop if the search has been superseded, as each change to a draft does."""
    if round(share, 2) > round(job.progress, 2) and not Job.objects.filter(pk=job.pk).exists():
        raise jobs.LeaseLostError
    job.advance(share)


def _items(comparison: Comparison) -> dict[int | None, set[Key]]:
    """Give the headwords and items of each system, by its position, and those of attention checks under None."""
    found: dict[int | None, set[Key]] = defaultdict(set)
    folded = cache(fold)
    for systems, content in _pages(comparison):
        for side, system in enumerate(systems):
            found[system].update(
                (folded(content.headword), folded(item.text)) for item in content.items(side)
            )
    return found


def _pages(comparison: Comparison) -> Iterator[tuple[tuple[int | None, int | None], PageContent]]:
    """Yield each page with its two systems, of which a check has none. A draft gives what is prepared."""
    if not comparison.is_draft:
        for page in preparing.in_batches(comparison.pages.all()):
            yield (None, None) if page.is_check else (page.system_a, page.system_b), page.content
    elif comparison.pages_token:
        made = preparing.load_pages(comparison)
        for place, content in zip_longest(made.places, made.with_checks):
            yield (place.a, place.b) if place else (None, None), content
