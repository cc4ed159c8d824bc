"""Which relation of one system is which of the others: by name, by content, or by the researcher's word."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from comparisons.method.pages.headwords import Forms, match_headwords
from comparisons.method.pages.index import Index
from comparisons.method.pages.items import key
from comparisons.method.pages.overlap import Member, best_matches
from comparisons.method.pages.relations import with_placeholder
from comparisons.method.pages.rules import Rules, RulesError


@dataclass(frozen=True)
class Relation:
    """A row of the pairing: its name in system A, in B and in any further ones. None where one has no partner."""

    a: str | None
    b: str | None
    by: str
    """"name", "content", "choice", or "" for no partner."""
    dice: float | None = None
    left_out: bool = False
    further: list[str | None] = field(default_factory=list)
    settled_name: str | None = None
    """The name from an earlier round, which a later system does not change."""

    @property
    def names(self) -> list[str | None]:
        return [self.a, self.b, *self.further]

    @property
    def name(self) -> str:
        """One name for every page, whichever system comes first."""
        given = (name for name in self.names if name is not None)
        return self.settled_name or min(given, key=lambda name: (len(name), name))


@dataclass(eq=False)
class _Row:
    names: dict[int, str]
    fixed: int = 0
    """The systems before this position are as the researcher, or an earlier round, put them."""
    by: str = "name"
    dice: float | None = None

    def has_room_for(self, systems: Collection[int]) -> bool:
        return all(system >= self.fixed and system not in self.names for system in systems)

    def can_join(self, other: _Row) -> bool:
        return self.has_room_for(other.names) and other.has_room_for(self.names)


def pair_relations(
    systems: Sequence[Index], shared: Sequence[Forms], depth: int, rules: Rules
) -> list[Relation]:
    """Pair the relations of the shared headwords, in an order that favours no system."""
    places = _places(systems, shared)
    known = {key(name) for _, name in places}
    left_out = {_known(name, known) for name in rules.leave_out}
    rows = _by_name(places, rules.chosen_rows, len(systems))
    _join_by_content(rows, systems, shared, depth, rules.match_case)

    def place(row: _Row) -> tuple[float, str, int, list[str]]:
        total, count = map(sum, zip(*(places[member] for member in row.names.items()), strict=True))
        names = sorted(row.names.values(), key=lambda name: (len(name), name))
        return total / count, names[0], -row.fixed, names

    return [_relation(row, len(systems), left_out) for row in sorted(rows, key=place)]


def drop_unknown_choices(systems: Sequence[Index], rules: Rules) -> Rules:
    """Keep those of the researcher's choices whose relations the systems have, after their files have changed."""
    if not (rules.chosen_rows or rules.leave_out):
        return rules
    shared = match_headwords([system.headwords for system in systems])
    known = {(system, key(name)) for system, name in _places(systems, shared)}

    def has(name: str, among: Iterable[int]) -> bool:
        return any((system, key(with_placeholder(name))) in known for system in among)

    def fits(row: Sequence[str]) -> bool:
        return len(row) <= len(systems) and all(has(name, [at]) for at, name in enumerate(row) if name)

    return replace(
        rules,
        pairs=dict(filter(fits, rules.pairs.items())),
        pairing=list(filter(fits, rules.pairing)),
        leave_out=[name for name in rules.leave_out if has(name, range(len(systems)))],
    )


def with_partner(rows: list[list[str]], row: Sequence[str], system: int, name: str) -> list[list[str]]:
    """Fix a row of the pairing with this relation of one system, or none, taking it from any row that had it."""

    def is_same(other: list[str]) -> bool:
        return any(a and a == b for at, (a, b) in enumerate(zip(row, other, strict=False)) if at != system)

    earlier = next(filter(is_same, rows), [])
    changed = [*earlier, *row[len(earlier) :]]
    changed[system] = name
    others = [other for other in rows if not is_same(other)]
    others = [
        ["" if (at, each) == (system, name) else each for at, each in enumerate(other)] for other in others
    ]
    return [*filter(any, others), changed]


def extend_pairing(
    earlier: list[Relation], systems: Sequence[Index], shared: Sequence[Forms], depth: int, rules: Rules
) -> list[Relation]:
    """Give a pairing a column for the last system. Its rows keep their places, and new ones follow."""
    chosen = {tuple(row[:-1]): row for row in rules.chosen_rows if len(row) == len(systems)}
    settled = [tuple(name or "" for name in relation.names) for relation in earlier]
    rows = [chosen.pop(names, list(names)) for names in settled if any(names)]
    alone = [row for names, row in chosen.items() if not any(names)]
    found = pair_relations(systems, shared, depth, replace(rules, pairs={}, pairing=rows + alone))
    by_names = {tuple(each.names[:-1]): each for each in found}
    extended = []
    for old in earlier:
        new = by_names[tuple(old.names)]
        how = new if new.names[-1] is not None else old
        extended.append(replace(new, by=how.by, dice=how.dice, settled_name=old.name))
    return extended + [each for each in found if all(name is None for name in each.names[:-1])]


def _relation(row: _Row, systems: int, left_out: set[str]) -> Relation:
    a, b, *further = (row.names.get(system) for system in range(systems))
    is_left_out = any(key(name) in left_out for name in row.names.values())
    return Relation(a, b, row.by if len(row.names) > 1 else "", row.dice, is_left_out, further)


def _places(systems: Sequence[Index], shared: Sequence[Forms]) -> dict[Member, list[int]]:
    """Give each relation the sum and the number of its places in its system's sketches."""
    places: dict[Member, list[int]] = defaultdict(lambda: [0, 0])
    for position, system in enumerate(systems):
        orders = Counter(tuple(system.relations(word)) for forms in shared if (word := forms[position]))
        for order, count in orders.items():
            for place, name in enumerate(order):
                places[position, name][0] += place * count
                places[position, name][1] += count
    return places


def _known(name: str, known: Collection[str]) -> str:
    found = key(with_placeholder(name))
    if found not in known:
        raise RulesError(
            f"There is no relation “{name}” to pair or leave out. The pairing lists their names."
        )
    return found


def _by_name(members: Collection[Member], chosen: list[list[str]], systems: int) -> list[_Row]:
    free: list[dict[str, str]] = [{} for _ in range(systems)]
    for system, name in members:
        free[system][key(name)] = name
    if any(len(row) > systems for row in chosen):
        raise RulesError(f"A row of the pairing has more relations than there are systems ({systems}).")
    rows = [
        _Row(
            {at: free[at].pop(_known(name, free[at])) for at, name in enumerate(row) if name},
            len(row),
            "choice",
        )
        for row in chosen
        if any(row)
    ]
    for row in rows:
        for each in sorted({key(name) for name in row.names.values()}):
            for system in range(row.fixed, systems):
                if each in free[system] and system not in row.names:
                    row.names[system], row.by = free[system].pop(each), "name"
    for each in sorted({each for names in free for each in names}):
        rows.append(_Row({system: names[each] for system, names in enumerate(free) if each in names}))
    return rows


def _join_by_content(
    rows: list[_Row], systems: Sequence[Index], shared: Sequence[Forms], depth: int, match_case: bool
) -> None:
    """Join rows whose relations are each other's best match between two systems, the most alike first."""
    open_rows = [row for row in rows if len(row.names) < len(systems)]
    pairs = {
        (min(a, b), max(a, b))
        for one, other in combinations(open_rows, 2)
        if one.can_join(other)
        for a in one.names
        for b in other.names
    }
    if not pairs:
        return
    row_of = {member: row for row in rows for member in row.names.items()}
    matches = best_matches(systems, shared, pairs, depth, match_case)
    for dice, a, b in sorted(matches, key=lambda match: (-match[0], sorted([match[1][1], match[2][1]]))):
        one, other = row_of[a], row_of[b]
        if one.can_join(other):
            one.names |= other.names
            one.fixed, one.by, one.dice = max(one.fixed, other.fixed), "content", dice
            row_of |= dict.fromkeys(other.names.items(), one)
            rows.remove(other)
