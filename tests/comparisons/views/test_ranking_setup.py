"""Setting a ranking up through the pages."""

import pytest

from comparisons.models import Comparison, Output
from comparisons.services import deleting, drafts, mending, opening, outputs, preparing
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.comparisons.views.drafting import FRUIT_C, RULES, by_system, file, new, only, post, system_path
from tests.comparisons.voting import FRUIT_A, FRUIT_B, distinct_lists, draft, opened

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("files")]


def test_twelve_dropped_files_are_twelve_systems_and_a_thirteenth_is_refused(signed_in):
    def dropped(count):
        return [file(f"v{n}.csv", lists) for n, lists in enumerate(distinct_lists(count, 2))]

    assert "at most 12 systems" in new(signed_in, each=dropped(13))
    assert not Upload.objects.exists()
    assert "How much each pair differs" in new(signed_in, each=dropped(12))
    assert (only().system_names, only().preview.pages) == (tuple(f"v{n}" for n in range(12)), 2 * 66)
    assert "at most 12 systems" in post(signed_in, "setup/systems/", files_new=dropped(13)[-1])
    post(signed_in, **RULES, open=1)
    assert "the most that one can have" in post(signed_in, "add/", upload=1, files_new=dropped(13)[-1])
    assert Upload.objects.count() == 12


@pytest.mark.parametrize("top", ["", "runs\u2215"])
def test_each_dropped_folder_is_a_system(signed_in, top):
    systems = {"old": FRUIT_A, "new": FRUIT_B, "newest": FRUIT_C}
    each = [
        file(f"{top}{name}\u2215{w}.csv", {w: lists[w]}) for name, lists in systems.items() for w in lists
    ]
    new(signed_in, each=each)
    assert (only().system_names, only().preview.pages) == (tuple(systems), 9)


@pytest.mark.parametrize("quick_bytes", [10**6, 0])
def test_one_file_with_a_system_column_gives_several_systems(signed_in, monkeypatch, quick_bytes):
    monkeypatch.setattr(uploads, "QUICK_BYTES", quick_bytes)
    new(signed_in, each=by_system({"x": FRUIT_A, "y": FRUIT_B, "z": FRUIT_C}))
    jobs.drain()
    assert (only().name, only().system_names, only().preview.pages) == ("x, y and z", ("x", "y", "z"), 9)
    post(signed_in, system_path(1), action="remove")
    mending.correct(only(), only().outputs[0], ReadOptions("utf-8"))
    jobs.drain()
    assert (only().name, only().preview.pages) == ("x against z", 3)
    deleting.delete(only())
    assert not Output.objects.exists()


def test_a_file_of_one_system_or_of_thirteen_is_refused(signed_in):
    assert "at least two systems" in new(signed_in, each=file("a.csv", FRUIT_A))
    thirteen = by_system({f"s{n}": lists for n, lists in enumerate(distinct_lists(13, 1))})
    assert "holds 13 systems" in new(signed_in, each=thirteen)
    assert not Upload.objects.exists()


def test_large_uploads_are_read_one_after_another(signed_in, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    monkeypatch.setattr(preparing, "LARGE_BYTES", 0)
    new(signed_in, each=[file(f"{n}.csv", lists) for n, lists in enumerate([FRUIT_A, FRUIT_B, FRUIT_C])])
    assert jobs.ready().count() == 1
    jobs.drain()
    assert only().preview.pages == 9


def test_a_name_belongs_to_one_comparison(signed_in, researcher):
    original = opened(owner=researcher)
    copy = drafts.duplicate(original, researcher)
    outputs.rename(copy.systems.first(), "renamed")
    a, b = (output.pk for output in original.outputs)
    new(signed_in, output_a=a, name_a="typed", output_b=b)
    names = [each.system_names for each in Comparison.objects.order_by("pk")]
    assert names == [("alpha", "beta"), ("renamed", "beta"), ("typed", "beta")]


def test_the_entries_of_the_reuse_menu_are_distinct(signed_in, researcher):
    draft(owner=researcher), draft(owner=researcher)
    menu = signed_in.get("/comparisons/new/").context["form"].fields["output_a"].choices
    assert len({label for _, label in menu}) == 5


def test_open_voting_waits_for_no_pages_and_is_harmless_twice(signed_in, researcher, monkeypatch):
    draft(owner=researcher)
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    assert "has not been opened" in post(signed_in, **RULES, depth=2, open=1)
    waiting = list(only().jobs.all())
    post(signed_in, **RULES, depth=2, open=1)
    assert list(only().jobs.all()) == waiting
    jobs.drain()
    assert only().state == "draft"
    for _ in range(2):
        assert "notice error" not in post(signed_in, **RULES, depth=2, open=1)
    assert (only().state, only().evaluators.count()) == ("open", 3)


def test_strata_and_time_shape_the_sample_the_pages_and_the_quota(signed_in, researcher):
    draft(*distinct_lists(3, 90), owner=researcher)
    table = "Counts\nWord;Freq\n" + "".join(f"w{n};{1000 + n:,}\n" for n in range(90))
    assert "not a number" in post(
        signed_in, "setup/strata/", **{"strata-chosen": file("s.csv", b"w1,big\nw2,small\n")}
    )
    assert "1,060 to 1,089" in post(
        signed_in, "setup/strata/", **{"strata-chosen": file("f.csv", table.encode())}
    )
    # A page of two items takes eight seconds.
    assert "roughly 2 minutes for an evaluator, who gets 15 pages" in post(
        signed_in, **RULES | {"count": 4}, minutes=2
    )
    post(signed_in, **RULES | {"count": 4}, minutes=2, open=1)
    assert (only().pages_each, only().pages.count()) == (15, 30 * 3)
    assert only().pages.filter(stratum="low frequency").values("subject").distinct().count() == 10
    assert len(drafts.duplicate(only(), researcher).preview.account.strata) == 3


def test_the_previews_time_follows_the_quota_and_the_checks():
    comparison = draft(*distinct_lists(2, 300), checks=5)
    comparison.pages_each = 10
    assert vars(comparison.workload()) == {"pages": 15, "minutes": 2}


def test_the_pages_of_a_subject_are_numbered_together_and_in_no_fixed_order_of_pairs():
    pages = list(
        opened(*distinct_lists(3, 30)).pages.order_by("number").values_list("subject", "system_a", "system_b")
    )
    assert [subject for subject, _, _ in pages] == [n // 3 for n in range(90)]
    assert {page[1:] for page in pages[::3]} == {(0, 1), (0, 2), (1, 2)}


def test_listed_headwords_reach_word_vectors_without_changing_another_comparison(signed_in, researcher):
    def vectors(name, order):
        rows = [f"w{n} {1 + place * place} {9 - place} 1" for place, n in enumerate(order)]
        return file(name, "\n".join([f"{len(rows)} 3", *rows]).encode())

    new(signed_in, each=[vectors("a.vec", range(8)), vectors("b.vec", [3, 6, 1, 4, 7, 2, 5, 0])])
    post(signed_in, **RULES, depth=2, headwords="w1")
    assert [output.contents["headwords"] for output in only().outputs] == [1, 1]
    opening.open_voting(original := only())
    copy = drafts.duplicate(original, researcher)
    signed_in.post(f"/comparisons/{copy.pk}/setup/", RULES | {"depth": 2, "headwords": "w2\nw5"})
    copy.refresh_from_db()
    assert [page.headword for page in preparing.load_pages(copy).contents] == ["w2", "w5"]
    assert [output.contents["headwords"] for output in original.outputs] == [1, 1]
