"""A round's pages before it opens. They are held as JSON, which takes a tenth of the memory of objects."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from comparisons.method.pages.content import PageContent

_decode = msgspec.json.Decoder(PageContent).decode


class Place(Struct, array_like=True, gc=False):
    """Where a page belongs."""

    subject: int
    """Its headword's place in the sample, or the number of its band of terms."""
    a: int = 0
    b: int = 1
    stratum: str = ""


class EncodedPages(Sequence[PageContent]):
    """Encoded pages, each decoded when it is asked for."""

    def __init__(self, encoded: list[Raw]) -> None:
        self.encoded = encoded

    def __len__(self) -> int:
        return len(self.encoded)

    def __getitem__(self, at: Any) -> Any:
        return EncodedPages(self.encoded[at]) if isinstance(at, slice) else _decode(self.encoded[at])


class PageSet(Struct):
    """The pages by subject, with a place for each, and the attention checks."""

    pages: list[Raw] = []
    checks: list[Raw] = []
    places: list[Place] = []

    def __post_init__(self) -> None:
        # Version 0.1 stored none: it had one pair, and a page for each subject.
        self.places = self.places or [Place(subject) for subject in range(len(self.pages))]

    @property
    def contents(self) -> Sequence[PageContent]:
        return EncodedPages(self.pages)

    @property
    def with_checks(self) -> Sequence[PageContent]:
        return EncodedPages(self.pages + self.checks)


def encode(page: PageContent) -> Raw:
    return Raw(msgspec.json.encode(page))
