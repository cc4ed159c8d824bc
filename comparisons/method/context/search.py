"""One pass through a corpus that finds the first few lines of every item, and of every item near its headword.

An Aho-Corasick automaton finds the words. What is done for every match is done in NumPy, since a corpus
has millions, and only the lines that are kept reach Python.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

import ahocorasick
import numpy as np

from comparisons.method.context.text import Numbers, Stretch, stretches
from comparisons.method.context.words import LINES_EACH, Key, Line

SIEVE_SIZE = 1 << 23


def find_lines(keys: Collection[Key], texts: Iterable[Iterable[str]]) -> Iterator[tuple[Key, Line]]:
    """Give up to `LINES_EACH` different lines for each key, in the order of the corpus."""
    if keys := [(headword, item) for headword, item in keys if item]:
        search = _Search(keys)
        for stretch in stretches(texts):
            yield from search.lines_in(stretch)


class _Search:
    def __init__(self, keys: Collection[Key]) -> None:
        self.words = ["", *sorted(set(chain.from_iterable(keys)) - {""})]
        self.automaton, self.lengths = _automaton(self.words)
        number = {word: place for place, word in enumerate(self.words)}
        self.keys = np.sort(np.fromiter((self._code(number[h], number[i]) for h, i in keys), np.int64))
        self.counts = np.zeros(len(keys), np.int64)
        self.fingerprints = np.zeros((len(keys), LINES_EACH), np.int64)
        self.is_headword = np.zeros(len(self.words), bool)
        self.is_headword[self.keys // len(self.words)] = True
        # Rules out nearly all chance neighbours at one look, which is far cheaper than a search of the keys.
        self.sieve = np.zeros(SIEVE_SIZE, bool)
        self.sieve[self.keys & SIEVE_SIZE - 1] = True

    def _code(self, headword: int, item: int) -> int:
        return headword * len(self.words) + item

    def lines_in(self, stretch: Stretch) -> Iterator[tuple[Key, Line]]:
        words, starts, ends = self._matches(stretch)
        lows, highs = stretch.spans(starts, ends)
        own = np.flatnonzero((stretch.first <= starts) & (starts < stretch.last))
        items, neighbours = _within(own, np.flatnonzero(self.is_headword[words]), ends, lows, highs)
        codes = words[neighbours] * len(self.words) + words[items]
        likely = self.sieve[codes & SIEVE_SIZE - 1]
        items, neighbours, codes = items[likely], neighbours[likely], codes[likely]
        before = (lows[items] <= starts[neighbours]) & (ends[neighbours] <= starts[items])
        apart = before | (ends[items] <= starts[neighbours])
        matches, codes = np.append(own, items[apart]), np.append(words[own], codes[apart])
        for place, key in self._new(codes, stretch.fingerprints(lows, highs)[matches]):
            match = matches[place]
            yield key, stretch.line(*(int(each[match]) for each in (lows, starts, ends, highs)))

    def _matches(self, stretch: Stretch) -> tuple[Numbers, Numbers, Numbers]:
        """Give each match's word, start and end, in the order of the ends."""
        found = np.fromiter(chain.from_iterable(self.automaton.iter(stretch.marked)), np.int64)
        after, words = found[::2] + 1, found[1::2]
        return words, stretch.origins[after - self.lengths[words]], stretch.origins[after]

    def _new(self, codes: Numbers, fingerprints: Numbers) -> Iterator[tuple[int, Key]]:
        """Give the place and key of each line that its key has room for and has not had, and count it."""
        keys = np.minimum(np.searchsorted(self.keys, codes), len(self.keys) - 1)
        places = np.flatnonzero((self.keys[keys] == codes) & (self.counts[keys] < LINES_EACH))
        places = places[(self.fingerprints[keys[places]] != fingerprints[places, None]).all(axis=1)]
        for place, key, fingerprint in np.c_[places, keys[places], fingerprints[places]].tolist():
            count = self.counts[key]
            if count < LINES_EACH and fingerprint not in self.fingerprints[key].tolist():
                self.fingerprints[key, count], self.counts[key] = fingerprint, count + 1
                headword, item = divmod(int(codes[place]), len(self.words))
                yield place, (self.words[headword], self.words[item])


def _automaton(words: list[str]) -> tuple[ahocorasick.Automaton, Numbers]:
    """Give an automaton that tells each word's place, and the words' lengths once their edges are marked."""
    patterns = Stretch("\n".join(words)).marked.split("\n")
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for place, pattern in enumerate(patterns):
        automaton.add_word(pattern, place)
    automaton.make_automaton()
    return automaton, np.array(list(map(len, patterns)))


def _within(
    items: Numbers, headwords: Numbers, ends: Numbers, lows: Numbers, highs: Numbers
) -> tuple[Numbers, Numbers]:
    """Pair each match in `items` with every match in `headwords` that ends within its line."""
    first, last = (np.searchsorted(ends[headwords], each[items], "right") for each in (lows, highs))
    counts = last - first
    places = np.arange(counts.sum()) + np.repeat(last - counts.cumsum(), counts)
    return np.repeat(items, counts), headwords[places]
