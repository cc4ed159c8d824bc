"""How to say who may use a route."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

ROLES = ("stranger", "evaluator", "researcher", "colleague", "owner", "admin")
ANYONE, SIGNED_IN, READERS, MANAGERS, ADMINS, NOBODY = (
    frozenset(ROLES[first:]) for first in (0, 2, 3, 4, 5, 6)
)


@dataclass
class Rule:
    who: frozenset[str]
    targets: Sequence[tuple] = ((),)
    """The arguments of each address to try. A function among them is given the world."""
    changes: Sequence[tuple[str, dict | str | Callable]] = ()
    """Methods and bodies that change something at the first address, when sent by someone who may."""
    who_changes: frozenset[str] | None = None
    """Who may use methods other than GET and HEAD, if not `who`."""
    link: str = field(default="", kw_only=True)
    """The kind of link whose token, the first argument, is the only credential."""


def posts(*actions, **fields):
    return [("POST", {"action": action, **fields}) for action in actions]


def each(start, rests):
    return [(start, *rest) if isinstance(rest, tuple) else (start, rest) for rest in rests]


C, DRAFT, S, DRAFT_S, RUNNING_S = (
    attrgetter(f"{name}.pk") for name in ("comparison", "draft", "study", "draft_study", "running_study")
)
C_PUBLIC, S_PUBLIC = attrgetter("comparison.public_token"), attrgetter("study.public_token")
PERSONAL = attrgetter("evaluator.token")
COMPARISONS, STUDIES = [(C,), (DRAFT,)], [(S,), (DRAFT_S,), (RUNNING_S,)]
POST, PUT, DELETE = ([(method, {})] for method in ("POST", "PUT", "DELETE"))


def any_work(kind, works):
    pk = works[0][0]
    return {
        f"v1:{kind}-list": Rule(SIGNED_IN),
        f"v1:{kind}-detail": Rule(READERS, works, [("PATCH", {"name": "Renamed"}), *DELETE], MANAGERS),
        f"v1:{kind}-duplicate": Rule(MANAGERS, [(pk,)], POST),
        f"v1:{kind}-setup": Rule(MANAGERS, works),
        f"v1:{kind}-sharing": Rule(MANAGERS, works),
        f"v1:{kind}-share": Rule(MANAGERS, [(pk,)], [("POST", {"username": "researcher"})]),
        f"v1:{kind}-unshare": Rule(MANAGERS, [(pk, "colleague")], DELETE),
        f"v1:{kind}-public-link": Rule(MANAGERS, [(pk,)], PUT + DELETE),
    }
