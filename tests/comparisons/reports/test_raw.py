import io
import json
import tracemalloc
from collections import Counter

import openpyxl
import pytest
from msgspec.structs import replace

from comparisons.models import Assignment, Click, Comparison
from comparisons.reports import downloads
from comparisons.services import closing, evaluators, saving
from tests.comparisons.reports import oracle
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, content, crowd, csv_rows, records, thesauri
from tests.comparisons.voting import events, opened, started, vote

pytestmark = pytest.mark.django_db


def rows_of(comparison, format):
    data = content(comparison, "clicks", format)
    if format == "xlsx":
        header, *rows = openpyxl.load_workbook(io.BytesIO(data)).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    return csv_rows(data) if format == "csv" else json.loads(data)


@pytest.mark.parametrize("format", downloads.TABLE_FORMATS)
@pytest.mark.parametrize("outputs", [(SKETCH_A, SKETCH_B), thesauri(6)], ids=["sketch", "thesaurus"])
def test_the_raw_table_alone_reproduces_the_scores_and_the_interval(outputs, format):
    crowd(opened(), 2)
    comparison = opened(*outputs, checks=2, click_cap=1)
    evaluators.exclude(crowd(comparison, 9)[3], "Too quick")
    closing.set_state(comparison, Comparison.State.CLOSED)
    rows = rows_of(comparison, format)
    scores, cells = Counter(), Counter()
    for row in rows:
        if "True" not in (str(row["excluded"]), str(row["check"])) and row["event"] != "undone":
            scores[row["system"]] += int(row["points"])
            cells[row["evaluator"], row["page"]] += int(row["points"]) * (1 if row["system"] == "A" else -1)
    result = downloads.result(comparison)
    assert [scores["A"], scores["B"]] == [system.score for system in result.systems]
    assert len(cells) == result.cells
    assert (*result.interval, result.p) == pytest.approx(oracle.for_other_people(cells))
    stored = Click.objects.filter(assignment__evaluator__comparison=comparison, undo=False)
    assert sum(row["event"] != "finished" for row in rows) == stored.count()


def test_a_row_tells_the_side_shown_and_the_time():
    person = started(comparison := opened())
    position, (click,) = events(person, "apple", {"laptop": -1})
    saving.save(person.token, [replace(click, at=1_700_000_005_042), saving.Visit(position, 10, True)])
    person.assignments.filter(position=position).update(finished_at=1_700_000_060_000, a_left=False)
    start = {
        "evaluator": "E1",
        "excluded": False,
        "page": 1,
        "title": "apple",
        "check": False,
        "relation": "",
    }
    assert records(comparison, "clicks") == [
        start
        | {"event": "click", "system": "B", "side": "left", "item": "laptop", "value": -1, "weight": 1}
        | {"points": -1, "time": "2023-11-14T22:13:25.042Z"},
        start
        | {"event": "finished", "system": "A", "side": "right", "item": "", "value": None, "weight": None}
        | {"points": 0, "time": "2023-11-14T22:14:20.000Z"},
    ]


def test_clicks_past_the_cap_and_undone_clicks_are_kept_with_no_points():
    person = started(comparison := opened(click_cap=2))
    first, *_ = vote(person, "apple", {"plum": [1, 1, 1, 1, -1, -1]}, finish=False)
    saving.save(person.token, [replace(first, undo=True), replace(first, id="never-sent", undo=True)])
    found = [(row["event"], row["points"]) for row in records(comparison, "clicks")]
    assert found == [("undone", 0), ("click", 1), ("click", 1), ("click", 0), ("click", 0), ("click", -1)]
    assert downloads.result(comparison).margin == 1


def test_text_that_looks_like_a_formula_stays_text_and_minus_one_stays_a_number():
    vote(started(comparison := opened(SKETCH_A, SKETCH_B)), "eat", {"-ing": -1, "=1+1": -1}, finish=False)
    assert [(r["item"], r["points"]) for r in rows_of(comparison, "csv")] == [
        ("'-ing", "-1"),
        ("'=1+1", "-1"),
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(content(comparison, "clicks", "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["J"][1:]] == [("-ing", "s"), ("=1+1", "s")]
    assert sheet["M2"].value == -1


def test_memory_does_not_grow_with_the_clicks():
    def peak(people):
        comparison = opened(*thesauri(20))
        for _ in range(people):
            started(comparison)
        dealt = Assignment.objects.filter(evaluator__comparison=comparison)
        dealt.update(saved_at=1)
        Click.objects.bulk_create(
            Click(assignment=each, uid=n, target=0, value=1, clicked_at=n, saved_at=n)
            for each in dealt
            for n in range(100)
        )
        chunks = downloads.download(comparison, "clicks").chunks
        next(chunks)
        tracemalloc.start()
        assert sum(chunk.count(b"\n") for chunk in chunks) == 2000 * people
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(3) * 1.3 > peak(12)
