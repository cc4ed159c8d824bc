from operator import attrgetter

from comparisons.reports.downloads import DOWNLOADS, FIGURES
from tests.site.access.rule import (
    ADMINS,
    ANYONE,
    C_PUBLIC,
    COMPARISONS,
    MANAGERS,
    POST,
    READERS,
    C,
    Rule,
    each,
)

SHOWN_TABLES = ("pages", "items", "evaluators")
SHOWN_FIGURES = [
    (name.removeprefix("figure-"), "svg")
    for name in FIGURES
    if "relations" not in name and "bands" not in name
]
PUBLIC_FIGURES = [figure for figure in SHOWN_FIGURES if "answers" not in figure]  # Its groups are under five.
FILES = [(name, formats[0]) for name, formats in DOWNLOADS.items() if name not in FIGURES]

RULES = {
    "comparisons:detail": Rule(READERS, COMPARISONS),
    "comparisons:results-table": Rule(READERS, each(C, [*SHOWN_TABLES, "comments"])),
    "comparisons:results-page": Rule(READERS, [(C, 1)]),
    "comparisons:results-figure": Rule(READERS, each(C, SHOWN_FIGURES)),
    "comparisons:close": Rule(MANAGERS, [(C,)], POST),
    "comparisons:download": Rule(READERS, each(C, FILES)),
    "comparisons:export-all": Rule(ADMINS, [("csv",)]),
    "comparisons:public": Rule(ANYONE, [(C_PUBLIC,), (attrgetter("draft.public_token"),)], link="results"),
    "comparisons:public-table": Rule(ANYONE, each(C_PUBLIC, SHOWN_TABLES), link="results"),
    "comparisons:public-page": Rule(ANYONE, [(C_PUBLIC, 1)], link="results"),
    "comparisons:public-figure": Rule(ANYONE, each(C_PUBLIC, PUBLIC_FIGURES), link="results"),
    "v1:results-result": Rule(READERS, [(C,)]),
    "v1:results-page": Rule(READERS, [(C, 1)]),
    "v1:results-export": Rule(READERS, each(C, FILES)),
    "v1:results-tallies": Rule(ADMINS, [("csv",)]),
}
