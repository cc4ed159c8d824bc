import html

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comparisons.models import Comparison, Output, Page
from comparisons.services import deleting, drafts, opening, outputs, running
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, uploads
from evalsite.workspace.models import Upload, Work
from tests.comparisons.voting import FRUIT_A, FRUIT_B, draft, opened, plain_csv

pytestmark = pytest.mark.django_db

GOOD_A, GOOD_B = (plain_csv(lists)[1] for lists in (FRUIT_A, FRUIT_B))
RULES = {"threshold": 2, "seed": 0, "checks": 0, "click_cap": 99}


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def upload(client, b=GOOD_B, name="second.csv", **more):
    given = {"files_a": SimpleUploadedFile("first.csv", GOOD_A), "files_b": SimpleUploadedFile(name, b)}
    return client.post(
        "/comparisons/new/", {"kind": "thesaurus", "name": "My title"} | given | more, follow=True
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("second.csv", b"", "empty"),
        ("second.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        ("second.xml", b"<export><wordsketch><keyword>oak</keyword><gramrel na", "cut short"),
        ("second.csv", plain_csv(["pear", "plum"])[1], "term list"),
        ("second.csv", plain_csv({"apple": {"obj": ["a"], "mod": ["b"]}})[1], "sketch"),
        ("second.csv", plain_csv({"fig": ["date"], "yew": ["fir"]})[1], "no headword in common"),
        ("second.csv", GOOD_A, "identical"),
    ],
    ids=["empty", "binary", "truncated", "terms", "sketch", "unshared", "identical"],
)
@pytest.mark.django_db(transaction=True)
def test_bad_input_names_the_cause_and_the_file_and_leaves_nothing(signed_in, files, name, content, cause):
    response = upload(signed_in, content, name)
    (message,) = response.context["form"].non_field_errors()
    assert name in message
    assert cause in message
    assert 'value="My title"' in response.text
    assert not any(model.objects.exists() for model in (Work, Output, Upload))
    assert not files()


def test_an_upload_past_the_limit_is_refused(signed_in, monkeypatch, files):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10**6)
    assert "at most 1 MB" in upload(signed_in, b"a\n" * 10**6).text
    assert not files()


def test_hundreds_of_files_make_one_output(signed_in):
    def many(side):
        return [SimpleUploadedFile(f"w{n}.csv", plain_csv({f"w{n}": [f"{side}{n}"]})[1]) for n in range(150)]

    assert "150 pages with 300 differences" in upload(signed_in, files_a=many("a"), files_b=many("b")).text


def test_large_files_are_read_by_a_worker_while_the_page_shows_progress(signed_in, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_BYTES", 10)
    response = upload(signed_in)
    assert "Reading the files" in response.text
    assert "No worker is running" in response.text
    with pytest.raises(InputError, match="still being prepared"):
        opening.open_voting(Comparison.objects.get())
    jobs.drain()
    assert "3 pages with 12 differences" in signed_in.get(response.request["PATH_INFO"]).text


def test_columns_are_corrected_without_a_new_upload(signed_in):
    swapped = b"headword,item\npear,apple\nquince,apple\nelm,oak\noak,leek\n"
    response = upload(signed_in, swapped.replace(b"elm,oak", b"oak,oak"))
    pk = Comparison.objects.get().outputs[1].upload_id
    columns = {f"upload{pk}-column-1": "item", f"upload{pk}-column-2": "headword"}
    response = signed_in.post(response.request["PATH_INFO"], {"correct": pk, **columns}, follow=True)
    assert "share 3 headwords" in response.text
    assert Comparison.objects.get().outputs[1].contents["first_rows"][0][:4] == ["apple", "", 1, "pear"]


@pytest.mark.django_db(transaction=True)
def test_a_reused_output_lives_as_long_as_a_comparison_needs_it(signed_in, researcher, files):
    first = draft(owner=researcher)
    upload(signed_in, files_a=[], output_a=first.outputs[0].pk)
    second = Comparison.objects.exclude(pk=first.pk).get()
    assert (second.outputs[0], Output.objects.count()) == (first.outputs[0], 3)
    assert outputs.is_shared(second.outputs[0].upload, second)
    deleting.delete(first)
    opening.open_voting(second)
    deleting.delete(second)
    assert not Upload.objects.exists()
    assert not files()


def test_someone_elses_output_cannot_be_reused(signed_in, admin_user):
    theirs = draft(owner=admin_user).outputs[0].pk
    assert "output_a" in upload(signed_in, files_a=[], output_a=theirs).context["form"].errors


def test_a_setting_that_leaves_no_pages_says_so_and_can_be_taken_back(signed_in, researcher):
    path = f"/comparisons/{draft(owner=researcher).pk}/setup/"
    response = signed_in.post(path, RULES | {"headwords": "fig", "open": 1, "count": 2}, follow=True)
    assert "None of the listed headwords" in response.text
    assert not Page.objects.exists()
    assert "1 page with 4 differences" in signed_in.post(path, RULES | {"headwords": "oak"}, follow=True).text


def test_opening_freezes_the_pages_and_their_rules(signed_in, researcher):
    comparison = opened(owner=researcher)
    response = signed_in.post(f"/comparisons/{comparison.pk}/setup/", RULES | {"depth": 1})
    assert "the pages are frozen" in html.unescape(response.text)
    comparison.refresh_from_db()
    assert (comparison.rules.depth, comparison.pages.count()) == (None, 3)


def test_a_duplicate_is_a_draft_with_the_settings_and_no_links(researcher):
    original = opened(owner=researcher, depth=2)
    running.configure(original, consent="Terms")
    running.set_open_link(original, enabled=True)
    copy = drafts.duplicate(original, researcher)
    assert (copy.state, copy.rules.depth, copy.consent, copy.open_token) == ("draft", 2, "Terms", "")
    assert copy.secret != original.secret


def test_a_completion_address_must_be_a_web_address():
    with pytest.raises(InputError, match="completion_url"):
        running.configure(draft(), completion_url="javascript:alert(1)")
