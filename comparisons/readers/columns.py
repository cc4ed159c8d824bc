"""The roles of a table's columns under a header: by name, and only where no other column could have the role."""

from collections.abc import Callable

from comparisons.method.output import Kind
from evalsite.core.reading.file_set import FileSet
from evalsite.core.reading.grid import Grid, Roles
from evalsite.core.reading.header import Names, header_keys, mostly_numbers
from evalsite.core.reading.options import UnsureError
from evalsite.core.wording import listed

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
BY_PLACE = {1: ("item",), 2: ("headword", "item"), 3: ("headword", "relation", "item")}
"""The usual order of columns of words. Under a header it is only ever suggested."""

_ITEMS = {
    Kind.SKETCH: "collocate collocates coll collo collocatelemma",
    Kind.THESAURUS: "neighbour neighbor neighbours neighbors nearestneighbour nearestneighbor similarword "
    "similarwords similar mostsimilar thesaurusresult synonym synonyms relatedword related",
    Kind.TERMS: "term terms candidate candidateterm termcandidate candidatderegroupement keyphrase string",
}
# From surely a headword to surely an item. Of two such columns, the one in the earlier group is the headword.
_WORDS = (
    "headword headwords head targetword source inputlemma node nodeword queryword query word1",
    "lemma lempos keyword keywords entry",
    "word words term terms target",
    f"item items word2 {' '.join(_ITEMS.values())} type token phrase ngram cluster collocation str feature",
)
_GROUP = {name: group for group, names in reversed(list(enumerate(_WORDS))) for name in names.split()}
NAMES = Names(
    {
        "item": " ".join(reversed(_WORDS[1:])),
        "headword": " ".join(_WORDS[:3]),
        "system": "system model",
        "relation": "relation gramrel grammaticalrelation relationname rel grname deprel dependency",
        "pos": "headwordpos lpos pos partofspeech",
        "rank": "rank ranking rang distance",
        "score": "score logdice similarity sim cosine cosinesimilarity keyness likelihood specificity "
        "specificite spec termhood cvalue tfidf weight salience mi pmi tscore loglikelihood dice",
        "frequency": "frequency freq count hits frq frequence occurrences absolutefrequency f",
        "lemma": "canonical canonicalform",
        "example": "example cm",
        "other": "# range",
    },
    also_data=True,
)
REMARKS = Names(
    {
        "remark": "note notes remark remarks comment comments context contexts url variants "
        "variantesorthographiques pattern matrice"
    }
)
"""Columns that are known to say something about an item, and so hold no headword and split no list."""


def stated_kind(grid: Grid, roles: Roles) -> Kind | None:
    """Return the kind that the item's header names."""
    if "relation" in roles or roles["item"] >= len(grid.header):
        return None
    keys = set(header_keys(grid.header[roles["item"]]))
    kind = next((kind for kind, names in _ITEMS.items() if keys.intersection(names.split())), None)
    return None if kind is Kind.TERMS and "headword" in roles else kind


def text_columns(grid: Grid, taken: set[int]) -> list[int]:
    """Return the columns, other than `taken`, that hold words."""
    free = ((column, grid.sample(column)) for column in range(grid.breadth) if column not in taken)
    return [column for column, cells in free if set(cells) - {"+", "-"} and not mostly_numbers(cells[:50])]


def mostly(fits: Callable[[str], object], grid: Grid, column: int) -> bool:
    cells = grid.sample(column)[:50]
    return sum(bool(fits(cell)) for cell in cells) > 0.7 * len(cells)


def repeats(grid: Grid, column: int) -> bool:
    """Tell whether a column's values come again and again, as headwords and relations do."""
    cells = grid.sample(column)
    return len(set(cells)) <= 0.7 * len(cells)


def named_roles(file_set: FileSet, grid: Grid, kind: Kind | None, given: Roles) -> Roles:
    """Complete the `given` roles from the header, or raise the question of what each column is."""
    roles, ignored = dict(given), file_set.ignored(grid)
    for role in ("system", "relation", "rank", "score", "frequency", "lemma", "example"):
        found = NAMES.columns(grid.header, role, ignored | set(roles.values()))
        plain = [column for column in found if header_keys(grid.header[column])[0] in (role, f"{role}focus")]
        if role not in roles and len(plain or found) == 1:
            roles[role] = (plain or found)[0]
        elif role not in roles and found:
            file_set.note(f"{_quoted(grid, found)} could each be the {role}, so none is.", once=f"two {role}")
    _place_words(file_set, grid, kind, roles, ignored)
    tags = NAMES.columns(grid.header, "pos", ignored | set(roles.values()))
    remarks = REMARKS.columns(grid.header, "remark")
    unknown = text_columns(grid, {*ignored, *roles.values(), *tags, *remarks})
    if "item" not in roles:
        if len(unknown) != 1:
            raise no_item(file_set, grid, roles, unknown)
        roles["item"] = unknown.pop()
    is_plain = kind is None and header_keys("".join(grid.header[roles["item"] :][:1]))[0] == "item"
    is_terms = (is_plain or (kind or stated_kind(grid, roles)) is Kind.TERMS) and not repeats(
        grid, roles["item"]
    )
    if unknown and "headword" not in roles and not is_terms:
        problem = f"{_quoted(grid, unknown)} could hold headwords or items too."
        if repeats(grid, roles["item"]):
            roles |= {"headword": roles["item"], "item": unknown[0]}
        raise file_set.unsure(grid, roles, problem, ignorable=unknown)
    # A bare "pos" after the item may be the item's own. It is asked about if it splits a list.
    own = [c for c in tags if c < roles["item"] or header_keys(grid.header[c])[0] in ("headwordpos", "lpos")]
    return {"pos": own[0]} | roles if own and "headword" in roles else roles


def no_item(file_set: FileSet, grid: Grid, roles: Roles, words: list[int]) -> UnsureError:
    """Make the question of which column holds the items, suggesting the usual order for the columns of `words`."""
    free = [role for role in BY_PLACE.get(len(words), ()) if role not in roles]
    problem = "no header says which column holds the items."
    if len(words) > 1:
        problem += " If each column is a headword's list, save the table with a row for each item."
    suggested = dict(zip(reversed(free), reversed(words), strict=False))
    return file_set.unsure(grid, roles | suggested, problem, needs="item")


def _place_words(file_set: FileSet, grid: Grid, kind: Kind | None, roles: Roles, ignored: set[int]) -> None:
    """Give the headword and the item to the columns with the names of words."""
    keys = {
        column: key
        for column, cell in enumerate(grid.header)
        if column not in ignored and column not in roles.values()
        for key in reversed(header_keys(cell))
        if key in _GROUP
    }
    words = sorted(keys, key=lambda column: _GROUP[keys[column]])
    room = 1 if "headword" in roles or kind is Kind.TERMS else 2
    lemmas = [column for column in words if keys[column] == "lemma"]
    if lemmas and len(words) > room and "relation" not in roles:
        words.remove(roles.setdefault("lemma", lemmas[0]) if "lemma" not in roles else lemmas[0])
    groups = [_GROUP[keys[column]] for column in words]
    if groups == [0]:
        roles.setdefault("headword", words[0])
    elif len(words) == 1:
        roles["item"] = words[0]
    elif words:
        # With no kind, the lemma beside a term or a word could be its own, or its headword.
        own_lemma = words[0] in lemmas and groups[-1] == 2 and kind is None and "relation" not in roles
        in_order = len(words) == 2 and groups[0] < groups[1] and "headword" not in roles
        if in_order and (kind is not Kind.TERMS or groups[0] == 0 or "relation" in roles):
            roles.update(headword=words[0], item=words[1])
        if "item" not in roles or own_lemma:
            problem = f"it is not clear which of {_quoted(grid, sorted(words))} holds the items."
            raise file_set.unsure(grid, roles, problem, needs="item")


def _quoted(grid: Grid, columns: list[int]) -> str:
    return listed([grid.title(column) for column in columns])
