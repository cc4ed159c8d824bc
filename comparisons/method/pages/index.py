"""A system's lists by headword and relation. Only their places are held, so the lists can stay on disk."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from statistics import quantiles
from sys import intern

from comparisons.method.output import Kind, RankedList
from comparisons.method.pages.headwords import Headword
from comparisons.method.pages.items import distinct, key, readable
from comparisons.method.pages.relations import with_placeholder, without_headword
from comparisons.method.pages.rules import DEFAULT_DEPTH, Rules

DETAILS = ("scores", "frequencies", "examples")
SCORES_KEPT = 20_000
SCORES_NEEDED = 10


class Index:
    """One system's headwords and relations, each with the place of its list."""

    def __init__(
        self, name: str, kind: Kind, lists: Sequence[RankedList], rules: Rules, files: str = ""
    ) -> None:
        self.name, self.kind, self.lists = name, kind, lists
        self.label = f"{name} ({files})" if files else name
        """What a refusal calls it."""
        self.headwords: dict[Headword, tuple[int, ...]] = {}
        """The places of each headword's lists."""
        self.longest = 0
        """The length of the longest list without repeats, up to the depth."""
        self.details: set[str] = set()
        """Those of `DETAILS` that the system gives."""
        self.scores: list[float] = []
        """Those of the first lists, down to the depth, if scores are to be shown."""
        self._relations: list[str] = []
        users: dict[str, set[str]] = defaultdict(set)
        depth = rules.depth or DEFAULT_DEPTH[kind]
        for place, ranked in enumerate(lists):
            word = Headword(intern(ranked.headword), intern(ranked.pos))
            self.headwords[word] = (*self.headwords.get(word, ()), place)
            self._relations.append(intern(ranked.relation))
            if len(users[ranked.relation]) < 2:
                users[ranked.relation].add(word.lemma)
            if self.longest < min(depth, len(ranked.items)):
                self.longest = max(self.longest, len(distinct(ranked, rules.match_case, depth)))
            self.details.update(detail for detail in DETAILS if any(getattr(ranked, detail)))
            if rules.show_scores and len(self.scores) < SCORES_KEPT:
                self.scores += [score for score in ranked.scores[:depth] if score is not None]
        self._names = self._general_names(users)

    def _general_names(self, users: dict[str, set[str]]) -> dict[str, str]:
        """Give each relation its name with X in place of the headword, in one spelling."""
        names, spellings = {}, dict[str, str]()
        for relation, (headword, *others) in users.items():
            name = with_placeholder(relation) or ("collocates" if self.kind == Kind.SKETCH else "")
            # A name that several headwords use cannot be spelling out one of them.
            name = name if others else without_headword(name, readable(headword))
            names[relation] = spellings.setdefault(key(name), name)
        return names

    def relations(self, word: Headword) -> dict[str, int]:
        """Name a headword's relations in file order, each with the place of its list."""
        found: dict[str, int] = {}
        for place in self.headwords[word]:
            name = self._names[self._relations[place]]
            while name in found:
                name += "′"
            found[name] = place
        return found


def scales_differ(systems: Sequence[Index]) -> bool:
    """Tell whether one system's median score lies outside the middle eight tenths of another's."""
    deciles = [quantiles(system.scores, n=10) for system in systems if len(system.scores) >= SCORES_NEEDED]
    return any(not other[0] <= one[4] <= other[8] for one, other in permutations(deciles, 2))
