"""An output as the plain table, which reads back as the same lists."""

from collections.abc import Iterator
from itertools import zip_longest

from comparisons.method.output import OutputContent
from comparisons.readers.parts_of_speech import join_lempos
from evalsite.core.numerals import shortest

PLAIN_COLUMNS = ("headword", "relation", "rank", "item", "score", "frequency")

PlainRow = tuple[str, str, int, str, float | None, float | None]


def plain_rows(output: OutputContent) -> Iterator[PlainRow]:
    """Yield the rows. The part of speech shows, as in phone-n, only where it tells lists apart."""
    entries = {(ranked.headword, ranked.pos) for ranked in output.lists}
    needs_pos = len(entries) > len({headword for headword, _ in entries})
    for ranked in output.lists:
        headword = join_lempos(ranked.headword, ranked.pos) if needs_pos else ranked.headword
        rows = zip_longest(ranked.items, ranked.scores, ranked.frequencies)
        for rank, (item, score, frequency) in enumerate(rows, 1):
            yield headword, ranked.relation, rank, item, _shown(score), _shown(frequency)


def _shown(value: float | None) -> float | None:
    return None if value is None else shortest(value)
