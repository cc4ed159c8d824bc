"""Outputs that are easy to misread give the same right answer on the page, in the API and on the command line."""

import csv
import io
import json
import re
import shlex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from comparisons.models import Comparison
from comparisons.services import output_files
from evalsite.core.errors import InputError
from evalsite.workspace.uploads.files import FOLDER_MARK

pytestmark = pytest.mark.django_db

# Name: the kind, the answers that are asked for, and how each system's lists start.
READ = {
    "mixed_encodings": (
        "thesaurus",
        {},
        [{"boisson": ["café", "thé", "bière"], "saison": ["été", "hiver", "période"]}],
    ),
    "three_systems.csv": (
        "thesaurus",
        {},
        [{"river": ["stream", "bank"]}, {"river": ["stream", "brook"]}, {"river": ["water", "boat"]}],
    ),
    "yake_sorted_keys.json": (
        "terms",
        {"best": "lowest"},
        [{"": ["tide gate", "flood plain", "river bank"]}],
    ),
    "vectors.vec": ("thesaurus", {}, [{"river": ["stream", "boat"], "bread": ["loaf"]}]),
    "quanteda_keyness.csv": ("terms", {}, [{"": ["levee", "weir", "sluice", "oven"]}]),
    "python_list_per_line.txt": (
        "thesaurus",
        {},
        [{"river": ["stream", "brook"], "bread": ["loaf"], "oven": ["kiln", "stove"]}],
    ),
    "mythes.dat": (
        "thesaurus",
        {},
        [{"river": ["stream", "brook", "flow"], "bread": ["loaf", "roll", "bun"]}],
    ),
}
OTHER = {
    "terms": b"term\nlevee\nother\n",
    "thesaurus": b"headword,item\nriver,other\nriver,more\nboisson,other\nboisson,more\n",
}

each_file = pytest.mark.parametrize(
    ("name", "kind", "answers", "expected"), [(n, *row) for n, row in READ.items()], ids=READ
)


@pytest.fixture
def awkward(shared_data, settings, tmp_path):
    settings.FILES_DIR = tmp_path
    return shared_data / "awkward"


def sent(path, kind):
    """The fields that upload a file or a dropped folder, and a plain system to compare it with."""
    members = {f"{path.name}{FOLDER_MARK}{each.name}": each for each in path.glob("*")} or {path.name: path}
    files = [SimpleUploadedFile(name, file.read_bytes()) for name, file in members.items()]
    return {"kind": kind, "files_a": files, "files_b": [SimpleUploadedFile("other.csv", OTHER[kind])]}


def assert_starts(systems, expected):
    assert len(systems) == len(expected)
    for lists, starts in zip(systems, expected, strict=True):
        assert {headword: lists[headword][: len(start)] for headword, start in starts.items()} == starts


def stored():
    comparison = Comparison.objects.get()
    assert comparison.pages_token
    files = (output_files.path_of(output, comparison.rules) for output in comparison.outputs[:-1])
    return [
        {each["headword"]: each["items"] for each in json.loads(file.read_bytes())["lists"]} for file in files
    ]


@each_file
def test_the_page_gives_the_right_lists(signed_in, awkward, name, kind, answers, expected):
    page = signed_in.post("/comparisons/new/", sent(awkward / name, kind), follow=True)
    for key, choice in answers.items():
        field, upload = re.search(rf'name="(upload(\d+)-answer-{key})" value="{choice}"', page.text).groups()
        signed_in.post(page.request["PATH_INFO"], {"correct": upload, field: choice})
    assert_starts(stored(), expected)


@each_file
def test_the_api_gives_the_right_lists(api, awkward, name, kind, answers, expected):
    made = api.post("/api/v1/comparisons/", sent(awkward / name, kind), format="multipart").json()
    setup = f"/api/v1/comparisons/{made['id']}/setup/"
    if answers:
        assert api.get(setup).json()["output_a"]["upload"]["report"]["doubt"]["key"] in answers
        api.put(f"{setup}a/options/", {"answers": answers})
    assert_starts(stored(), expected)


@each_file
def test_the_command_gives_the_right_lists(capfd, awkward, name, kind, answers, expected):
    arguments = ["read", str(awkward / name), f"--kind={kind}"]
    for key, choice in answers.items():
        with pytest.raises(InputError, match=f"Pass --answer {key}=.*{choice}"):
            call_command(*arguments)
        arguments.append(f"--answer={key}={choice}")
    call_command(*arguments)
    systems = {}
    for row in csv.DictReader(io.StringIO(capfd.readouterr().out)):
        systems.setdefault(row.get("system"), {}).setdefault(row["headword"], []).append(row["item"])
        assert not row["frequency"]
    assert_starts(list(systems.values()), expected)


@pytest.mark.parametrize("name", ["solr_synonyms.txt", "parallel_arrays.json"])
@pytest.mark.parametrize("kind", ["terms", "thesaurus"])
def test_a_layout_that_is_not_read_is_said_to_be_so(signed_in, api, awkward, name, kind):
    with pytest.raises(InputError, match="layout is not read"):
        call_command("read", str(awkward / name), f"--kind={kind}")
    assert (
        "layout is not read"
        in signed_in.post("/comparisons/new/", sent(awkward / name, kind), follow=True).text
    )
    assert (
        "layout is not read"
        in api.post("/api/v1/comparisons/", sent(awkward / name, kind), format="multipart").text
    )


@pytest.mark.parametrize(
    "content",
    [
        "run name,headword,item\na,river,x\na,river,y\nb,river,x\nb,river,z\n",
        "heslo;vztah;kolokát;skóre\nbuy;obj;car;2.5\nbuy;obj;bus;1.5\n",
    ],
)
def test_the_options_that_an_error_suggests_mend_it(tmp_path, capfd, content):
    (path := tmp_path / "a.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError) as asked:
        call_command("read", str(path))
    for way in str(asked.value).partition("as in ")[2].removesuffix(".").split("; or "):
        call_command("read", str(path), *shlex.split(way))
        assert len(capfd.readouterr().out.splitlines()) == content.count("\n")
