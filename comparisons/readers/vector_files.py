"""The words and numbers in files of word vectors: word2vec's text and binary, fastText's .vec, and GloVe's.

Text has a line for each word: the word, then its numbers. All but GloVe start with a line that counts the words
and the dimensions. In binary, each word and a space are followed by 32-bit floats, and perhaps a line feed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from comparisons.method.output import Kind
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.options import Question
from evalsite.core.reading.sources import Source

SURE_DIMENSIONS = 10
"""With no first line to say so, fewer numbers than this could be a table's columns."""
VECTORS = Question(
    "vectors",
    "Each line is a word and several numbers. Are these word vectors?",
    {"yes": "Yes: compute each word's neighbours", "no": "No: they are scores"},
)

_COUNTS = re.compile(r"\s*(\d{1,10})[ \t]+([1-9]\d{0,5})[ \t\r]*\n")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan|-?inf")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")

Entry = tuple[int, str, str | bytes]
"""A line or record number, a word, and its numbers as text or as bytes."""


@dataclass(frozen=True)
class VectorFile:
    """A file of vectors, which can be read once."""

    name: str
    format: str
    dimensions: int
    words: int | None
    """As the first line counts them."""
    entries: Iterator[Entry]


def binary_vectors(file_set: FileSet, source: Source) -> VectorFile | None:
    """Open a file if it is word2vec's binary."""
    counts = _COUNTS.match(source.start.decode("latin-1"))
    if not counts or not (source.suffix == ".bin" or _CONTROL.search(source.start)):
        return None
    entries = _binary_entries(file_set, source, counts.end(), 4 * int(counts[2]))
    return VectorFile(source.name, "word2vec binary", int(counts[2]), int(counts[1]), entries)


def _binary_entries(file_set: FileSet, source: Source, at: int, size: int) -> Iterator[Entry]:
    held, number = b"", 0
    encoding = file_set.report.encoding = file_set.named_encoding or "utf-8"
    for block in source.blocks():
        held += block
        while 0 <= (space := held.find(b" ", at)) < len(held) - size:
            word, at, number = held[at:space].lstrip(b"\n"), space + 1 + size, number + 1
            text = word.decode(encoding, "replace")
            # word2vec cuts long words short, even in the middle of a character.
            yield number, "" if "\ufffd" in text or "\0" in text else text, held[space + 1 : at]
        held, at = held[at:], 0
        if len(held) > size + 4 * limits.ENTRY_CHARACTERS:
            break
    if held.strip():
        raise InputError(f"{source.name} is damaged or cut short after word {number:,}. Export it again.")


def text_vectors(file_set: FileSet, file: File, kind: Kind | None) -> VectorFile | None:
    """Open a file if its lines are vectors."""
    counts = _COUNTS.match(file.head)
    lines = [line for line in file.head[counts.end() if counts else 0 :].split("\n", 4)[:4] if line.strip()]
    sizes = {_dimensions(line) for line in lines[:-1] or lines}
    if counts and int(counts[2]) > 1 and lines and _dimensions(lines[0]) == int(counts[2]):
        entries = _text_entries(file, int(counts[2]), skip=1)
        return VectorFile(file.name, "word2vec or fastText text", int(counts[2]), int(counts[1]), entries)
    if len(sizes) != 1 or (size := sizes.pop()) < 3 or file_set.options.columns:
        return None
    if size < SURE_DIMENSIONS:
        is_table = kind is Kind.TERMS or file_set.several or "\t" in lines[0] or lines[0].count(".") < size
        if is_table or (kind is None and file_set.ask(file.name, VECTORS) == "no"):
            return None
    return VectorFile(file.name, "GloVe", size, None, _text_entries(file, size, skip=0))


def _dimensions(line: str) -> int:
    """Count the numbers in a line, if nothing else follows its word."""
    numbers = line.replace("\t", " ").rstrip(" ").split(" ")[1:]
    return len(numbers) if all(len(each) < 40 and _NUMBER.fullmatch(each) for each in numbers) else 0


def _text_entries(file: File, dimensions: int, *, skip: int) -> Iterator[Entry]:
    """Split at spaces and tabs only, since a word may hold other white space."""
    lines = ((number, line.replace("\t", " ").rstrip(" \n")) for number, line in enumerate(file.lines(), 1))
    for number, line in islice((each for each in lines if each[1]), skip, None):
        word, _, numbers = line.partition(" ")
        if (found := line.count(" ")) != dimensions:
            word, *rest = line.rsplit(" ", dimensions)  # GloVe has a few words with spaces, such as ". . .".
            if found < dimensions or _NUMBER.fullmatch(word.rpartition(" ")[2]):
                raise InputError(
                    f"{file.name}, line {number}: “{line.partition(' ')[0][:60]}” has {found:,} numbers, but the "
                    f"vectors have {dimensions:,}. Mend the line or, if the file is cut short, export it again."
                )
            numbers = " ".join(rest)
        yield number, word, numbers
