"""Which column of a table is which: by its header, or failing that by what it holds."""

from itertools import pairwise

from comparisons.method.output import Kind
from comparisons.readers.parts_of_speech import looks_like_tags
from evalsite.core.numerals import decimal_mark, parse_numbers
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import Names, header_keys, mostly_numbers

OUTPUT_ROLES = {
    "system": "System",
    "headword": "Headword",
    "pos": "Headword's part of speech",
    "relation": "Relation",
    "item": "Item",
    "rank": "Rank",
    "score": "Score",
    "frequency": "Frequency",
    "lemma": "Item's canonical form",
    "example": "Example",
}

_ITEMS = {
    Kind.SKETCH: "collocate collocates collocation coll collo collocatelemma",
    Kind.THESAURUS: "neighbour neighbor neighbours neighbors nearestneighbour nearestneighbor similarword "
    "similarwords similar mostsimilar thesaurusresult synonym synonyms relatedword related",
    Kind.TERMS: "term terms candidate candidateterm termcandidate candidatderegroupement keyphrase string",
}
_ANY_WORD = "word words keyword keywords lemma lempos str token phrase ngram cluster type target"
NAMES = Names(
    {
        "item": f"item items {_ITEMS[Kind.SKETCH]} {_ITEMS[Kind.THESAURUS]} word2 "
        f"{_ITEMS[Kind.TERMS]} {_ANY_WORD}",
        "headword": "headword headwords head targetword source target inputlemma node nodeword queryword word1 "
        "keyword lemma lempos word query entry term",
        "system": "system model",
        "relation": "relation gramrel grammaticalrelation relationname rel grname deprel dependency",
        "pos": "headwordpos lpos pos partofspeech",
        "rank": "rank ranking rang distance",
        "score": "score logdice similarity sim cosine cosinesimilarity "
        "keynesslikelihood keyness likelihood specificity "
        "specificite spec termhood cvalue tfidf weight salience mi pmi tscore loglikelihood dice",
        "frequency": "frequencyfocus frequency freq count hits frq frq1 freqtar freqlr frequence occurrences "
        "absolutefrequency f",
        "lemma": "lemma canonical canonicalform",
        "example": "example cm",
        "other": "# range",
    },
    also_data=True,
)
_STATED = {"item", *" ".join(_ITEMS.values()).split()}
_ANTCONC = {"range", "rangetar", "freqtar", "freqlr", "normfreq"}


def is_antconc(grid: Grid) -> bool:
    keys = {header_keys(cell)[0] for cell in grid.header}
    return bool(keys & _ANTCONC and keys & {"type", "collocate", "cluster"}) or (
        {"type", "pos", "headword"} <= keys and not keys & _STATED
    )


def stated_kind(grid: Grid, roles: Roles) -> Kind | None:
    """The kind that the item's header names."""
    if not grid.header or "relation" in roles or roles["item"] >= len(grid.header):
        return None
    keys = set(header_keys(grid.header[roles["item"]]))
    kind = next((kind for kind, names in _ITEMS.items() if keys.intersection(names.split())), None)
    return None if kind is Kind.TERMS and "headword" in roles else kind


def guess_roles(grid: Grid, kind: Kind | None) -> tuple[Roles, bool]:
    """The roles, and whether they are sure."""
    roles = _named_roles(grid)
    if kind is Kind.TERMS and _headword_is_another_form(grid, roles):
        del roles["headword"]
    words = _word_columns(grid, roles)
    if "item" in roles and "headword" not in roles and len(words) == 1 and _in_runs(grid, roles["item"]):
        roles["headword"] = roles.pop("item")  # "Word" heads the lists, and the items' header is not known.
    if "item" in roles and not ("headword" not in roles and words and _repeats(grid, roles["item"])):
        sure = _place_unnamed(grid, roles, words, kind)
    elif "item" not in roles and roles.keys() & {"headword", "relation"}:
        roles.update(zip(["item"], words[-1:], strict=False))
        sure = len(words) == 1
    else:
        roles = {
            role: column for role, column in roles.items() if role in ("system", "rank", "score", "frequency")
        }
        sure = _place_by_content(grid, roles, kind)
    if not roles.keys() & {"score", "frequency"}:
        _place_numbers(grid, roles)
    return roles, sure and not _has_a_twin(grid, roles)


def _has_a_twin(grid: Grid, roles: Roles) -> bool:
    """Two lists side by side, under the same header."""
    header = grid.header[roles["item"] :][:1]
    return any(header) and [cell.casefold() for cell in grid.header].count(header[0].casefold()) > 1


def _headword_is_another_form(grid: Grid, roles: Roles) -> bool:
    """Term lists have columns such as "keyword" and "entry" too, which differ from row to row."""
    if "headword" not in roles or "item" not in roles or "relation" in roles:
        return False
    named = header_keys(grid.header[roles["headword"]])[0] == "headword"
    return not named and not _repeats(grid, roles["headword"])


def _named_roles(grid: Grid) -> Roles:
    roles: Roles = {}
    for role in (
        "system",
        "item",
        "headword",
        "relation",
        "pos",
        "rank",
        "score",
        "frequency",
        "lemma",
        "example",
    ):
        column = NAMES.find(grid.header, role, roles.values())
        if column is not None and _fits(grid, roles, role, column):
            roles[role] = column
    return roles


def _fits(grid: Grid, roles: Roles, role: str, column: int) -> bool:
    key = header_keys(grid.header[column])[0]
    if role == "headword" and "item" in roles:
        # Beside a term or a word, a lemma that seldom repeats is the item's own.
        own_lemma = key in ("lemma", "lempos") and stated_kind(grid, roles) in (None, Kind.TERMS)
        return not is_antconc(grid) and not (
            own_lemma and "relation" not in roles and _is_own(grid, roles, column)
        )
    if role == "pos":
        if "headword" not in roles or "item" not in roles:
            return False
        return key in ("headwordpos", "lpos") or abs(column - roles["headword"]) <= abs(
            column - roles["item"]
        )
    return True


def _is_own(grid: Grid, roles: Roles, column: int) -> bool:
    pairs = list(zip(grid.sample(column), grid.sample(roles["item"]), strict=False))
    return not _in_runs(grid, column) and 2 * sum(
        lemma[:2].lower() == item[:2].lower() for lemma, item in pairs
    ) > len(pairs)


def _word_columns(grid: Grid, roles: Roles) -> list[int]:
    samples = {
        column: grid.sample(column) for column in range(min(grid.breadth, 40)) if column not in roles.values()
    }
    return [
        column
        for column, cells in samples.items()
        if not set(cells) <= {"+", "-", "None"} and not mostly_numbers(cells[:50])
    ]


def _repeats(grid: Grid, column: int) -> bool:
    cells = grid.sample(column)
    return len(set(cells)) <= 0.7 * len(cells)


def _in_runs(grid: Grid, column: int) -> bool:
    cells = grid.sample(column)
    return 1 + sum(before != after for before, after in pairwise(cells)) <= len(cells) / 2


def _is_tags(grid: Grid, column: int) -> bool:
    cells = grid.sample(column)
    return sum(map(looks_like_tags, cells)) > 0.7 * len(cells)


def _place_unnamed(grid: Grid, roles: Roles, words: list[int], kind: Kind | None) -> bool:
    """With the item known, a column of repeating words before it may be the headword or the relation."""
    if is_antconc(grid) or kind is Kind.TERMS or stated_kind(grid, roles) is Kind.TERMS:
        return True
    before = [column for column in words if column < roles["item"] and _repeats(grid, column)]
    before = [column for column in before if not _is_tags(grid, column)]
    if "headword" not in roles and before:
        roles["headword"] = before.pop(0)
        if before and "relation" not in roles:
            roles["relation"] = before[-1]
        return not before
    between = [column for column in before if column > roles.get("headword", column)]
    if "relation" not in roles and between and kind is not Kind.THESAURUS:
        roles["relation"] = between[0]
        return len(between) == 1 and kind is Kind.SKETCH
    return True


def _place_by_content(grid: Grid, roles: Roles, kind: Kind | None) -> bool:
    words = _word_columns(grid, roles)
    tags = [column for column in words[1:] if _is_tags(grid, column) and _repeats(grid, column)]
    words = [column for column in words if column not in tags]
    if kind is not Kind.TERMS and len(words) < 2 and _is_triples(grid):
        roles.update(headword=0, item=1)
        return kind is not None or words == [0]
    if not words:  # Years and codes are items too.
        free = [
            column for column in range(grid.breadth) if column not in roles.values() and grid.sample(column)
        ]
        roles["item"] = free[0] if free else 0
        return len(free) <= 2 or not grid.header
    if len(words) == 1 or (kind is Kind.TERMS and not _repeats(grid, words[0])):
        roles["item"] = words[0]
        return len(words) == 1 or all(
            _repeats(grid, column) or len(grid.sample(column)) < len(grid.top) for column in words[1:]
        )
    roles["headword"], roles["item"] = words[0], words[min(2, len(words) - 1)]
    if tags and tags[0] == words[0] + 1:
        roles["pos"] = tags[0]
    if len(words) == 2:
        return not grid.header or _repeats(grid, words[0]) or kind is not None
    roles["relation"] = words[1]
    distinct = [len(set(grid.sample(column))) for column in words]
    return (
        len(words) == 3 and distinct[1] <= distinct[2] and (kind is Kind.SKETCH or _repeats(grid, words[0]))
    )


def _is_triples(grid: Grid) -> bool:
    """Headword, neighbour, score, though numbers fill the top, as in a thesaurus sorted by headword."""
    return not grid.header and grid.breadth == 3 and _in_runs(grid, 0) and mostly_numbers(grid.sample(2))


def _place_numbers(grid: Grid, roles: Roles) -> None:
    """Numbers that count up are ranks, other whole numbers frequencies, and fractions scores."""
    for column in range(min(grid.breadth, 40)):
        cells = grid.sample(column)[:50]
        unnamed_index = column == 0 and grid.header[:1] == [""]
        if column in roles.values() or unnamed_index or not mostly_numbers(cells):
            continue
        mark = decimal_mark(cells, counts=any(cell.isdecimal() for cell in cells))
        numbers = [number for number in parse_numbers(cells, mark) if number is not None]
        whole = bool(numbers) and all(number.is_integer() for number in numbers)
        role = "score" if not whole else "rank" if _counts_up(numbers) else "frequency"
        roles.setdefault(role, column)
    if "headword" in roles and "frequency" in roles and "score" not in roles and not grid.header:
        roles["score"] = roles.pop("frequency")


def _counts_up(numbers: list[float]) -> bool:
    first = numbers[0]
    return 0 <= first <= 1 < len(set(numbers)) and all(
        after in (before + 1, first) for before, after in pairwise(numbers)
    )
