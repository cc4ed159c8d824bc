"""Word vectors as a thesaurus. This module loads NumPy, so it is imported only when vectors are met."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from comparisons.method.neighbours import Vectors, nearest
from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.readers.vector_files import Entry, VectorFile
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.options import Progress
from evalsite.core.wording import counted, listed

CANDIDATES = 200_000
"""Neighbours are sought among this many words from the top, which are the commonest."""
HEADWORDS = 10_000
NEIGHBOURS = 50
NUMBERS = 160 * 10**6
"""The most that are held: 200,000 words of 768 dimensions, and some headwords."""
BATCH_NUMBERS = 500_000


def thesaurus(
    file_set: FileSet,
    file: VectorFile,
    kind: Kind | None,
    headwords: Sequence[str],
    depth: int | None,
    progress: Progress,
) -> OutputContent:
    """Compute the neighbours of `headwords`, in any letter case, or else of the first words."""
    if file_set.several:
        raise InputError(f"{file.name} holds word vectors, a whole system. Give it with no other file.")
    if kind not in (None, Kind.THESAURUS):
        raise InputError(f"{file.name} holds word vectors, which make a thesaurus. Choose that kind.")
    wanted = {_folded(word): word for word in headwords}
    words, vectors, among = _load(file_set, file, set(wanted))
    if among < 2:
        raise InputError(f"{file.name} holds fewer than two vectors. Check that the export is complete.")
    rows = [row for row, word in enumerate(words) if _folded(word) in wanted] or range(min(among, HEADWORDS))
    found = {_folded(words[row]) for row in rows}
    missing = [f"“{word}”" for key, word in wanted.items() if key not in found]
    if wanted and len(missing) == len(wanted):
        raise InputError(f"{file.name} has no vector for any of the listed headwords, such as {missing[0]}.")
    count = min(max(NEIGHBOURS, depth or 0), among - 1)
    if len(rows) * count > limits.OUTPUT_ENTRIES:
        raise InputError(
            f"{file.name}: {counted(count, 'neighbour')} of {counted(len(rows), 'headword')} are more than the "
            f"{limits.OUTPUT_ENTRIES:,} entries that an output can have. List fewer headwords, or lower the depth."
        )
    lists = []
    for row, (best, cosines) in zip(rows, nearest(vectors, rows, among, count), strict=True):
        scores: list[float | None] = [round(cosine, 6) for cosine in cosines]
        lists.append(RankedList(words[row], "", "", [words[other] for other in best], scores))
        progress(len(lists) / len(rows))
    file_set.found(file.format)
    file_set.note(
        f"These are word vectors of {counted(file.dimensions, 'dimension')}. Neighbours are the {count:,} nearest "
        f"by cosine among the first {among:,} words, for "
        + (f"the {counted(len(rows), 'listed headword')}." if wanted else f"the first {len(rows):,} of them.")
    )
    if missing:
        file_set.note(f"{file.name} has no vector for {listed(missing)}.")
    return OutputContent(Kind.THESAURUS, lists, from_vectors=True)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()


def _load(file_set: FileSet, file: VectorFile, wanted: set[str]) -> tuple[list[str], Vectors, int]:
    """Return the words that are needed, their unit vectors, and how many of them can be neighbours."""
    # The pages of this array that are never written take no memory.
    room = min(NUMBERS // file.dimensions, file.words or NUMBERS, CANDIDATES + 4 * len(wanted))
    vectors = np.empty((room, file.dimensions), np.float32)
    words: list[str] = []
    among, needed = 0, _needed(file_set, file, wanted)
    while batch := list(islice(needed, 1 + BATCH_NUMBERS // file.dimensions)):
        block = _parse(file, [entry for entry, _ in batch])
        lengths = np.linalg.norm(block, axis=1)
        sound = np.isfinite(lengths) & (lengths > 0)
        start = len(words)
        for ((line, word, _), is_candidate), is_sound in zip(batch, sound.tolist(), strict=True):
            if is_sound:
                words.append(word)
                among += is_candidate
            else:
                file_set.skip(file.name, f"the vector of “{word[:60]}” has no direction", line)
        if len(words) > room:
            raise InputError(
                f"{file.name}: at most {room:,} vectors of {file.dimensions:,} dimensions can be held. "
                "Export the commonest words only."
            )
        vectors[start : len(words)] = block[sound] / lengths[sound, None]
    return words, vectors[: len(words)], among


def _needed(file_set: FileSet, file: VectorFile, wanted: set[str]) -> Iterator[tuple[Entry, bool]]:
    """Yield the first words, marked as candidates, and then only listed headwords, until all are found."""
    seen: set[str] = set()
    lacking, count = set(wanted), 0
    for count, (line, written, numbers) in enumerate(file.entries, 1):
        word = unicodedata.normalize("NFC", written)
        if file.words is not None and count > file.words:
            raise InputError(
                f"{file.name} has more words than the {file.words:,} that its first line counts."
            )
        if count <= CANDIDATES or word.casefold() in lacking:
            if word in seen or not word.strip() or len(word) > limits.ENTRY_CHARACTERS:
                reason = "came earlier" if word in seen else "is blank, too long or not text"
                file_set.skip(file.name, f"the word “{word[:60]}” {reason}", line)
            else:
                seen.add(word)
                yield (line, word, numbers), count <= CANDIDATES
            lacking.discard(word.casefold())
        if count >= CANDIDATES and not lacking:
            return
    if count < min(file.words or 0, CANDIDATES):
        raise InputError(
            f"{file.name} is cut short: it has {counted(count, 'word')}, and its first line counts "
            f"{file.words:,}. Export it again, or mend that line."
        )


def _parse(file: VectorFile, entries: list[Entry]) -> Vectors:
    if binary := [numbers for _, _, numbers in entries if isinstance(numbers, bytes)]:
        return np.frombuffer(b"".join(binary), "<f4").reshape(-1, file.dimensions)
    try:
        return np.loadtxt(
            [str(entry[2]) for entry in entries], np.float32, comments=None, delimiter=" ", ndmin=2
        )
    except ValueError:
        if len(entries) > 1:  # Find the line.
            return np.concatenate([_parse(file, [entry]) for entry in entries])
        raise InputError(
            f"{file.name}, line {entries[0][0]}: the vector of “{entries[0][1][:60]}” holds something that is "
            "not a number. Mend or remove the line."
        ) from None
