from tests.site.access.rule import (
    COMPARISONS,
    DELETE,
    DRAFT,
    MANAGERS,
    POST,
    PUT,
    SIGNED_IN,
    C,
    Rule,
    any_work,
    posts,
)

RULES_FORM = {"depth": 2, "seed": 0, "checks": 0, "click_cap": 99}


def first_system(world):
    return world.draft.systems.all()[0].pk


RULES = {
    "comparisons:add": Rule(MANAGERS, [(C,), (DRAFT,)]),
    "comparisons:add_system": Rule(MANAGERS, [(DRAFT,)]),
    "comparisons:change_system": Rule(MANAGERS, [(DRAFT, first_system)], posts("remove")),
    "comparisons:change_kind": Rule(MANAGERS, [(DRAFT,)], posts("", kind="sketch")),
    "comparisons:change_strata": Rule(MANAGERS, [(DRAFT,)], posts("remove")),
    "v1:comparison-set-kind": Rule(MANAGERS, [(DRAFT,)], [("PUT", {"kind": "sketch"})]),
    "v1:comparison-set-strata": Rule(MANAGERS, [(DRAFT,)], DELETE),
    "v1:comparison-add-system": Rule(MANAGERS, [(DRAFT,)]),
    "v1:comparison-replace-system": Rule(MANAGERS, [(DRAFT, "a")], DELETE),
    "v1:comparison-add-files": Rule(MANAGERS, [(DRAFT, "a")]),
    "v1:comparison-next-round": Rule(MANAGERS, [(C,)]),
    "v1:comparison-open-round": Rule(MANAGERS, [(C,)]),
    "comparisons:new": Rule(SIGNED_IN),
    "comparisons:setup": Rule(
        MANAGERS, [(DRAFT,), (C,)], posts("", **RULES_FORM) + posts("", open=1, count=1, **RULES_FORM)
    ),
    "comparisons:skipped": Rule(MANAGERS, [(C, lambda world: world.comparison.outputs[0].pk)]),
    "v1:output-list": Rule(SIGNED_IN),
    **any_work("comparison", COMPARISONS),
    "v1:comparison-rules": Rule(MANAGERS, [(DRAFT,)], [("PATCH", {"depth": 2})]),
    "v1:comparison-prepared-pages": Rule(MANAGERS, [(DRAFT,)]),
    "v1:comparison-rename-system": Rule(MANAGERS, [(C, "a")], [("PUT", {"name": "Renamed"})]),
    "v1:comparison-correct": Rule(MANAGERS, [(DRAFT, "a")], PUT),
    "v1:comparison-skipped": Rule(MANAGERS, [(C, "a")]),
    "v1:comparison-open": Rule(MANAGERS, [(DRAFT,)], POST),
    "v1:comparison-pause": Rule(MANAGERS, [(C,)], POST),
    "v1:comparison-close": Rule(MANAGERS, [(C,)], POST),
    "v1:comparison-settings": Rule(MANAGERS, [(C,)], [("PATCH", {"practice": True})]),
    "v1:comparison-open-link": Rule(MANAGERS, [(C,)], PUT + DELETE),
}
