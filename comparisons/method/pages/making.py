"""From two to twelve outputs to a round's pages: one for each sampled headword and pair of systems that differ."""

import random
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import combinations

from comparisons.method.output import Kind
from comparisons.method.pages import refusals, sampling
from comparisons.method.pages.checks import make_checks, model_page
from comparisons.method.pages.content import PageContent, Pair
from comparisons.method.pages.diff import Differ, Sampled, band, bands_needed
from comparisons.method.pages.headwords import Match, find_in, match_headwords, shown
from comparisons.method.pages.index import Index
from comparisons.method.pages.page_set import EncodedPages, PageSet, Place, encode
from comparisons.method.pages.pairing import extend_pairing, pair_relations
from comparisons.method.pages.preview import Preview, RoundCounter, SystemPreview
from comparisons.method.pages.rules import DEFAULT_DEPTH, MAX_PAGES, Rules, RulesError
from comparisons.method.pages.sampling import Traits
from comparisons.method.pages.selection import Selection
from comparisons.method.pages.workload import propose, seconds_a_page
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Progress, no_progress
from evalsite.core.wording import counted

PROBE = 200
"""This many headwords are compared to foresee the number and the length of all the pages."""
SCORES_WITHHELD = (
    "Scores are not shown: the systems' scales differ, so their figures would give the sides away."
)

SubjectPages = list[tuple[Place, PageContent]]


def make_pages(
    systems: Sequence[Index],
    rules: Rules,
    strata: Iterable[Traits] | None = None,
    progress: Progress = no_progress,
) -> tuple[PageSet, Preview]:
    """Make the first round: every pair of systems, on the headwords that all of them have."""
    matches, warnings = _shared_headwords(systems, rules)
    candidates, not_found = sampling.candidates(matches, systems[0].kind, rules)
    groups = sampling.stratify(candidates, strata)
    depth = rules.depth or min(system.longest for system in systems)
    selection = Selection(
        depth=depth,
        depth_dropped=rules.depth is None and depth < DEFAULT_DEPTH[systems[0].kind],
        pairing=pair_relations(systems, matches, depth, rules),
        shared=len(matches),
        only=[len(system.headwords) - len(matches) for system in systems],
        not_sampled=0,
        not_found=not_found,
        unstratified=len(candidates) - sum(len(group.places) for group in groups),
    )
    preview = Preview(
        selection, 0, [SystemPreview() for _ in systems], [*_selection_warnings(selection), *warnings]
    )
    maker = _RoundMaker(systems, list(combinations(range(len(systems)), 2)), rules, preview)
    if rules.evaluators and rules.minutes:
        size = min(PROBE, len(candidates))
        probe = [Sampled(shown(candidates[at]), candidates[at]) for at in sampling.draw(groups, size, 0)[0]]
        maker.propose(probe, rules.evaluators, rules.minutes, len(candidates) - selection.unstratified)
    drawn, selection.strata = sampling.draw(
        groups, rules.sample_size or selection.proposed_sample, rules.seed
    )
    selection.not_sampled = len(matches) - len(drawn)
    sample = [Sampled(shown(candidates[at]), candidates[at], stratum) for at, stratum in drawn.items()]
    pages = maker.make(sample, progress)
    selection.identical = 0 if maker.terms else len(sample) - preview.subjects[0]
    return pages, preview


def add_pages(
    systems: Sequence[Index],
    rules: Rules,
    earlier: Preview,
    against: int | None = None,
    strata: Iterable[Traits] | None = None,
    progress: Progress = no_progress,
) -> tuple[PageSet, Preview]:
    """Make a new round: the last system against one earlier system or each, on the sampled headwords that it has."""
    preview, new = deepcopy(earlier), len(systems) - 1
    selection = preview.account
    founders = len(systems) - len(preview.subjects)
    matches = match_headwords([system.headwords for system in systems[:founders]])
    later = [find_in(matches, system.headwords) for system in systems[founders:]]
    forms = {match: (*match, *(found.get(match) for found in later)) for match in matches}
    candidates, _ = sampling.candidates(matches, systems[0].kind, rules)
    size = rules.sample_size or selection.proposed_sample
    drawn, _ = sampling.draw(sampling.stratify(candidates, strata), size, rules.seed)
    sample = [Sampled(shown(candidates[at]), forms[candidates[at]], stratum) for at, stratum in drawn.items()]
    rivals = range(new) if against is None else [against]
    covered = sum(
        bool(sampled.forms[new]) and any(sampled.forms[rival] for rival in rivals) for sampled in sample
    )
    preview.warnings = list(refusals.few_headwords(systems[new], covered, len(sample), "that are compared"))
    _check_length(systems[new], selection.depth, rules)
    selection.pairing = extend_pairing(
        selection.pairing, systems, list(forms.values()), selection.depth, rules
    )
    selection.only.append(len(systems[new].headwords) - len(later[-1]))
    preview.systems.append(SystemPreview())
    maker = _RoundMaker(systems, [(rival, new) for rival in rivals], rules, preview)
    try:
        maker.refuse_identical(sample, [(rival, new) for rival in range(new)])
        return maker.make(sample, progress), preview
    except RulesError as error:
        raise InputError(f"{error} Those settings are frozen here: change them in a duplicate.") from error


def _shared_headwords(systems: Sequence[Index], rules: Rules) -> tuple[list[Match], list[str]]:
    matches, warnings = match_headwords([system.headwords for system in systems]), list[str]()
    if odd := refusals.odd_one_out(systems, len(matches)):
        whose, intended = "that the other systems share", bool(rules.headwords)
        warnings += refusals.few_headwords(odd[0], len(matches), odd[1], whose, intended=intended)
    if not matches:
        raise refusals.nothing_shared(systems)
    return matches, warnings


def _selection_warnings(selection: Selection) -> Iterator[str]:
    if selection.unstratified:
        yield f"Left out because the table of strata lacks them: {counted(selection.unstratified, 'headword')}."
    if selection.depth_dropped:
        yield (
            f"The depth is {selection.depth:,}, because one system's longest list is that long. "
            "Otherwise the size of an export would pass for a difference between the systems."
        )


def _check_length(system: Index, depth: int, rules: Rules) -> None:
    if rules.depth is None and system.longest < depth:
        raise InputError(
            f"The longest list of {system.label} has {counted(system.longest, 'item')}, and the top {depth:,} are "
            "compared, so the size of its export would pass for a difference. Export longer lists, or add it to "
            "a duplicate of this comparison."
        )


class _RoundMaker:
    """Makes the pages of some pairs, and adds them to a preview as its next round."""

    def __init__(self, systems: Sequence[Index], pairs: list[Pair], rules: Rules, preview: Preview) -> None:
        self.differ, self.counter = Differ(systems, rules, preview.account), RoundCounter(preview, pairs)
        self.pairs, self.rules, self.preview = pairs, rules, preview
        self.names = [system.name for system in systems]
        self.terms = systems[0].kind == Kind.TERMS

    def propose(self, probe: Sequence[Sampled], evaluators: int, minutes: int, available: int) -> None:
        """Note the sample and the quota that fit the evaluators' time."""
        subjects = [[page for _, page in pages] for pages in self._subjects(probe, counting=False)]
        pages = [page for pages in subjects for page in pages]
        items = sum(len(page.items()) for page in pages)
        with_page = max(1, sum(map(bool, subjects))) / max(1, len(subjects))
        size, quota = propose(
            evaluators, minutes, seconds_a_page(len(pages), items), self.rules.checks, with_page
        )
        self.preview.account.proposed_quota = quota
        if not self.terms:
            self.preview.account.proposed_sample = min(size, available, MAX_PAGES // len(self.pairs))

    def make(self, sample: Sequence[Sampled], progress: Progress) -> PageSet:
        self._refuse_too_many(sample)
        made, models = PageSet(), []
        for pages in filter(None, self._subjects(sample, progress=progress)):
            self.preview.subjects[-1] += 1
            for place, page in pages:
                made.places.append(place)
                made.pages.append(encode(page))
                self.counter.pairs[place.a, place.b].pages += 1
            if self.rules.checks:
                contents = [page for _, page in pages]
                models.append(made.pages[-1] if len(self.pairs) == 1 else encode(model_page(contents)))
            if self.preview.pages + len(made.pages) > MAX_PAGES:
                raise refusals.too_many_pages(len(self.pairs), terms=self.terms)
        self.refuse_identical(
            sample, [pair for pair, counts in self.counter.pairs.items() if not counts.pages]
        )
        seed = self.rules.seed + len(self.preview.subjects) - 1
        made.checks = [encode(check) for check in make_checks(EncodedPages(models), self.rules.checks, seed)]
        self.preview.pages += len(made.pages)
        self.preview.account.near_misses = [system.near_misses for system in self.preview.systems]
        self.preview.warnings += self.counter.warnings(self.names)
        if self.differ.scores_withheld:
            self.preview.warnings.append(SCORES_WITHHELD)
        return made

    def refuse_identical(self, sample: Sequence[Sampled], pairs: list[Pair]) -> None:
        selection = self.preview.account
        narrowed = selection.not_sampled > 0 or any(relation.left_out for relation in selection.pairing)
        for pair in pairs:
            if not any(
                diff.content.rows for sampled in sample for diff in self.differ.diffs(sampled, [pair])
            ):
                raise refusals.identical(self.differ, sample, pair, narrowed=narrowed)

    def _refuse_too_many(self, sample: Sequence[Sampled]) -> None:
        """Refuse at once where a probe leaves no doubt. Otherwise the pages are counted as they are made."""
        room = MAX_PAGES - self.preview.pages
        if len(sample) * len(self.pairs) > room:
            probe = random.Random(0).sample(sample, min(PROBE, len(sample)))
            found = [len(pages) for pages in self._subjects(probe, counting=False)]
            # The tenth is far more than the probe's error, unless it has met only a few pages.
            if sum(found) >= len(probe) / 2 and 0.9 * sum(found) / len(probe) * len(sample) > room:
                raise refusals.too_many_pages(len(self.pairs))

    def _subjects(
        self, sample: Sequence[Sampled], *, counting: bool = True, progress: Progress = no_progress
    ) -> Iterator[SubjectPages]:
        """Give the pages of each headword, or of each band of terms. A subject may have none."""
        for number, sampled in enumerate(sample):
            progress(number / len(sample))
            diffs = self.differ.diffs(sampled, self.pairs)
            for diff in diffs if counting else ():
                self.counter.add(diff, sampled.stratum)
            whole = {diff.pair: diff.content for diff in diffs}
            for subject, pages in self._bands(whole) if self.terms else [(number, whole)]:
                yield [
                    (Place(subject, *pair, sampled.stratum), self.differ.blinded(page))
                    for pair, page in pages.items()
                    if page.rows
                ]

    def _bands(self, terms: dict[Pair, PageContent]) -> Iterator[tuple[int, dict[Pair, PageContent]]]:
        """Spread every pair's terms over as many bands as the largest pair needs.

        A later round keeps the first round's bands if its terms fit them. Otherwise its bands are new subjects.
        """
        needed, earlier = max(map(bands_needed, terms.values())), self.preview.subjects[:-1]
        bands = max([needed, *earlier[:1]])
        first = sum(earlier) if earlier and bands > earlier[0] else 0
        for number in range(bands):
            yield first + number, {pair: band(page, number, bands) for pair, page in terms.items()}
        for counts in self.counter.pairs.values():
            counts.subjects = earlier[0] if earlier else bands
