"""A corpus: files of plain text, read as a stream."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import open_file_set
from evalsite.core.reading.finding import find_sources
from evalsite.core.reading.options import Progress, ReadOptions, ReadReport, Skip
from evalsite.core.reading.plain import text_files

Texts = Iterator[Iterator[str]]
"""Each file's text, in blocks."""


def check_corpus(paths: Sequence[Path]) -> None:
    """Refuse, without reading them through, files among which there is no text."""
    with ExitStack() as stack:
        sources, skipped = find_sources(paths, stack)
    if all(source.workbook for source in sources):
        skip = (
            Skip(sources[0].name, None, "it is an Office file. Save it as plain text")
            if sources
            else skipped[0]
        )
        raise InputError(f"{skip.file} gives no text: {skip.reason}.")


def read_corpus[T](
    paths: Sequence[Path], options: ReadOptions, progress: Progress, use: Callable[[Texts], T]
) -> tuple[T, ReadReport]:
    """Hand the texts to `use`, and give its result with the report on the files."""
    with open_file_set(paths, options, progress) as files:
        return use(file.blocks() for file in text_files(files)), files.report
