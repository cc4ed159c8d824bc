from tests.site.access.rule import COMPARISONS, DELETE, MANAGERS, C, Rule


def judge(world):
    return world.comparison.judges.get().pk


RULES = {
    "comparisons:models": Rule(MANAGERS, COMPARISONS, [("POST", {"delete": "model"})]),
    "v1:model-list": Rule(MANAGERS, [(C,)]),
    "v1:model-detail": Rule(MANAGERS, [(C, judge)], DELETE),
    "v1:model-runs": Rule(MANAGERS, [(C,)], [("POST", {"name": "another"})]),
    "v1:model-questions": Rule(MANAGERS, [(C, judge, 0)]),
    "v1:model-page": Rule(MANAGERS, [(C, judge, 2)], [("PUT", {"votes": [0, 1, 0, 0]})]),
}
