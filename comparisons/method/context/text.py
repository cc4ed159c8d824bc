"""A corpus as stretches of tidy text, with the arrays that the search needs of each."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from comparisons.method.context.words import Line, fold_character, joins
from evalsite.core import limits

Numbers = NDArray[np.int64]

REACH = 60
"""A line shows this many characters on each side of the item, and the rest of a word that this would cut."""
LONGEST_WORD = 30
MARGIN = limits.ENTRY_CHARACTERS + REACH + LONGEST_WORD + 1
STRETCH_CHARACTERS = 1 << 17
SENTENCE_ENDS = tuple('.!?…。！？؟।"”’»')
EDGE = "\x1f"
"""Stands at both edges of every word. Python counts it as white space, so tidy text has none of its own."""


@cache
def _tables() -> tuple[NDArray[np.uint32], NDArray[np.bool_], NDArray[np.int64]]:
    """Give each code point's folded form, whether it joins, and a random number."""
    folded = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    joining = np.zeros(len(folded), bool)
    # The later planes hold only ideographs and marks with no case.
    characters = list(map(chr, range(0x20000)))
    folded[: len(characters)] = [ord(fold_character(each)) for each in characters]
    joining[: len(characters)] = [joins(each) for each in characters]
    return folded, joining[folded], np.random.default_rng(0).integers(2**62, size=len(folded))


class Stretch:
    """Some tidy text. `marked` is its folded form with an `EDGE` around each word, so only whole words match."""

    def __init__(self, text: str, own: slice = slice(None)) -> None:
        folded, joining, _ = _tables()
        self.text = text
        self.first, self.last, _ = own.indices(len(text))
        """Items that start outside these bounds belong to the stretch before or after."""
        self._codes = np.frombuffer(f"{text}\n".encode("utf-32-le"), np.uint32)
        edges = np.diff(joining[self._codes], prepend=False)
        self.origins = np.repeat(np.arange(len(self._codes)), 1 + edges)
        """For each position in `marked`, that in `text` of its character or, for an edge, of the next."""
        marked = folded[self._codes][self.origins]
        marked[:-1][self.origins[:-1] == self.origins[1:]] = ord(EDGE)
        self.marked = marked.tobytes().decode("utf-32-le")

    def spans(self, starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
        """Give the bounds of the line around each match. A line never runs over a break."""
        breaks = np.append(-1, np.flatnonzero(self._codes == ord("\n")))
        after = np.searchsorted(breaks, starts)
        return np.maximum(starts - REACH, breaks[after - 1] + 1), np.minimum(ends + REACH, breaks[after])

    def fingerprints(self, lows: Numbers, highs: Numbers) -> Numbers:
        """Give a number for each line, which is the same for lines with the same characters."""
        sums: Numbers = np.append(0, _tables()[2][self._codes].cumsum())
        return sums[highs] - sums[lows]

    def line(self, low: int, start: int, end: int, high: int) -> Line:
        """Cut a line out, widened to whole words, with an ellipsis where its passage goes on."""
        text = self.text
        if low and text[low - 1] != "\n":
            nearby = text[max(0, low - LONGEST_WORD) : low].rpartition("\n")[2]
            low -= len(nearby.rpartition(" ")[2])
        high += len(text[high : high + LONGEST_WORD].partition("\n")[0].partition(" ")[0])
        opening = "… " if low and text[low - 1] != "\n" else ""
        closing = " …" if text[high : high + 1] not in "\n" else ""
        return Line(opening + text[low:start], text[start:end], text[end:high] + closing)


def stretches(texts: Iterable[Iterable[str]]) -> Iterator[Stretch]:
    """Join the texts, each given in blocks, and cut them into stretches that overlap by their margins."""
    held, first = "", 0
    for blocks in texts:
        for block in _tidied(blocks):
            held += block
            while len(held) > (last := first + STRETCH_CHARACTERS) + MARGIN:
                yield Stretch(held[: last + MARGIN], slice(first, last))
                held, first = held[max(0, last - MARGIN) :], min(last, MARGIN)
    yield Stretch(held, slice(first, None))


def _tidied(blocks: Iterable[str]) -> Iterator[str]:
    """Tidy one text. A block's last word and the space after it wait for the next block, which may go on."""
    waiting = ""
    for block in blocks:
        text = waiting + block
        if not (body := text.rstrip()):
            continue
        space = text[len(body) :]
        tidy = _tidy(body)
        waiting = tidy[-LONGEST_WORD:].split()[-1] + ("\n" * min(2, space.count("\n")) or space[:1])
        yield tidy.removesuffix(waiting.rstrip())
    yield f"{waiting.rstrip()}\n"


def _tidy(text: str) -> str:
    """Put one space between words, and a line feed where a passage ends.

    A passage ends at an empty line, or at a line that ends a sentence. Other line ends are only wrapping.
    """
    parts: list[str] = []
    for line in normalize("NFC", text).split("\n"):
        if words := " ".join(line.split()):
            parts += words, "\n" if words.endswith(SENTENCE_ENDS) else " "
        elif parts:
            parts[-1] = "\n"
    return "".join(parts[:-1])
