"""Systems that cannot be compared, named with the way to mend it."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from comparisons.method.pages.content import Pair
from comparisons.method.pages.diff import Differ, Sampled
from comparisons.method.pages.headwords import match_headwords
from comparisons.method.pages.index import Index
from comparisons.method.pages.items import key
from comparisons.method.pages.rules import MAX_PAGES, RulesError
from evalsite.core.errors import InputError
from evalsite.core.wording import counted, listed

FEW_HEADWORDS = 20
ODD_SHARE = 0.5
"""A system is pointed out if it has no more than this share of the headwords that the rest share."""
REFUSED_SHARE = 0.25


def odd_one_out(systems: Sequence[Index], shared: int) -> tuple[Index, int] | None:
    """Find the system that costs the rest of a ranking half of their shared headwords, and count those."""
    if len(systems) < 3 or shared > ODD_SHARE * sorted(len(each.headwords) for each in systems)[1]:
        return None
    lemmas = [{key(word.lemma) for word in each.headwords} for each in systems]

    def without(at: int) -> tuple[int, str]:
        return len(set.intersection(*lemmas[:at], *lemmas[at + 1 :])), systems[at].name

    odd = systems[max(range(len(systems)), key=without)]
    rest = len(match_headwords([each.headwords for each in systems if each is not odd]))
    return (odd, rest) if rest and shared <= ODD_SHARE * rest else None


def few_headwords(system: Index, has: int, of: int, whose: str, *, intended: bool = False) -> Iterator[str]:
    """Warn of a system that has half or less of the headwords, and refuse one that has only a handful."""
    lack = f"has {f'only {has:,}' if has else 'none'} of the {counted(of, 'headword')} {whose}."
    advice = "Check that it is the right file, with headwords written alike, or leave it out."
    if not has and len(system.headwords) == 1:
        advice = "It is one list, like a term list, and systems must all be of one kind."
    if not has:
        raise InputError(f"{system.label} {lack} {advice}")
    if has < FEW_HEADWORDS and has <= REFUSED_SHARE * of and not intended:
        raise RulesError(f"{system.label} {lack} {advice}")
    if has <= ODD_SHARE * of:
        yield f"{system.name} {lack} It is compared on those alone."


def nothing_shared(systems: Sequence[Index]) -> InputError:
    starts = "; ".join(
        f"{each.label} starts with {', '.join(word.lemma for word in islice(each.headwords, 3))}"
        for each in systems
    )
    message = f"The systems have no headword in common: {starts}."
    if any(len(each.headwords) == 1 for each in systems):
        message += " A file with no headwords takes its name as one. If it is a term list, choose that kind."
    return InputError(message)


def too_many_pages(pairs: int, *, terms: bool = False) -> RulesError:
    advice = "Lower the depth" if terms else f"Draw a sample of at most {MAX_PAGES // pairs:,} headwords"
    return RulesError(
        f"That would make over {MAX_PAGES:,} pages, the most that a comparison can have. {advice}."
    )


def identical(differ: Differ, sample: Sequence[Sampled], pair: Pair, *, narrowed: bool) -> InputError:
    """Name two systems that have no page, and a depth at which they would have one.

    `narrowed` says that the rules leave out headwords or relations, where they may differ too.
    """
    names = listed([differ.systems[system].label for system in pair])
    compared = f"all that is compared (the top {differ.depth:,})"
    problem = f"{names} are identical in {compared}, so there is nothing to vote on."
    depths = {depth for sampled in sample for depth in _differing_depths(differ, sampled, pair)}
    if deeper := [depth for depth in depths if depth > differ.depth]:
        return RulesError(f"{problem} They differ further down: set the depth to {min(deeper):,} or more.")
    if depths:
        return RulesError(f"{problem} Only their order differs, which shows at a depth of {max(depths):,}.")
    if narrowed:
        return RulesError(f"{problem} Check that they come from two systems, or compare more of them.")
    return InputError(f"{problem} Check that they come from two systems.")


def _differing_depths(differ: Differ, sampled: Sampled, pair: Pair) -> Iterator[int]:
    """Give, for each relation, the first rank at which two lists part, both above the cut and below it."""
    sketches = differ.sketches(sampled, set(pair))
    a, b = (sketches.get(system, {}) for system in pair)
    for relation in a.keys() & b.keys():
        both = zip_longest(a[relation].keys, b[relation].keys)
        ranks = [rank for rank, (ours, theirs) in enumerate(both, 1) if ours != theirs]
        yield from ranks[:1] + [rank for rank in ranks if rank > differ.depth][:1]
