import pytest

from comparisons.services.participants import from_query

PROLIFIC, MTURK = "5f3a9c0e1b2d4f6a8c0e1b2d", "A2X9QK7TBL4MZP"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"pid": "77", "PROLIFIC_PID": PROLIFIC}, (PROLIFIC, "prolific")),
        ({"workerId": f" {MTURK}"}, (MTURK, "mturk")),
        ({"PROLIFIC_PID": "1"}, ("1", "")),
        ({"PROLIFIC_PID": MTURK}, (MTURK, "")),
        ({"pid": PROLIFIC}, (PROLIFIC, "")),
        ({"participant": "Seán O'Neill\0"}, ("Seán O'Neill", "")),
        ({"pid": "x" * 300}, ("x" * 100, "")),
        ({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "pid": "7"}, ("7", "")),
        ({"pid": "${e://Field/id}", "participant": "%SURVEY_CODE%", "other": "1"}, ("", "")),
    ],
)
def test_only_a_platforms_own_id_has_a_platform_and_any_other_is_recorded(query, expected):
    assert from_query(query) == expected
