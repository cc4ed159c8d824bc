"""Progress on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from evalsite.core.reading.options import Progress


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """Show a bar on stderr, if that is a terminal and the work takes over a second."""
    with tqdm(
        desc=doing, total=1, delay=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
    ) as bar:

        def advance(share: float) -> None:
            bar.update(share - bar.n)

        yield advance
