"""The job that searches a comparison's corpus for the items on its pages."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import zip_longest
from pathlib import Path

from comparisons.method.context.search import find_lines
from comparisons.method.context.words import Key, fold
from comparisons.method.pages.content import PageContent
from comparisons.models import Comparison, Context, Corpus
from comparisons.readers.context import Texts, read_corpus
from comparisons.services import context_file, preparing
from comparisons.services.context import delete_unused
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Job, new_token
from evalsite.workspace.store import remove_folder

Items = dict[int | None, set[Key]]
"""The headwords and items of each system, by its position, and those of attention checks under None."""


def run(job: Job) -> None:
    """Search a replacement, which then takes over. Without one that can be read, search the corpus if need be."""
    context = Context.objects.select_related("comparison").get(comparison=job.work_id)
    try:
        by_system = _items(context.comparison)
    except InputError:
        # Voting was opened just now, which moved the pages into the database.
        by_system = _items(Comparison.objects.get(pk=job.work_id))
    if not (context.corpus and by_system):
        return
    corpora, earlier = context.corpora, context.search
    unsearched, context.search = corpora[1:] if earlier else corpora, new_token()
    try:
        read = _first_readable(job, unsearched[::-1], by_system, context.lines_file)
        with preparing.finishing(job):
            for corpus in unsearched:
                corpus.upload.save()
            if read:
                _use(context, *read, by_system)
                delete_unused(corpora)
                if earlier:
                    remove_folder(context.folder / earlier)
    finally:
        if not Context.objects.filter(search=context.search).exists():
            remove_folder(context.lines_file.parent)


def _first_readable(
    job: Job, corpora: list[Corpus], by_system: Items, file: Path
) -> tuple[Corpus, set[str]] | None:
    """Write the lines of the first corpus that can be read. Give it, with the items that have lines."""
    keys = {key for pairs in by_system.values() for pair in pairs for key in (pair, ("", pair[1]))}

    def store(texts: Texts) -> set[str]:
        return context_file.write(file, find_lines(keys, _unless_blank(texts)))

    for corpus in corpora:
        found = uploads.read(corpus.upload, partial(read_corpus, progress=partial(_advance, job), use=store))
        if found is not None:
            return corpus, found
    return None


def _unless_blank(texts: Texts) -> Texts:
    """Pass the texts on, and refuse them at the end if they were all white space."""
    blank = True

    def noted(blocks: Iterator[str]) -> Iterator[str]:
        nonlocal blank
        for block in blocks:
            blank = blank and not block.strip()
            yield block

    yield from map(noted, texts)
    if blank:
        raise InputError("It holds no text.")


def _use(context: Context, corpus: Corpus, found: set[str], by_system: Items) -> None:
    """Store a finished search, and its corpus as the one in use."""
    systems = [by_system[system.position] for system in context.comparison.systems.all()]
    context.counts = [(sum(item in found for _, item in own), len(own)) for own in systems]
    if corpus == context.replacement:
        context.corpus, context.replacement = corpus, None
    context.save(update_fields=["corpus", "replacement", "search", "counts"])


def _advance(job: Job, share: float) -> None:
    """Note the progress, and stop if the search has been superseded, as each change to a draft does."""
    if round(share, 2) > round(job.progress, 2) and not Job.objects.filter(pk=job.pk).exists():
        raise jobs.LeaseLostError
    job.advance(share)


def _items(comparison: Comparison) -> Items:
    found: Items = defaultdict(set)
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
