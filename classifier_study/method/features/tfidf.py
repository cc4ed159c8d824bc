"""Section 3.3: text to TF-IDF vectors of unit length."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier_study.method.features import lovins, stop_words
from evalsite.core.errors import InputError

# Thai, Lao, Myanmar, Khmer, kana and Han: scripts that put no space between words.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+)")
_ASCII_WORD = re.compile(r"\w\w+", re.ASCII)


@cache
def _word_pattern() -> re.Pattern[str]:
    """Match words with their combining marks. `\\w` alone would cut Hindi or Tamil words at every vowel."""
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[\w{marks}]{{2,}}")


def words(text: str) -> list[str]:
    """Find the runs of two or more letters or digits, with case folded."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _word_pattern().findall(unicodedata.normalize("NFKC", text).casefold())


def analyser(stemmer: str) -> Callable[[str], list[str]]:
    """Make a function from a word to its terms: its stem, pairs of characters in an unspaced script, or none."""
    stopped = stop_words.ENGLISH if stemmer in stop_words.STEMMERS else frozenset()
    stems: dict[str, Callable[[str], str]] = {"lovins": lovins.stem, "none": str}
    stem = stems.get(stemmer) or Stemmer.Stemmer(stemmer).stemWord

    def terms(word: str) -> list[str]:
        found = []
        for position, part in enumerate(_UNSPACED.split(word)):
            if position % 2:
                found += [part[start : start + 2] for start in range(max(len(part) - 1, 1))]
            elif part and part not in stopped:
                found.append(stem(part))
        return found

    return terms


def _count(rows: Iterable[list[str]]) -> tuple[csr_array, list[str]]:
    """Count each string in each row, and list the strings in column order."""
    column: dict[str, int] = defaultdict(count().__next__)
    counts, columns, ends = array("f"), array("i"), array("i", [0])
    for row in rows:
        found = Counter(row)
        columns.extend(map(column.__getitem__, found))
        counts.extend(found.values())
        ends.append(len(columns))
    parts = (np.asarray(counts), np.asarray(columns), np.asarray(ends))
    return csr_array(parts, shape=(len(ends) - 1, len(column))), list(column)


def build_features(texts: Iterable[str], stemmer: str, counted: NDArray[np.bool_] | None = None) -> csr_array:
    """Make a row for each text. IDF sees only the documents that are `counted`, by default all.

    A term weighs its count times `1 + ln((1 + documents) / (1 + documents with the term))`.
    """
    word_counts, vocabulary = _count(map(words, texts))
    # Each distinct word is stemmed once; the product then sums the words that share a stem.
    word_terms, terms = _count(map(analyser(stemmer), vocabulary))
    matrix = csr_array(word_counts @ word_terms)
    matrix.sort_indices()
    seen = matrix if counted is None else matrix[counted]
    if not seen.nnz:
        raise InputError("The judged documents hold no words to learn from. Check the column read as text.")
    idf = 1 + np.log((1 + seen.shape[0]) / (1 + np.bincount(seen.indices, minlength=len(terms))))
    weights = matrix.data * idf[matrix.indices]
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data = (weights / np.sqrt(np.bincount(row, weights**2))[row]).astype(np.float32)
    return matrix
