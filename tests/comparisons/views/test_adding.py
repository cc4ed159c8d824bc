"""Adding a system later through the pages."""

import pytest

from comparisons.models import Output, Page
from comparisons.services import adding, closing, deleting, outputs
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.comparisons.views.drafting import FRUIT_C, SKETCH_A, file, only, post
from tests.comparisons.voting import FRUIT_A, FRUIT_B, opened, started, vote

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("files")]


def test_a_system_that_is_being_added_outlives_a_bad_file_in_its_place(researcher):
    comparison = opened(owner=researcher)
    adding.prepare(comparison, outputs.NewOutput([file("gamma.csv", FRUIT_C)]))
    with pytest.raises(InputError, match="PDF"):
        adding.prepare(comparison, outputs.NewOutput([file("wrong.pdf", b"%PDF-1.7")]))
    adding.prepare(comparison, outputs.Named(outputs.reusable(researcher).get(name="gamma")))
    assert (adding.open_round(comparison), Upload.objects.count()) == (6, 3)


def test_a_new_round_keeps_links_votes_and_subjects(signed_in, researcher):
    comparison = opened(FRUIT_A, FRUIT_B | {"apple": FRUIT_A["apple"]}, owner=researcher, checks=1)
    vote(evaluator := started(comparison), "oak", {"cask": 1})
    closing.set_state(comparison, "closed")
    assert "3 new pages" in post(signed_in, "add/", upload=1, files_new=file("c.csv", FRUIT_C), against=1)
    assert (only().state, only().system_names, only().preview.pages) == ("closed", ("alpha", "beta"), 2)
    assert "6 new pages" in post(signed_in, "add/", against="")
    for _ in range(2):
        assert "notice error" not in post(signed_in, "add/", against="", start=1)
    assert (only().state, only().round, only().system_names) == ("open", 2, ("alpha", "beta", "c"))
    assert set(only().real_pages.values_list("title", "subject", "round")) == {
        *[("leek", 0, 1), ("oak", 1, 1)],
        *[("leek", 0, 2), ("oak", 1, 2), ("apple", 2, 2)],
    }
    assert list(only().pages.order_by("number").values_list("number", flat=True)) == list(range(1, 11))
    vote(evaluator, "apple", {"fig": 1})
    assert signed_in.get(only().get_absolute_url()).status_code == 200
    assert "Round 2" in signed_in.get(f"/comparisons/{only().pk}/setup/").text


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        (FRUIT_B, "identical"),
        (["pear", "plum"], "like a term list"),
        (SKETCH_A, "looks like word sketches"),
        ({"fig": ["a", "b", "c"]}, "none of the 3"),
        (b"", "empty"),
    ],
)
@pytest.mark.django_db(transaction=True)
def test_a_bad_late_system_changes_nothing(signed_in, researcher, files, lists, cause):
    closing.set_state(opened(owner=researcher), "closed")
    before = files()
    assert cause in post(signed_in, "add/", upload=1, files_new=file("c.csv", lists))
    assert (only().state, only().round, Page.objects.count(), Output.objects.count(), files()) == (
        "closed",
        1,
        3,
        2,
        before,
    )


@pytest.mark.django_db(transaction=True)
def test_a_large_late_system_is_read_by_a_worker_and_goes_with_its_comparison(
    signed_in, researcher, monkeypatch, files
):
    opened(owner=researcher)
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    monkeypatch.setattr(jobs, "wake", lambda: None)
    assert "Reading and comparing" in post(signed_in, "add/", upload=1, files_new=file("c.csv", FRUIT_C))
    assert "still being prepared" in post(signed_in, "add/", start=1)
    jobs.drain()
    assert "Start the new round" in signed_in.get(f"/comparisons/{only().pk}/add/").text
    deleting.delete(only())
    assert not files()
