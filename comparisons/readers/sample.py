"""The tables that shape a sample: a list of headwords, and headwords with their strata."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from comparisons.method.pages.sampling import Traits
from comparisons.readers.parts_of_speech import normalise_pos, split_lemposes
from evalsite.core.errors import InputError
from evalsite.core.numerals import decimal_mark, is_missing, parse_number
from evalsite.core.reading.plain import table_rows

MAX_ROWS = 1_000_000
MAX_STRATUM = 100

_HEADWORD = {"headword": "headword headwords word words lemma lempos item"}
_TRAITS = {
    "frequency": "frequency freq count occurrences",
    "pos": "pos partofspeech wordclass tag",
    "stratum": "stratum strata band group",
}


def read_headwords(paths: Sequence[Path]) -> list[str]:
    """Read one headword a line, or a table's column of them."""
    rows = table_rows(paths, _HEADWORD | _TRAITS, optional=_TRAITS, headerless=True)
    return [row.cells["headword"] for row in rows if row.cells["headword"]]


def read_strata(paths: Sequence[Path]) -> list[Traits]:
    """Read headwords with a frequency, a part of speech or a named stratum. With no header: word, frequency."""
    every = table_rows(paths, _HEADWORD | _TRAITS, optional=_TRAITS, headerless=True)
    rows = (row for row in every if row.cells["headword"])
    top = list(islice(rows, 200))
    mark = decimal_mark([row.cells.get("frequency", "") for row in top], counts=True)
    found: list[Traits] = []
    for row in chain(top, rows):
        count, pos, stratum = (row.cells.get(role, "") for role in _TRAITS)
        frequency = parse_number(count, mark)
        if frequency is None and count and not is_missing(count):
            raise row.error(f"the frequency “{count[:40]}” is not a number. Head a column of names “stratum”")
        if max(len(stratum), len(pos)) > MAX_STRATUM:
            raise row.error(f"the name of a stratum can have at most {MAX_STRATUM} characters")
        if len(found) == MAX_ROWS:
            raise row.error(f"a table of strata can have at most {MAX_ROWS:,} rows")
        if frequency is not None or pos or stratum:
            found.append(Traits(row.cells["headword"], normalise_pos(pos), frequency, stratum))
    if not found:
        raise InputError(
            f"{paths[0].name} gives no strata. Beside its headwords it needs a column headed “frequency”, “pos” "
            "or “stratum”."
        )
    split = split_lemposes({row.headword for row in found if not row.pos})
    return [Traits(*split[row.headword], *row[2:]) if row.headword in split else row for row in found]
