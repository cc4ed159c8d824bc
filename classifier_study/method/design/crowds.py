"""Merging assessors by majority under a new name."""

from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from classifier_study.method.design.collection import Collection, in_order
from classifier_study.method.design.labels import signs
from classifier_study.method.settings import Settings
from evalsite.core.errors import InputError
from evalsite.core.wording import by_name, listed


def merge_crowds(collection: Collection, settings: Settings) -> Collection:
    """Replace the members of each group in `settings.merge` with one assessor, who gives their majority."""
    group_of = _groups(collection.assessors, settings)
    assessors = by_name({group_of.get(name, name) for name in collection.assessors})
    if len(assessors) < 2:
        raise InputError(f"Every assessor is merged into {assessors[0]}. Keep the authority apart.")
    index = {name: number for number, name in enumerate(assessors)}
    renumbered = np.array([index[group_of.get(name, name)] for name in collection.assessors], np.int32)
    voters = renumbered[collection.judgments[2]]
    meaning = signs(collection.labels, settings)
    alone = ~np.isin(voters, [index[group] for group in settings.merge])
    parts = [collection.judgments[:, alone]]
    parts[0][2] = voters[alone]
    for group in settings.merge:
        parts.append(_majority(collection.judgments[:, voters == index[group]], meaning, settings))
        parts[-1][2] = index[group]
    return replace(collection, assessors=assessors, judgments=in_order(np.hstack(parts)))


def _groups(assessors: list[str], settings: Settings) -> dict[str, str]:
    """Find each merged assessor's group. A pattern passes over the authority and those who are left out."""
    spared = {name.casefold() for name in (settings.authority, *settings.leave_out)}
    known = {name.casefold(): name for name in assessors}
    group_of: dict[str, str] = {}
    for group in settings.merge:
        for given in settings.members(group):
            key = given.casefold()
            found = [key] if key in known else [k for k in known if k not in spared and fnmatchcase(k, key)]
            if not found:
                raise InputError(
                    f"No assessor to merge matches “{given}”. There are {listed(assessors, 20)}."
                )
            if key in spared and key != group.casefold():
                raise InputError(f"{given} is the authority or is left out, and so cannot be merged.")
            for name in map(known.__getitem__, found):
                if group_of.setdefault(name, group) != group:
                    raise InputError(f"{name} is in both {group_of[name]} and {group}. Choose one.")
    for group in settings.merge:
        if group.casefold() in known and known[group.casefold()] not in group_of:
            raise InputError(
                f"There is an assessor called {group} already. Give the merged one another name."
            )
    return group_of


def _majority(
    judgments: NDArray[np.int32], meaning: NDArray[np.int8], settings: Settings
) -> NDArray[np.int32]:
    """Keep one judgment for each topic and document: the middle one on the side with more votes. A tie has none.

    A member votes once on a document, and not at all if they called it both relevant and irrelevant.
    """
    sides = meaning[judgments[3]]
    new_vote = np.diff(judgments[:3], prepend=-1).any(axis=0)
    starts = np.flatnonzero(new_vote)
    if not len(starts):
        return judgments
    votes = (np.maximum.reduceat(sides, starts) > 0).astype(int) - (np.minimum.reduceat(sides, starts) < 0)
    new_case = np.diff(judgments[:2], prepend=-1).any(axis=0)
    cases = np.cumsum(new_case) - 1
    lead = np.bincount(cases[starts], votes)
    if settings.unjudged == "irrelevant" and not (sides < 0).any():
        # These members list only what is relevant, so each who left a document out voted against it.
        members = np.bincount(np.unique(judgments[[0, 2]], axis=1)[0])
        lead = 2 * lead - members[judgments[0, new_case]]
    winning = np.flatnonzero(sides * lead[cases] > 0)
    winning = winning[np.lexsort((judgments[3, winning], cases[winning]))]
    _, first, count = np.unique(cases[winning], return_index=True, return_counts=True)
    return judgments[:, winning[first + (count - 1) // 2]]
