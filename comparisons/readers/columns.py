"""The roles of a table's columns under a header: by name, and only where no other column could have the role."""

import re

from comparisons.method.output import Kind
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.names import Names, header_key
from evalsite.core.reading.options import UnsureError

OUTPUT_ROLES = {
    "system": "System",
    "headword": "Headword",
    "pos": "Headword's part of speech",
    "relation": "Relation",
    "item": "Item",
    "neighbours": "Neighbours (a row for each headword)",
    "rank": "Rank, or a score whose lowest is best",
    "score": "Score",
    "frequency": "Frequency",
    "lemma": "Item's canonical form",
    "example": "Example",
}
REPEATABLE_ROLES = ("neighbours",)
NUMBER_ROLES = ("rank", "score", "frequency")
BY_PLACE = {1: ("item",), 2: ("headword", "item"), 3: ("headword", "relation", "item")}
"""The usual order of columns of words. Under a header it is only ever suggested."""

_LISTS = "neighbours neighbors similarwords synonyms mostsimilar"
_ITEMS: dict[str, str] = {
    Kind.SKETCH: "collocate collocates coll collo collocatelemma",
    Kind.THESAURUS: f"{_LISTS} neighbour neighbor nearestneighbour nearestneighbor similarword similar synonym "
    "related relatedword thesaurusresult",
    Kind.TERMS: "candidate candidateterm termcandidate candidatderegroupement keyphrase string",
}
_LEMMAS, _WORDS = "lemma lempos keyword keywords entry", "word words term terms target"
NAMES = Names(
    {
        "item": f"item items word2 collocation {' '.join(_ITEMS.values())} | {_WORDS} "
        f"| type token phrase ngram cluster str feature | {_LEMMAS}",
        "headword": "headword headwords head targetword source inputlemma node nodeword queryword query word1 "
        f"| {_LEMMAS} | {_WORDS}",
        "neighbours": _LISTS,
        "system": "system model",
        "relation": "relation | gramrel grammaticalrelation relationname rel grname deprel dependency",
        "pos": "headwordpos lpos | pos partofspeech",
        "rank": "rank | ranking rang distance",
        "score": "score | logdice similarity sim cosine cosinesimilarity keyness likelihood specificity "
        "specificite spec termhood cvalue tfidf weight salience mi pmi ppmi tscore loglikelihood dice",
        "frequency": "frequencyfocus | frequency | freq count hits frq frequence occurrences absolutefrequency f",
        "lemma": "canonical canonicalform",
        "example": "example | cm",
        "other": "# range",
    },
    also_data=True,
)
_KINDS = Names(_ITEMS | {Kind.TERMS: f"{_ITEMS[Kind.TERMS]} term terms"})
_TAGS = Names({"tag": "pos partofspeech pattern matrice"})
_REMARKS = re.compile(r"(note|remark|comment|context|url)s?|variant.*")
"""Columns that are known to say something about an item, and so hold no headword and split no list."""


def stated_kind(grid: Grid) -> Kind | None:
    """Return the kind that the item's header names."""
    header = grid.header[grid.roles["item"][0] :][:1]
    kind = next((kind for kind in Kind if _KINDS.has(kind, *header)), None)
    return None if "relation" in grid.roles or (kind is Kind.TERMS and "headword" in grid.roles) else kind


def unexplained(grid: Grid) -> list[int]:
    """Return the headed columns that have no role, less remarks and, with no headword, parts of speech."""
    tags = [] if "headword" in grid.roles else _TAGS.columns("tag", grid.free)
    others = {column: header for column, header in grid.free.items() if header and column not in tags}
    return [column for column, header in others.items() if not _REMARKS.fullmatch(header_key(header))]


def holds_words(grid: Grid, column: int) -> bool:
    return bool(set(grid.sample(column)) - {"+", "-"}) and not grid.has_numbers(column)


def assign_named(file_set: FileSet, grid: Grid, kind: Kind | None) -> None:
    """Give the columns their roles by the header, or raise the question of what each is."""
    for role in (role for role in NUMBER_ROLES if role not in grid.roles):
        if len(found := NAMES.columns(role, grid.free)) < 2:
            grid.assign(role, *found)
        else:
            file_set.note(f"{grid.titles(*found)} could each be the {role}, so none is.", once=f"two {role}")
    named = [column for column, header in grid.free.items() if NAMES.has("item", header)]
    if kind is Kind.TERMS and any(holds_words(grid, column) for column in named):  # "ngram" may head a count.
        grid.free = {c: header for c, header in grid.free.items() if c not in named or holds_words(grid, c)}
    file_set.assign_by_name(grid, NAMES, "system", "relation", "lemma", "example", "item")
    _assign_headword(file_set, grid, kind)
    unheaded = [column for column, header in grid.free.items() if not header]
    words = [column for column in sorted(unexplained(grid) + unheaded) if holds_words(grid, column)]
    if "item" not in grid.roles and len(words) == 1:
        grid.assign("item", words.pop())
    if "item" not in grid.roles:
        raise no_item(file_set, grid, words, kind)
    if "headword" not in grid.roles:
        _check_single_list(file_set, grid, kind, words)


def _check_single_list(file_set: FileSet, grid: Grid, kind: Kind | None, words: list[int]) -> None:
    """Ask about a table with no headword if its other columns could hold headwords, items or a matrix."""
    is_terms = (kind or stated_kind(grid)) is Kind.TERMS or (not kind and "item" in grid.keys)
    if grid.repeats("item") and (words := [column for column in grid.free if holds_words(grid, column)]):
        grid.roles |= {"headword": grid.roles["item"], "item": words[:1]}
    elif is_terms or not (words or (kind and not file_set.several and len(grid.free) > 9)):
        return
    grid.assign("headword", *filter(grid.repeats, words[:1]))
    problem = f"{grid.titles(*(words or grid.free))} could hold headwords or items too."
    raise file_set.unsure(grid, problem, ignorable=words or grid.free)


def _assign_headword(file_set: FileSet, grid: Grid, kind: Kind | None) -> None:
    """Find the headword and its part of speech. A lemma is the headword or, in a term list, the item's own."""
    lemma = [column for column, header in grid.free.items() if header_key(header) == "lemma"][:1]
    if kind is Kind.TERMS:
        grid.assign("lemma", *lemma)
    if kind is not Kind.TERMS or "headword" in grid.keys or "relation" in grid.roles:
        file_set.assign_by_name(grid, NAMES, "headword")
    grid.assign("lemma", *lemma)
    rivals = NAMES.columns("item", grid.free)
    if grid.roles.get("headword") == lemma and not (kind or "relation" in grid.roles or stated_kind(grid)):
        rivals += lemma
    if rivals:
        named = grid.titles(*sorted(grid.roles["item"] + rivals))
        raise file_set.unsure(grid, f"it is not clear which of {named} holds the items.", needs="item")
    for column in NAMES.columns("pos", grid.free) if "headword" in grid.roles else ():
        # A bare "pos" after the item may be the item's own. It is asked about if it splits a list.
        if [column] < grid.roles.get("item", [grid.breadth]) or grid.keys[column] in ("headwordpos", "lpos"):
            grid.assign("pos", column)


def no_item(file_set: FileSet, grid: Grid, words: list[int], kind: Kind | None) -> UnsureError:
    """Make the question of which column holds the items, suggesting the usual order for the columns of `words`."""
    problem, roles = "no header says which column holds the items.", BY_PLACE.get(len(words), ())
    if kind is Kind.TERMS:
        grid.assign("item", *words[:1])
    elif words[3:] or (words[1:] and grid.mostly(lambda cell: cell.count(" ") > 2, words[-1])):
        grid.assign("headword", words[0])
        grid.assign("neighbours", *words[1:])
    else:
        for role, column in zip(reversed(roles), reversed(words), strict=False):
            grid.assign(role, column)
    if len(words) > 1 and not any(map(grid.repeats, words)):
        problem += " If each column is a headword's list, save the table with a row for each item."
    return file_set.unsure(grid, problem, needs="" if "neighbours" in grid.roles else "item")
