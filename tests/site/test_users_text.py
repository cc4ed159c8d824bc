"""What users bring stays data, on every page and in every download that a link leads to."""

import csv
import io
import pickle
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urldefrag, urljoin
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classifier_study.method.settings import Settings
from classifier_study.services import drafts, runs
from evalsite.workspace import jobs, sharing
from tests.classifier_study.made_up import sample_tables
from tests.comparisons import voting

pytestmark = pytest.mark.django_db

MARKUP = "<x-own>"
TEXT = rf"""=1+1 {MARKUP}"' $\nosuch{{$ %&"""
MOST_PAGES = 400


class Links(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name in ("href", "src") and value]


def crawl(client, *starts):
    """Each answer's address, headers and bytes. Of one page's many orders and filters, the first is enough."""
    waiting, seen = list(starts), set()
    while waiting:
        address = waiting.pop()
        if (path := address.partition("?")[0]) in seen or path.startswith(("/static/", "/api/")):
            continue
        seen.add(path)
        assert len(seen) < MOST_PAGES
        response = client.get(address, follow=True)
        assert response.status_code == 200, address
        content = response.getvalue()
        yield address, response.headers, content
        if response["Content-Type"].startswith("text/html"):
            links = (urldefrag(urljoin(address, link)).url for link in Links(content.decode()).found)
            waiting += [link for link in links if link.startswith("/")]


def assert_only_text(name, content):
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as zipped:
            for member in zipped.namelist():
                assert re.fullmatch(r"[\w\[\]./-]+", member), member
                assert_only_text(member, zipped.read(member))
    elif content.lstrip().startswith(b"<"):
        assert MARKUP.encode() not in content, name
        assert b"<f>" not in content, f"{name} has a formula"
    elif ".csv" in name:
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")], name
    elif ".tex" in name:
        assert rb"\nosuch" not in content, name


def comparison_of_such_text(owner):
    a, b = ({TEXT: {TEXT: [f"{TEXT} {side}", f"{TEXT} both"]}} for side in "ab")
    comparison = voting.opened(a, b, owner=owner, names=(f"{TEXT} a", f"{TEXT} b"))
    comparison.instructions = comparison.consent = comparison.questions = TEXT
    comparison.save()
    evaluators = [voting.started(comparison, {TEXT: TEXT}, label=TEXT) for _ in range(2)]
    for evaluator in evaluators:
        voting.vote(evaluator, 1, {f"{TEXT} a": 1, f"{TEXT} b": -1}, comment=TEXT)
    return comparison, evaluators[0].path


def study_of_such_text(owner):
    before = {"doc_id": TEXT.replace(" ", ""), "label": ""}

    def renamed(table):
        starts = [before.get(column, f"{TEXT} ") for column in table.columns]
        rows = ([f"{start}{cell}" for start, cell in zip(starts, row, strict=True)] for row in table.rows)
        csv.writer(text := io.StringIO()).writerows([table.columns, *rows])
        return [SimpleUploadedFile(f"={MARKUP}.csv", text.getvalue().encode())]

    study = drafts.create(owner, *map(renamed, sample_tables().values()), name=TEXT)
    drafts.set_up(study, Settings(f"{TEXT} senior", simulations=4))
    runs.start(study)
    jobs.drain()
    study.refresh_from_db()
    assert study.state == "finished"
    return study, "/"


@pytest.mark.parametrize("make", [comparison_of_such_text, study_of_such_text])
def test_markup_formulas_and_latex_stay_text_everywhere(make, signed_in, researcher):
    work, more = make(researcher)
    sharing.publish(work, public=True)
    kinds, shown = set(), 0
    for address, headers, content in crawl(signed_in, "/", work.public_path, more):
        assert_only_text(address, content)
        kinds.add(headers["Content-Type"].partition(";")[0])
        shown += b"&lt;x-own&gt;" in content
        if disposition := headers.get("Content-Disposition"):
            assert re.fullmatch(r'(attachment|inline); filename="[\w.-]+"', disposition)
    assert {"text/html", "text/csv", "image/svg+xml"} <= kinds
    assert shown > 5


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["a.pkl", "a.npy", "a.csv"])
def test_an_uploaded_pickle_is_refused_and_never_loaded(signed_in, tmp_path, name):
    def file():
        return SimpleUploadedFile(name, pickle.dumps(Trap(tmp_path / "loaded")))

    answers = [
        signed_in.post("/comparisons/new/", {"kind": "terms", "files_a": file(), "files_b": file()}),
        signed_in.post("/studies/new/", {"documents": file(), "judgments": file()}),
    ]
    assert [(each.status_code, name in each.text) for each in answers] == [(200, True)] * 2
    assert not (tmp_path / "loaded").exists()
