import json
from operator import attrgetter

from comparisons.views.welcome import wording
from tests.site.access.rule import (
    ANYONE,
    COMPARISONS,
    DELETE,
    MANAGERS,
    PERSONAL,
    C,
    Rule,
    each,
    posts,
)

START = {"wording": wording("", "Employer\nExpertise | linguist | other")}
CLICK = json.dumps([{"type": "click", "page": 0, "id": "new", "slot": 0, "value": 1, "at": 1}])


RULES = {
    "comparisons:evaluate": Rule(ANYONE, [(PERSONAL,)], link="personal"),
    "comparisons:save": Rule(ANYONE, [(PERSONAL,)], [("POST", CLICK)], link="personal"),
    "comparisons:more-pages": Rule(ANYONE, [(PERSONAL, 0)], link="personal"),
    "comparisons:ending": Rule(ANYONE, [(PERSONAL,)], link="personal"),
    "comparisons:lines": Rule(ANYONE, [(PERSONAL,)], link="personal"),
    "comparisons:trial-lines": Rule(MANAGERS, COMPARISONS),
    "comparisons:join": Rule(
        ANYONE, [(attrgetter("comparison.open_token"),)], [("POST", START)], link="open"
    ),
    "comparisons:trial": Rule(MANAGERS, COMPARISONS),
    "comparisons:evaluators": Rule(
        MANAGERS, COMPARISONS, posts("pause", "close", "revoke-link", "invite", count=1)
    ),
    "comparisons:links": Rule(MANAGERS, [(C,)]),
    "comparisons:evaluator": Rule(
        MANAGERS, each(C, [1, 2]), posts("exclude", "revoke", "erase", reason="None")
    ),
    "comparisons:settings": Rule(MANAGERS, COMPARISONS, posts("duplicate", "delete")),
    "v1:evaluator-list": Rule(MANAGERS, [(C,)], [("POST", {"count": 1})]),
    "v1:evaluator-detail": Rule(MANAGERS, [(C, 2)], [("PATCH", {"revoked": True}), *DELETE]),
}
