"""Who may use each route. A route that is missing here fails the walk."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from classifier_study.method.results import TABLES as STUDY_TABLES
from comparisons.reports.downloads import DOWNLOADS, FIGURES
from evalsite.accounts import services as accounts
from tests.conftest import PASSWORD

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

SHOWN_TABLES = ("pages", "items", "evaluators")
SHOWN_FIGURES = [
    (name.removeprefix("figure-"), "svg")
    for name in FIGURES
    if "relations" not in name and "bands" not in name
]
FILES = [(name, formats[0]) for name, formats in DOWNLOADS.items() if name not in FIGURES]
STUDY_FILES = [(name, "csv") for name in STUDY_TABLES]
NEW_PASSWORD = {"password": "four unrelated words", "again": "four unrelated words"}
RULES_FORM = {"depth": 2, "seed": 0, "checks": 0, "click_cap": 99}
CLICK = json.dumps([{"type": "click", "page": 0, "id": "new", "slot": 0, "value": 1, "at": 1}])


def researcher(world):
    return world.users["researcher"].pk


def owners_token(world):
    return world.tokens["owner"][:15]


SITE = {
    "dashboard": Rule(SIGNED_IN),
    "healthz": Rule(ANYONE),
    "accounts:login": Rule(ANYONE),
    "accounts:logout": Rule(SIGNED_IN, changes=POST),
    # There is an admin already, and this is not the demo.
    "accounts:set-up": Rule(
        NOBODY,
        [(lambda world: accounts.set_up_path().split("/")[-2],)],
        posts("", username="x", **NEW_PASSWORD),
    ),
    "accounts:demo": Rule(NOBODY, [(PERSONAL,)]),
    "accounts:welcome": Rule(
        ANYONE, [(attrgetter("invitation"),)], posts("", **NEW_PASSWORD), link="invitation"
    ),
    "accounts:password": Rule(SIGNED_IN, changes=posts("", present=PASSWORD, **NEW_PASSWORD)),
    "accounts:people": Rule(ADMINS, changes=posts("", username="newcomer")),
    "accounts:person": Rule(ADMINS, [(researcher,)], posts("disable", "promote")),
    "workspace:share": Rule(MANAGERS, [(C,), (S,)], [*posts("revoke"), *posts("add", username="researcher")]),
    "api:tokens": Rule(SIGNED_IN, changes=posts("", name="script")),
    "api:docs": Rule(ANYONE),
    "api:schema": Rule(ANYONE),
}

COMPARISON_PAGES = {
    "evaluate": Rule(ANYONE, [(PERSONAL,)], link="personal"),
    "save": Rule(ANYONE, [(PERSONAL,)], [("POST", CLICK)], link="personal"),
    "more-pages": Rule(ANYONE, [(PERSONAL, 0)], link="personal"),
    "ending": Rule(ANYONE, [(PERSONAL,)], link="personal"),
    "join": Rule(ANYONE, [(attrgetter("comparison.open_token"),)], POST, link="open"),
    "new": Rule(SIGNED_IN),
    "setup": Rule(
        MANAGERS, [(DRAFT,), (C,)], posts("", **RULES_FORM) + posts("", open=1, count=1, **RULES_FORM)
    ),
    "skipped": Rule(MANAGERS, [(C, attrgetter("comparison.output_a_id"))]),
    "trial": Rule(MANAGERS, COMPARISONS),
    "evaluators": Rule(MANAGERS, COMPARISONS, posts("pause", "close", "revoke-link", "invite", count=1)),
    "links": Rule(MANAGERS, [(C,)]),
    "evaluator": Rule(MANAGERS, each(C, [1, 2]), posts("exclude", "revoke", "erase", reason="None")),
    "settings": Rule(MANAGERS, COMPARISONS, posts("duplicate", "delete")),
    "detail": Rule(READERS, COMPARISONS),
    "results-table": Rule(READERS, each(C, [*SHOWN_TABLES, "comments"])),
    "results-page": Rule(READERS, [(C, 1)]),
    "results-figure": Rule(READERS, each(C, SHOWN_FIGURES)),
    "download": Rule(READERS, each(C, FILES)),
    "export-all": Rule(ADMINS, [("csv",)]),
    "public": Rule(ANYONE, [(C_PUBLIC,), (attrgetter("draft.public_token"),)], link="results"),
    "public-table": Rule(ANYONE, each(C_PUBLIC, SHOWN_TABLES), link="results"),
    "public-page": Rule(ANYONE, [(C_PUBLIC, 1)], link="results"),
    "public-figure": Rule(ANYONE, each(C_PUBLIC, SHOWN_FIGURES), link="results"),
}

STUDY_PAGES = {
    "new": Rule(SIGNED_IN),
    "sample": Rule(SIGNED_IN, [("judgments",)]),
    "setup": Rule(MANAGERS, STUDIES),
    "skipped": Rule(MANAGERS, [(S, "documents")]),
    "manage": Rule(MANAGERS, STUDIES, posts("", name="Renamed")),
    "cancel": Rule(MANAGERS, [(RUNNING_S,)], POST),
    "again": Rule(MANAGERS, [(S,)], POST),
    "delete": Rule(MANAGERS, [(S,)], POST),
    "detail": Rule(READERS, STUDIES),
    "topics": Rule(READERS, [(S,)]),
    "topic": Rule(READERS, [(S, 1)]),
    "cost": Rule(READERS, [(S,)]),
    "figure": Rule(READERS, [(S, "ranking", "svg")]),
    "table": Rule(READERS, each(S, STUDY_FILES)),
    "summary": Rule(READERS, [(S,)]),
    "archive": Rule(READERS, [(S,)]),
    "public": Rule(ANYONE, [(S_PUBLIC,), (attrgetter("running_study.public_token"),)], link="results"),
    "public-figure": Rule(
        ANYONE, each(S_PUBLIC, [("ranking", "svg"), ("learning-curve", "svg")]), link="results"
    ),
}


def _any_work(kind, works):
    pk = works[0][0]
    return {
        f"{kind}-list": Rule(SIGNED_IN),
        f"{kind}-detail": Rule(READERS, works, [("PATCH", {"name": "Renamed"}), *DELETE], MANAGERS),
        f"{kind}-duplicate": Rule(MANAGERS, [(pk,)], POST),
        f"{kind}-setup": Rule(MANAGERS, works),
        f"{kind}-sharing": Rule(MANAGERS, works),
        f"{kind}-share": Rule(MANAGERS, [(pk,)], [("POST", {"username": "researcher"})]),
        f"{kind}-unshare": Rule(MANAGERS, [(pk, "colleague")], DELETE),
        f"{kind}-public-link": Rule(MANAGERS, [(pk,)], PUT + DELETE),
    }


API = {
    "dashboard-list": Rule(SIGNED_IN),
    "output-list": Rule(SIGNED_IN),
    "token-list": Rule(SIGNED_IN),
    "token-detail": Rule(frozenset({"owner"}), [(owners_token,)], DELETE),
    "account-me": Rule(SIGNED_IN),
    "account-list": Rule(ADMINS, changes=[("POST", {"username": "newcomer"})]),
    "account-detail": Rule(ADMINS, [(researcher,)], [("PATCH", {"admin": True})]),
    "account-password-link": Rule(ADMINS, [(researcher,)]),
    **_any_work("comparison", COMPARISONS),
    "comparison-rules": Rule(MANAGERS, [(DRAFT,)], [("PATCH", {"depth": 2})]),
    "comparison-planned-pages": Rule(MANAGERS, [(DRAFT,)]),
    "comparison-rename-system": Rule(MANAGERS, [(C, "a")], [("PUT", {"name": "Renamed"})]),
    "comparison-correct": Rule(MANAGERS, [(DRAFT, "a")], PUT),
    "comparison-skipped": Rule(MANAGERS, [(C, "a")]),
    "comparison-open": Rule(MANAGERS, [(DRAFT,)], POST),
    "comparison-pause": Rule(MANAGERS, [(C,)], POST),
    "comparison-close": Rule(MANAGERS, [(C,)], POST),
    "comparison-settings": Rule(MANAGERS, [(C,)], [("PATCH", {"practice": True})]),
    "comparison-open-link": Rule(MANAGERS, [(C,)], PUT + DELETE),
    "evaluator-list": Rule(MANAGERS, [(C,)], [("POST", {"count": 1})]),
    "evaluator-detail": Rule(MANAGERS, [(C, 2)], [("PATCH", {"revoked": True}), *DELETE]),
    "results-result": Rule(READERS, [(C,)]),
    "results-page": Rule(READERS, [(C, 1)]),
    "results-export": Rule(READERS, each(C, FILES)),
    "results-tallies": Rule(ADMINS, [("csv",)]),
    **_any_work("study", STUDIES),
    "study-settings": Rule(MANAGERS, [(DRAFT_S,)], [("PUT", {"authority": "junior"})]),
    "study-correct": Rule(MANAGERS, [(DRAFT_S, "judgments")], PUT),
    "study-skipped": Rule(MANAGERS, [(S, "documents")]),
    "study-start": Rule(MANAGERS, [(DRAFT_S,)], POST),
    "study-cancel": Rule(MANAGERS, [(RUNNING_S,)], POST),
    "study-report": Rule(READERS, [(S,)]),
    "study-topics": Rule(READERS, [(S,)]),
    "study-disputes": Rule(READERS, [(S, 1)]),
    "study-cost": Rule(READERS, [(S,)]),
    "study-table": Rule(READERS, each(S, STUDY_FILES)),
    "study-figure": Rule(READERS, [(S, "ranking", "svg")]),
    "study-archive": Rule(READERS, [(S,)]),
}

RULES = SITE | {
    f"{namespace}:{name}": rule
    for namespace, rules in [
        ("comparisons", COMPARISON_PAGES),
        ("classifier_study", STUDY_PAGES),
        ("v1", API),
    ]
    for name, rule in rules.items()
}


def secrets(world):
    """Each secret, and who may see it: roles, or the holders of a kind of link."""
    comparison, people = world.comparison, [world.evaluator, world.rival, world.revoked]
    private = [
        "Private Label",
        "private-participant",
        "Private Employer",
        "Private comment",
        "Private reason",
    ]
    return {
        **dict.fromkeys([comparison.secret, world.invitation, *world.tokens.values()], NOBODY),
        **{user.password: NOBODY for user in world.users.values()},
        **{user.auth_token_set.get().digest: NOBODY for user in world.users.values()},
        **{f"Script of {name}": {name} for name in world.users},
        "invited-person": ADMINS | {"invitation"},
        **{each.token: MANAGERS for each in people},
        **dict.fromkeys([comparison.open_token, comparison.public_token, world.study.public_token], MANAGERS),
        "CODE-FOR-PAYMENT": MANAGERS,
        **dict.fromkeys([*private, "Privatetext", "Privateassessor"], READERS),
        **dict.fromkeys([*comparison.system_names, world.study.name], READERS | {"results"}),
    }
