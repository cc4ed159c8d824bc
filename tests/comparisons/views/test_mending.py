"""Mending a draft through the pages."""

import pytest

from comparisons.method.pages import making
from comparisons.models import Output
from comparisons.services import deleting, drafts, mending, outputs
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.comparisons.views.drafting import (
    FRUIT_C,
    RULES,
    SKETCH_A,
    SKETCH_B,
    file,
    new,
    only,
    post,
    system_path,
)
from tests.comparisons.voting import FRUIT_A, FRUIT_B, distinct_lists, draft, opened

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("files")]


@pytest.mark.parametrize("ending", ["put back", "replace again", "delete"])
def test_a_system_that_is_replaced_by_a_bad_file_can_be_put_back(signed_in, researcher, ending):
    old = draft(owner=researcher).systems.get(name="beta")
    mending.replace_system(old, outputs.NewOutput([file("wrong.pdf", b"%PDF-1.7")]))
    assert f'<option value="{old.output_id}">beta' in signed_in.get(f"/comparisons/{only().pk}/setup/").text
    if ending == "delete":
        deleting.delete(only())
        assert not Upload.objects.exists()
        return
    given = outputs.Named(old.output) if ending == "put back" else outputs.NewOutput([file("c.csv", FRUIT_C)])
    mending.replace_system(only().systems.get(position=1), given)
    assert (only().preview.pages, Upload.objects.count()) == (3, 2)
    assert Output.objects.filter(name="beta").exists() == (ending == "put back")


@pytest.mark.parametrize(
    "wrong", [b"%PDF-1.7\n" + bytes(range(256)), b"", FRUIT_A], ids=["pdf", "empty", "twice"]
)
def test_a_wrong_large_file_is_replaced_and_the_good_upload_stays(signed_in, monkeypatch, wrong):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    new(signed_in, files_a=file("good.csv", FRUIT_A), files_b=file("wrong.csv", wrong))
    jobs.drain()
    page, good = signed_in.get(f"/comparisons/{only().pk}/setup/").text, only().outputs[0]
    assert "notice error" in page
    assert ">Open voting<" not in page
    post(
        signed_in,
        system_path(1),
        action="replace",
        **{f"system{only().systems.last().pk}-chosen": file("b.csv", FRUIT_B)},
    )
    jobs.drain()
    assert (only().name, only().outputs[0], only().preview.pages, Upload.objects.count()) == (
        "good against b",
        good,
        3,
        2,
    )


def test_a_draft_takes_more_files_and_more_systems_and_a_second_click_removes_nothing_more(
    signed_in, researcher
):
    draft(FRUIT_A, {"oak": FRUIT_B["oak"]}, owner=researcher)
    more = {f"system{only().systems.last().pk}-chosen": file("more.csv", {"leek": FRUIT_B["leek"]})}
    assert "2 pages with" in post(signed_in, system_path(1), action="add", **more)
    assert "6 pages with" in post(signed_in, "setup/systems/", files_new=file("c.csv", FRUIT_C))
    path = system_path(1)
    post(signed_in, path, action="remove")
    assert "just changed" in post(signed_in, path, action="remove")
    assert only().system_names == ("alpha", "c")


def test_a_draft_changes_its_kind_and_leaves_its_original_alone(signed_in, researcher, monkeypatch):
    original = opened(owner=researcher)
    copy = drafts.duplicate(original, researcher)
    signed_in.post(f"/comparisons/{copy.pk}/setup/kind/", {"kind": "sketch"})
    copy.refresh_from_db()
    assert (copy.kind, copy.system_names, copy.preview.account.pairing[0].name) == (
        "sketch",
        ("alpha", "beta"),
        "collocates",
    )
    assert [output.kind for output in original.outputs] == ["thesaurus"] * 2


def test_outputs_that_differ_below_the_default_depth_make_a_draft_whose_depth_can_be_raised(signed_in):
    common = [f"c{n}" for n in range(24)]
    page = new(
        signed_in, files_a=file("a.csv", {"w": [*common, "x"]}), files_b=file("b.csv", {"w": [*common, "y"]})
    )
    assert "set the depth to 25" in page
    assert ">Open voting<" not in page
    assert ">Open voting<" in post(signed_in, **RULES, depth=25)


def test_too_many_pages_make_a_draft_that_asks_for_a_sample(signed_in, monkeypatch):
    monkeypatch.setattr(making, "MAX_PAGES", 20)
    assert "Draw a sample" in new(
        signed_in, each=[file(f"{n}.csv", x) for n, x in enumerate(distinct_lists(3, 30))]
    )
    assert "15 pages" in post(signed_in, **RULES, sample_size=5)


def test_reading_again_keeps_the_choices_that_still_apply(signed_in, researcher):
    draft(SKETCH_A, SKETCH_B, owner=researcher, pairs={"adverb": "manner"}, leave_out=["subject"])
    mending.correct(only(), only().outputs[1], ReadOptions("utf-8"))
    assert (only().rules.pairs, only().rules.leave_out) == ({"adverb": "manner"}, ["subject"])
    other = {f"system{only().systems.last().pk}-chosen": file("b.csv", {"buy": {"object": ["z", "a"]}})}
    assert "were dropped" in post(signed_in, system_path(1), action="replace", **other)
    assert (only().rules.pairs, only().rules.leave_out) == ({}, ["subject"])


def test_a_draft_that_is_down_to_one_system_still_opens_everywhere(signed_in, api, researcher):
    pk = draft(owner=researcher).pk
    assert "at least two systems" in post(signed_in, system_path(0), action="remove")
    assert "only system" in post(signed_in, system_path(0), action="remove")
    for path in ["/", *(f"/comparisons/{pk}/{tab}" for tab in ("", "settings/", "context/", "try/"))]:
        assert signed_in.get(path, follow=True).status_code < 500, path
    assert api.get("/api/v1/dashboard/").status_code == 200
    assert api.get(f"/api/v1/comparisons/{pk}/setup/").json()["output_b"] is None
