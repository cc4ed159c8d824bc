"""Evaluators whom version 0.1 dealt all of their pages at Start."""

import json

from tests.site.stored.make import BACKUP
from tests.stack import Stack

CARRYING_ON = """
import json
from comparisons.models import Evaluator
from comparisons.services import coverage, roster, running
from tests.comparisons.voting import started, vote

first = Evaluator.objects.get(label__startswith="Made up")
hand, comparison = list(first.assignments.values_list("page", "position", "a_left")), first.comparison
before = roster.standings([first])[0]
running.configure(comparison, pages_each=1)
newcomer = started(comparison)
covered = [page.dealt for subject in comparison.subjects.order_by("number") for page in coverage.pages_of(subject)]
# The first few click ids are already in use on "apple".
for title, clicks in ("oak", {"ash": 5}), ("leek", {}), ("apple", {"plum": 1}):
    vote(first, title, clicks)
after = roster.standings([first])[0]
assert hand == list(first.assignments.values_list("page", "position", "a_left"))
print(json.dumps([
    [before.finished, before.pages, before.state], [after.finished, after.clicks, after.state], covered, newcomer.total
]))
"""


def test_they_carry_on_with_the_same_pages_and_their_votes_count_as_coverage(tmp_path):
    with Stack(tmp_path) as site:
        site.run("restore", BACKUP)
        assert json.loads(site.python(CARRYING_ON)) == [[1, 3, "started"], [3, 9, "finished"], [1, 1, 1], 1]
