"""Small comparisons for tests, and votes cast on them through the real services."""

import csv
import io
import itertools

from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.method.output import Kind
from comparisons.method.pages.blinding import Slots
from comparisons.method.pages.content import targets
from comparisons.method.pages.rules import Rules
from comparisons.services import dealing, drafts, evaluators, opening, saving
from comparisons.services.outputs import NewOutput

FRUIT_A = {
    "apple": ["pear", "plum", "tree"],
    "leek": ["onion", "chive", "leak"],
    "oak": ["elm", "ash", "acorn"],
}
FRUIT_B = {
    "apple": ["pear", "quince", "laptop"],
    "leek": ["garlic", "onion", "soup"],
    "oak": ["beech", "cask", "elm"],
}

_ids = itertools.count()


def plain_csv(lists):
    """A term list from [item], a thesaurus from {headword: [item]}, a sketch from {headword: {relation: [item]}}."""
    if isinstance(lists, list):
        kind, rows = Kind.TERMS, [("item",), *((item,) for item in lists)]
    elif isinstance(next(iter(lists.values())), list):
        kind, rows = Kind.THESAURUS, [("headword", "item"), *((h, i) for h in lists for i in lists[h])]
    else:
        entries = [(h, r, i) for h in lists for r in lists[h] for i in lists[h][r]]
        kind, rows = Kind.SKETCH, [("headword", "relation", "item"), *entries]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return kind, text.getvalue().encode()


NAMES = (
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "zeta",
    "eta",
    "theta",
    "iota",
    "kappa",
    "lambda",
    "mu",
)


def new_output(lists, name, file="c.csv"):
    return NewOutput([SimpleUploadedFile(file, plain_csv(lists)[1])], name)


def draft(a=FRUIT_A, b=FRUIT_B, *more, owner=None, names=NAMES, **rules):
    """A draft of two or more systems' lists."""
    sides = [new_output(lists, names[n], f"{chr(97 + n)}.csv") for n, lists in enumerate([a, b, *more])]
    return drafts.create(owner, plain_csv(a)[0], *sides, rules=Rules(**rules), wait=True)


def distinct_lists(systems, headwords):
    """Thesauri that differ everywhere: system 1 has the one item "b7" for the headword "w7"."""
    return [{f"w{n}": [f"{chr(97 + system)}{n}"] for n in range(headwords)} for system in range(systems)]


def opened(*args, **options):
    comparison = draft(*args, **options)
    opening.open_voting(comparison)
    return comparison


def started(comparison, answers=None, label=""):
    """An evaluator who has pressed Start and been dealt all of their pages."""
    (evaluator,) = evaluators.invite(comparison, labels=[label])
    evaluators.start(evaluator, answers)
    dealing.deal(evaluator)
    return evaluator


def events(evaluator, page, clicks):
    """Events for `clicks` on the page with this number, or the latest round's with this title.

    `clicks` maps an item's text, or (system, relation name), to a net count or a list of +1 and -1.
    """
    where = (
        {"page__number": page} if isinstance(page, int) else {"page__title": page, "page__is_check": False}
    )
    evaluator.refresh_from_db(fields=["page_count", "check_count"])
    dealing.deal(evaluator)
    dealt = evaluator.assignments.filter(**where).latest("page__round")
    slots = Slots(bytes(dealt.page.targets), dealt.a_left)
    names = [t.item.text if t.item else (t.system, t.row.name) for t in targets(dealt.page.content)]
    found = []
    for name, count in clicks.items():
        for value in count if isinstance(count, list) else [1 if count > 0 else -1] * abs(count):
            number = next(_ids)
            found.append(
                saving.Vote(dealt.position, f"c{number}", slots.slot(names.index(name)), value, number)
            )
    return dealt.position, found


def vote(evaluator, page, clicks=None, *, finish=True, comment=""):
    """Save the clicks, and return their events. To undo one, save it again with `undo=True`."""
    position, found = events(evaluator, page, clicks or {})
    notes = [saving.Comment(position, comment, next(_ids) + 1)] if comment else []
    saving.save(evaluator.token, [*found, *notes, saving.Visit(position, 4000, finish)])
    return found
