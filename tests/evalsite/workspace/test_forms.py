from django.template.loader import render_to_string

from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.forms import CorrectionForm
from evalsite.workspace.models import Upload

ROLES = {"doc_id": "Document id", "label": "Label"}


def upload(columns, **fields):
    """Its report has only the keys that version 0.1.0 stored."""
    preview = {
        "file": "a.csv",
        "columns": columns,
        "rows": [[f"<{cell}>" for cell in columns]],
        "roles": {"doc_id": 1},
    }
    return Upload(pk=1, files=[{"name": "a.csv", "size": 1}], stored_report={"preview": preview}, **fields)


def posted(shown, *roles, repeatable=()):
    data = {f"upload1-column-{number}": role for number, role in enumerate(roles, 1)}
    return CorrectionForm(data, shown, ROLES, repeatable)


def test_every_column_is_shown_with_its_values_as_text():
    form = CorrectionForm(None, upload([f"c{number}" for number in range(40)]), ROLES)
    page = render_to_string("workspace/_upload.html", {"form": form, "csrf_token": "x"})
    assert 'name="upload1-column-40"' in page
    assert "&lt;c39&gt;" in page


def test_columns_are_named_by_header_where_that_is_clear():
    form = posted(
        upload(["id", "first", "2", "", "note"]),
        "doc_id",
        "label",
        "label",
        "label",
        "",
        repeatable=["label"],
    )
    assert form.is_valid()
    assert form.options() == ReadOptions(
        columns={"doc_id": "id", "label": ["first", "3", "4"]}, ignore=["note"]
    )


def test_a_role_for_one_column_cannot_be_given_to_two():
    form = posted(upload(["id", "first", "second"]), "doc_id", "label", "label")
    assert "“first” and “second” have the same role" in form.non_field_errors()[0]


def test_untouched_columns_and_earlier_answers_stay_as_they_were():
    stored = {"encoding": "", "columns": {}, "answers": {"blank": "no"}}
    form = posted(upload(["id", "first"], stored_options=stored), "doc_id", "")
    assert form.is_valid()
    assert form.options() == ReadOptions(answers={"blank": "no"})
