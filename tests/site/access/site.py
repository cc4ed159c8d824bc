from operator import attrgetter

from evalsite.accounts import services as accounts
from evalsite.accounts.models import Identity
from tests.conftest import PASSWORD
from tests.site.access.rule import (
    ADMINS,
    ANYONE,
    COMPARISONS,
    DELETE,
    MANAGERS,
    NOBODY,
    PERSONAL,
    POST,
    SIGNED_IN,
    C,
    Rule,
    S,
    posts,
)

LINK = {"link_template": "https://example.org/{item}"}
NEW_PASSWORD = {"password": "four unrelated words", "again": "four unrelated words"}


def researcher(world):
    return world.users["researcher"].pk


def newcomer(world):
    return Identity.objects.get_or_create(issuer="https://example.edu", subject="1")[0].pk


def owners_token(world):
    return world.tokens["owner"][:15]


RULES = {
    "dashboard": Rule(SIGNED_IN),
    "healthz": Rule(ANYONE),
    "accounts:login": Rule(ANYONE),
    "accounts:logout": Rule(SIGNED_IN, changes=POST),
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
    "accounts:link": Rule(ADMINS, [(researcher,)]),
    "accounts:newcomer": Rule(ADMINS, [(newcomer,)], posts("admit", "dismiss")),
    # With no provider set. tests/evalsite/accounts/test_single_sign_on.py has them with one.
    **{f"accounts:{name}": Rule(NOBODY) for name in ("to-provider", "from-provider", "waiting")},
    "v1:newcomer-list": Rule(ADMINS),
    "v1:newcomer-detail": Rule(ADMINS, [(newcomer,)], DELETE),
    "v1:newcomer-admit": Rule(ADMINS, [(newcomer,)], POST),
    "workspace:share": Rule(MANAGERS, [(C,), (S,)], [*posts("revoke"), *posts("add", username="researcher")]),
    "comparisons:context": Rule(MANAGERS, COMPARISONS, posts("", **LINK)),
    "v1:context-detail": Rule(MANAGERS, COMPARISONS, [("PATCH", LINK)]),
    "v1:corpus-list": Rule(SIGNED_IN),
    "api:tokens": Rule(SIGNED_IN, changes=posts("", name="script")),
    "api:docs": Rule(ANYONE),
    "api:schema": Rule(ANYONE),
    "v1:dashboard-list": Rule(SIGNED_IN),
    "v1:token-list": Rule(SIGNED_IN),
    "v1:token-detail": Rule(frozenset({"owner"}), [(owners_token,)], DELETE),
    "v1:account-me": Rule(SIGNED_IN),
    "v1:account-list": Rule(ADMINS, changes=[("POST", {"username": "newcomer"})]),
    "v1:account-detail": Rule(ADMINS, [(researcher,)], [("PATCH", {"admin": True})]),
    "v1:account-password-link": Rule(ADMINS, [(researcher,)]),
}
