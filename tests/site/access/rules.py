"""Who may use each route. A route that is missing here fails the walk."""

from tests.site.access import judging, results, setting_up, site, studies, study_results, voting
from tests.site.access.rule import ADMINS, MANAGERS, NOBODY, READERS

PARTS = (site, voting, setting_up, results, judging, studies, study_results)
RULES = {name: rule for part in PARTS for name, rule in part.RULES.items()}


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
