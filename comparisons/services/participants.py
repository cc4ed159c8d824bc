"""The id that a recruiting site adds to the open link."""

import re
from collections.abc import Mapping
from typing import NamedTuple

MAX_ID = 100
PLATFORMS = {
    "prolific_pid": ("prolific", re.compile("[0-9a-f]{24}")),
    "workerid": ("mturk", re.compile("A[0-9A-Z]{9,24}")),
}
"""By parameter: the platform, and the form of its ids, which are too long to guess."""
PARAMETERS = (*PLATFORMS, "participant_id", "participantid", "participant", "pid")
_PLACEHOLDER = re.compile(r"\$?\{.*\}|%\w+%|\[%?\w+%?\]")


class Participant(NamedTuple):
    """A recruited person's id. Only one with a platform brings them back on another device."""

    id: str = ""
    platform: str = ""


def from_query(query: Mapping[str, object]) -> Participant:
    """Pick the id from a link's parameters: a platform's own first. An unfilled placeholder is no id."""
    given = {
        name.lower(): "".join(filter(str.isprintable, str(value))).strip() for name, value in query.items()
    }
    for name, (platform, form) in PLATFORMS.items():
        if form.fullmatch(given.get(name, "")):
            return Participant(given[name], platform)
    ids = (given[name] for name in PARAMETERS if given.get(name) and not _PLACEHOLDER.fullmatch(given[name]))
    return Participant(next(ids, "")[:MAX_ID])
