import io
import zipfile
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils.html import strip_tags

from comparisons.method.context.words import Line
from comparisons.method.pages.rules import Rules
from comparisons.models import Comparison, Corpus
from comparisons.services import adding, context, context_search, deleting, drafts, opening
from evalsite.core.errors import InputError
from evalsite.workspace import jobs, sharing, uploads
from evalsite.workspace.models import Upload
from tests.accessibility import assert_accessible
from tests.comparisons import voting
from tests.site.test_access import unpacked
from tests.stack import Stack

pytestmark = pytest.mark.django_db(transaction=True)

TEXT = """Secret plum one.
Secret plum two.
Secret plum three.
An Apple and a Plum.
A <script>secret</script> quince.
The crème of the tree.
A pear and an acorn.
"""
LINK = "https://example.org/?q={item}"


@pytest.fixture(autouse=True)
def files_dir(settings, tmp_path):
    settings.FILES_DIR = tmp_path / "files"
    return settings.FILES_DIR


def file(content=None, name="fruit.txt"):
    return SimpleUploadedFile(name, TEXT.encode() if content is None else content)


def with_corpus(comparison, *files, **options):
    context.change(comparison, comparison.owner, files=files or [file()], **options)
    return comparison


def lines(comparison, headword, item):
    return context.lines(Comparison.objects.get(pk=comparison.pk), headword, item)


def shares(comparison):
    return [(each.system, each.with_lines, each.items) for each in context.summary(comparison).shares]


def holding_text(folder):
    return [path for path in folder.rglob("*") if path.is_file() and b"Secret" in path.read_bytes()]


def test_lines_with_the_headword_come_first_and_last_through_opening():
    opening.open_voting(comparison := with_corpus(voting.draft()))
    assert lines(comparison, "apple", "plum") == [
        Line("An Apple and a ", "Plum", "."),
        Line("Secret ", "plum", " one."),
        Line("Secret ", "plum", " two."),
    ]
    assert lines(comparison, "apple", "laptop") == []
    assert shares(comparison) == [("alpha", 3, 6), ("beta", 1, 6)]
    contents = [page.content for page in comparison.pages.order_by("title")]
    found = context.items_with_lines(Comparison.objects.get(), contents)
    assert found == {"plum", "tree", "quince", "acorn"}


def test_new_rules_bring_a_new_search_and_leave_one_file_of_lines(files_dir):
    comparison = with_corpus(voting.draft(depth=1))
    assert lines(comparison, "apple", "plum") == []
    drafts.set_rules(comparison, Rules())
    assert len(lines(comparison, "apple", "plum")) == 3
    assert len(holding_text(files_dir / "context")) == 1


def test_an_added_system_gets_lines_by_the_same_rule_and_nobody_has_any_before_it():
    comparison = with_corpus(voting.opened())
    third = {
        "apple": ["pear", "crème", "fig"],
        "leek": ["onion", "kale", "pie"],
        "oak": ["elm", "yew", "fir"],
    }
    adding.prepare(comparison, voting.new_output(third, "gamma"), wait=True)
    adding.open_round(comparison)
    assert lines(comparison, "apple", "plum") == []
    jobs.drain()
    assert (len(lines(comparison, "apple", "plum")), len(lines(comparison, "apple", "crème"))) == (3, 1)
    assert shares(comparison)[2] == ("gamma", 1, 6)


def test_giving_up_an_addition_does_not_lose_a_waiting_search(monkeypatch):
    comparison = voting.opened()
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    adding.prepare(with_corpus(comparison), voting.new_output(voting.FRUIT_A, "gamma"))
    adding.discard(comparison)
    jobs.drain()
    assert len(lines(comparison, "apple", "plum")) == 3


def test_the_items_of_attention_checks_get_lines_too():
    comparison = voting.opened(checks=3)
    checks = [page.content for page in comparison.pages.filter(is_check=True)]
    items = {item.text for each in checks for item in each.items()}
    with_corpus(comparison, file(".\n".join(items).encode()))
    assert len(checks) == 3
    assert context.items_with_lines(Comparison.objects.get(), checks) == items


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_zip_of_texts_as_windows_saves_them_gives_the_same_lines(encoding):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(
            "a.txt", (TEXT + "Le café est très réputé à Genève.").replace("\n", "\r\n").encode(encoding)
        )
        archive.writestr("b.pdf", "%PDF-1.7")
    comparison = with_corpus(voting.draft(), file(packed.getvalue(), "texts.zip"))
    assert lines(comparison, "apple", "tree") == [Line("The crème of the ", "tree", ".")]
    assert [skip.file for skip in Corpus.objects.get().upload.report.skipped] == ["b.pdf"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"files": [file(b"%PDF-1.7", "a.pdf")]}, "a.pdf gives no text: it is a PDF"),
        ({"files": [file(b"")]}, "it is empty"),
        ({"files": [file()], "link_template": "ftp://example.org/{item}"}, "must start with https"),
        ({"files": [file()], "encoding": "klingon", "link_template": ""}, "no encoding called"),
    ],
)
def test_a_refused_change_changes_nothing(change, message):
    comparison = with_corpus(voting.draft(), link_template=LINK)
    before = context.summary(comparison)
    with pytest.raises(InputError, match=message):
        context.change(comparison, None, **change)
    assert (context.summary(comparison), Upload.objects.count()) == (before, 3)
    assert lines(comparison, "apple", "plum")


def test_a_wrong_encoding_is_named_and_can_be_corrected(files_dir):
    comparison = with_corpus(voting.draft(), file(TEXT.encode("cp1252")), encoding="utf-8")
    assert "not utf-8" in context.summary(comparison).problem
    assert not list(files_dir.glob("context/*/*"))
    context.change(comparison, None, encoding="cp1252")
    assert (context.summary(comparison).problem, len(lines(comparison, "apple", "tree"))) == ("", 1)


OTHER = "Another plum, très réputé.\n"
ANOTHER_PLUM = [Line("Another ", "plum", ", très réputé.")]


def with_unreadable_replacement(comparison):
    """Its first lines can be read, and hold an item."""
    text = OTHER.encode() + b"Nothing to find.\n" * 20_000 + "Crème.".encode("cp1252")
    return with_corpus(comparison, file(text, "new.txt"), encoding="utf-8")


def test_a_corpus_stays_in_use_if_its_replacement_cannot_be_read(files_dir):
    comparison = with_corpus(voting.opened())
    before = lines(comparison, "apple", "plum"), shares(comparison)
    found = context.summary(with_unreadable_replacement(comparison))
    assert (str(found.corpus), str(found.replacement)) == ("fruit.txt", "new.txt")
    assert "not utf-8" in found.problem
    assert (lines(comparison, "apple", "plum"), shares(comparison)) == before
    context.change(comparison, None, corpus=found.corpus)
    assert (context.summary(comparison).problem, Corpus.objects.get()) == ("", found.corpus)
    assert (lines(comparison, "apple", "plum"), shares(comparison)) == before
    assert len(list(files_dir.glob("context/*/*"))) == 1


@pytest.mark.parametrize("content", [bytes(range(256)) * 50, b" \n\n", b"\xef\xbb\xbf"])
def test_a_corpus_is_not_replaced_by_a_file_with_no_text(content):
    comparison = with_corpus(voting.opened())
    with suppress(InputError):
        with_corpus(comparison, file(content, "new.txt"))
    assert (str(context.summary(comparison).corpus), len(lines(comparison, "apple", "plum"))) == (
        "fruit.txt",
        3,
    )


def test_a_replacement_takes_over_once_it_has_been_read(monkeypatch, files_dir):
    comparison = with_corpus(voting.opened())
    with_corpus(comparison, file(OTHER.encode("cp1252"), "new.txt"), encoding="utf-8")
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    context.change(comparison, None, encoding="cp1252")
    assert (context.summary(comparison).working, len(lines(comparison, "apple", "plum"))) == (True, 3)
    jobs.drain()
    found = context.summary(comparison)
    assert (found.corpus, found.replacement, found.problem) == (Corpus.objects.get(), None, "")
    assert (lines(comparison, "apple", "plum"), holding_text(files_dir)) == (ANOTHER_PLUM, [])


def test_new_pages_get_the_old_corpus_while_its_replacement_cannot_be_read(files_dir):
    comparison = with_unreadable_replacement(with_corpus(voting.draft(depth=1)))
    drafts.set_rules(comparison, Rules())
    assert [line.before for line in lines(comparison, "apple", "plum")] == [
        "An Apple and a ",
        "Secret ",
        "Secret ",
    ]
    assert "not utf-8" in context.summary(comparison).problem
    deleting.delete(comparison)
    assert (Upload.objects.count(), holding_text(files_dir)) == (0, [])


def test_the_tab_the_api_and_the_command_say_that_the_old_corpus_stays(researcher, signed_in, api):
    comparison = with_unreadable_replacement(with_corpus(voting.opened(owner=researcher)))
    page = strip_tags(signed_in.get(f"/comparisons/{comparison.pk}/context/").text)
    assert "new.txt could not be read, so fruit.txt stays in use." in page
    found = api.get(f"/api/v1/comparisons/{comparison.pk}/context/").json()
    assert [found[name]["id"] for name in ("replacement", "corpus")] == [
        each.pk for each in Corpus.objects.all()
    ]
    with pytest.raises(InputError, match=r"not utf-8.* fruit\.txt stays in use"):
        call_command("context", comparison.pk)


def test_a_large_corpus_waits_for_the_worker_and_holds_nothing_up(monkeypatch):
    comparison = voting.draft()
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    opening.open_voting(with_corpus(comparison))
    assert (context.summary(comparison).working, lines(comparison, "apple", "plum")) == (True, [])
    jobs.drain()
    assert len(lines(comparison, "apple", "plum")) == 3


def test_a_search_whose_corpus_is_taken_away_stores_nothing(monkeypatch, files_dir):
    comparison, find, finished = voting.draft(), context_search.find_lines, []

    def interrupted(keys, texts):
        yield from find(keys, texts)
        context.change(comparison, None, corpus=None, start=False)
        finished.append(True)

    monkeypatch.setattr(context_search, "find_lines", interrupted)
    with_corpus(comparison)
    assert (finished, lines(comparison, "apple", "plum"), holding_text(files_dir)) == ([True], [], [])


def test_a_corpus_is_shared_by_a_duplicate_and_goes_with_the_last_comparison(researcher, files_dir):
    first = with_corpus(voting.draft(owner=researcher), link_template=LINK)
    second = drafts.duplicate(first, researcher)
    deleting.delete(first)
    assert (context.link_template(second), len(lines(second, "apple", "plum"))) == (LINK, 3)
    deleting.delete(second)
    assert (Upload.objects.count(), holding_text(files_dir)) == (0, [])


def test_no_result_or_archive_holds_the_corpus_or_the_link(researcher, signed_in):
    comparison = with_corpus(
        voting.opened(owner=researcher), file(name="secret.txt"), link_template=LINK + "secret"
    )
    voting.vote(voting.started(comparison), "apple", {"plum": 1})
    sharing.publish(comparison, public=True)
    number = comparison.pages.get(title="apple").number
    paths = [comparison.public_path + rest for rest in ("", f"pages/{number}/", "tables/items/")]
    for path in [*paths, f"/comparisons/{comparison.pk}/downloads/archive.zip"]:
        text = unpacked(signed_in.get(path).getvalue()).lower()
        assert "alpha" in text
        assert not [secret for secret in ("secret plum", "secret.txt", "}secret") if secret in text], path


def test_the_api_uploads_reuses_and_removes_a_corpus(api, researcher, django_user_model):
    first, second = (f"/api/v1/comparisons/{voting.draft(owner=researcher).pk}/context/" for _ in range(2))
    made = api.patch(first, {"files": [file()], "link_template": LINK}, format="multipart").json()
    assert made["shares"][0] == {"system": "alpha", "with_lines": 3, "items": 6}
    with_corpus(voting.draft(owner=django_user_model.objects.create_user("other")))
    assert api.patch(second, {"corpus": Corpus.objects.get(owner__username="other").pk}).status_code == 404
    (own,) = api.get("/api/v1/corpora/").json()["results"]
    assert api.patch(second, {"corpus": own["id"]}).json()["shares"] == made["shares"]
    assert api.patch(first, {"encoding": "utf-8"}, format="multipart").json()["shares"] == made["shares"]
    jobs.drain()
    assert api.get(second).json()["shares"] == made["shares"]
    left = api.patch(first, {"corpus": None}).json()
    assert (left["corpus"], left["shares"], left["link_template"]) == (None, [], LINK)


def test_the_command_prints_each_systems_share(tmp_path, capsys):
    first, second = voting.opened(), voting.opened()
    (tmp_path / "fruit.txt").write_text(TEXT)
    call_command("context", first.pk, "--corpus", tmp_path / "fruit.txt", "--link", LINK)
    call_command("context", second.pk, "--corpus-of", first.pk)
    assert capsys.readouterr().out == "alpha\t50% of 6 items\nbeta\t16.7% of 6 items\n" * 2
    call_command("context", first.pk, "--no-corpus")
    assert (shares(first), context.summary(first).link_template, Corpus.objects.count()) == ([], LINK, 1)


def test_the_worker_searches_a_large_corpus_and_a_backup_keeps_the_lines(site, tmp_path):
    for name, lists in [("a.csv", voting.FRUIT_A), ("b.csv", voting.FRUIT_B)]:
        (site.folder / name).write_bytes(voting.plain_csv(lists)[1])
    site.run("compare", "a.csv", "b.csv", "--kind", "thesaurus")
    corpus = "Nothing to find.\n" * (uploads.QUICK_BYTES // 10) + TEXT
    with site.admin() as admin:
        assert admin.submit("/comparisons/1/context/", files={"files": ("big.txt", corpus)}).ok
    site.wait_for_jobs()
    site.run("backup", tmp_path / "backup.zip")
    (restored := Stack(tmp_path / "restored")).run("restore", tmp_path / "backup.zip")
    code = "from comparisons.services.context import *; print(*lines(Comparison.objects.get(), 'oak', 'acorn')[0])"
    assert restored.python(code) == "A pear and an  acorn ."


def test_a_tab_opened_before_the_upload_does_not_remove_the_corpus(researcher, researcher_tab):
    comparison = voting.draft(owner=researcher)
    researcher_tab.goto(f"/comparisons/{comparison.pk}/context/")
    with_corpus(comparison)
    researcher_tab.get_by_label("Address").fill(LINK)
    researcher_tab.get_by_role("button", name="Save the context").click()
    researcher_tab.get_by_text("Each item has a link to").wait_for()
    assert lines(comparison, "apple", "plum")
    researcher_tab.get_by_label("Or use an earlier one").select_option(label="No corpus")
    researcher_tab.get_by_role("button", name="Save the context").click()
    researcher_tab.get_by_text("Lines from fruit.txt").wait_for(state="detached")
    assert not Corpus.objects.exists()


def test_the_tab_takes_a_corpus_and_the_preview_shows_the_shares(researcher, researcher_tab):
    tab, comparison = researcher_tab, voting.draft(owner=researcher)
    tab.goto(f"/comparisons/{comparison.pk}/setup/")
    tab.get_by_role("link", name="Context", exact=True).click()
    tab.get_by_label("Upload a corpus").set_input_files(
        {"name": "<b>.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}
    )
    tab.get_by_label("Address").fill("example.org")
    tab.get_by_role("button", name="Save the context").click()
    tab.get_by_text("A link must start with").wait_for()
    tab.get_by_label("Address").fill(LINK)
    tab.get_by_role("button", name="Save the context").click()
    tab.get_by_role("heading", name="Lines from <b>.txt").wait_for()
    assert_accessible(tab)
    tab.get_by_role("link", name="Set-up").click()
    tab.get_by_role("row", name="beta 6 16.7%").wait_for()
