"""Setting a ranking up, mending a draft, and adding a system later, through the pages."""

import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.method.pages import making
from comparisons.models import Comparison, Output, Page
from comparisons.services import adding, closing, deleting, drafts, mending, opening, outputs, preparing
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload
from tests.comparisons.voting import FRUIT_A, FRUIT_B, distinct_lists, draft, opened, plain_csv, started, vote

pytestmark = pytest.mark.django_db

RULES = {"threshold": 2, "seed": 0, "checks": 0, "click_cap": 99, "count": 3}
FRUIT_C = {"apple": ["pear", "fig", "pie"], "leek": ["onion", "kale", "wales"], "oak": ["yew", "elm", "tree"]}
SKETCH_A = {"buy": {"object": ["a", "b"], "adverb": ["d"], "subject": ["s"]}}
SKETCH_B = {"buy": {"object": ["a", "x"], "manner": ["e"], "subject": ["t"]}}


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def file(name, lists):
    return SimpleUploadedFile(name, lists if isinstance(lists, bytes) else plain_csv(lists)[1])


def by_system(systems):
    rows = [
        f"{name},{word},{item}" for name, lists in systems.items() for word in lists for item in lists[word]
    ]
    return file("all.csv", "\n".join(["system,headword,item", *rows]).encode())


def new(client, kind="thesaurus", **fields):
    return html.unescape(client.post("/comparisons/new/", {"kind": kind, **fields}, follow=True).text)


def post(client, path="setup/", **fields):
    return html.unescape(client.post(f"/comparisons/{only().pk}/{path}", fields, follow=True).text)


def only():
    return Comparison.objects.get()


def system_path(position):
    return f"setup/systems/{only().systems.get(position=position).pk}/"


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


def test_a_system_that_is_being_added_outlives_a_bad_file_in_its_place(researcher):
    comparison = opened(owner=researcher)
    adding.prepare(comparison, outputs.NewOutput([file("gamma.csv", FRUIT_C)]))
    with pytest.raises(InputError, match="PDF"):
        adding.prepare(comparison, outputs.NewOutput([file("wrong.pdf", b"%PDF-1.7")]))
    adding.prepare(comparison, outputs.Named(outputs.reusable(researcher).get(name="gamma")))
    assert (adding.open_round(comparison), Upload.objects.count()) == (6, 3)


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


def test_a_draft_that_is_down_to_one_system_still_opens_everywhere(signed_in, api, researcher):
    pk = draft(owner=researcher).pk
    assert "at least two systems" in post(signed_in, system_path(0), action="remove")
    assert "only system" in post(signed_in, system_path(0), action="remove")
    for path in ["/", *(f"/comparisons/{pk}/{tab}" for tab in ("", "settings/", "context/", "try/"))]:
        assert signed_in.get(path, follow=True).status_code < 500, path
    assert api.get("/api/v1/dashboard/").status_code == 200
    assert api.get(f"/api/v1/comparisons/{pk}/setup/").json()["output_b"] is None
