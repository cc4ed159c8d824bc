import hashlib
import io
import json
import zipfile
from xml.etree import ElementTree

import pytest

from comparisons.models import Comparison
from comparisons.reports import downloads
from comparisons.services import closing, evaluators, running
from evalsite.core.errors import InputError
from tests.comparisons.reports.crowds import SKETCH_A, SKETCH_B, content, crowd, csv_rows, personal, thesauri
from tests.comparisons.voting import FRUIT_A, opened, plain_csv, started, vote
from tests.evalsite.core.writing.typesetting import compile_latex

pytestmark = pytest.mark.django_db

HOSTILE = (r"[*] \input{x} 50% & $a_b^c$ #1 ~ <|> " + '"q" --', "Kovář ą ß 中文 عربي 😀 \u200f}{ <script>")


@pytest.mark.parametrize("people", [0, 1, 4])
def test_the_latex_table_compiles_whatever_the_systems_are_called(people, tmp_path):
    crowd(comparison := opened(names=HOSTILE[::-1]), people)
    table = content(comparison, "latex").decode()
    assert f"${downloads.result(comparison).systems[0].score}$ \\\\" in table
    assert r"Kov\'{a}\v{r}" in table
    compile_latex(tmp_path, table)


def test_the_methods_paragraph_tells_the_real_settings_and_figures():
    comparison = opened(*thesauri(12), depth=2, sample_size=5, seed=7, checks=1, click_cap=3, match_case=True)
    running.configure(comparison, pages_each=4)
    evaluators.exclude(crowd(comparison, 5)[0], "Too quick")
    assert b"watching rule" in content(comparison, "methods")
    assert b"provisional" in content(comparison, "methods")
    closing.set_state(comparison, Comparison.State.CLOSED)
    result, text = downloads.result(comparison), content(comparison, "methods").decode()
    for part in [
        *(
            "thesauri of alpha and beta",
            "top 2 items",
            "respecting case",
            "was given 4 pages",
            "1 attention check",
        ),
        *(
            "Of 12 shared headwords we drew 5 at random (seed 7)",
            "up to 3 either way",
            "excluded 1 evaluator",
        ),
        *(f"{result.clicks} clicks by 4 evaluators", f"{result.interval[1]:+.2f}", "closing rule"),
    ]:
        assert part in text
    assert "relation" not in text
    assert "provisional" not in text


def test_the_methods_paragraph_tells_what_evaluators_were_given_though_the_settings_have_changed():
    comparison = opened(*thesauri(12))
    running.configure(comparison, pages_each=9, practice=True)
    crowd(comparison, 2)
    running.configure(comparison, pages_each=None, practice=False)
    text = content(comparison, "methods").decode()
    assert "was given 9 pages, the least-covered first. Evaluators began with a practice page." in text
    crowd(comparison, 1)
    text = content(comparison, "methods").decode()
    assert (
        "from 9 to 12 pages, the least-covered first. Of 3 evaluators, 2 began with a practice page." in text
    )


def test_figures_come_in_three_formats_and_names_stay_text():
    crowd(comparison := opened(SKETCH_A, SKETCH_B, names=("$x^$ <b>", "中文 & co")), 3)
    assert content(comparison, "figure-pages", "pdf").startswith(b"%PDF")
    assert content(comparison, "figure-margin", "png").startswith(b"\x89PNG")
    texts = {each.text for each in ElementTree.fromstring(content(comparison, "figure-relations")).iter()}
    assert texts >= {"$x^$ <b>", "中文 & co", "object", "subject"}
    with pytest.raises(InputError, match="no figure by bands"):
        content(comparison, "figure-bands")


def test_long_names_can_still_be_told_apart_in_a_figure():
    names = [f"the large web corpus of {year} with the standard sketch grammar" for year in (2008, 2013)]
    crowd(comparison := opened(names=names), 2)
    svg = content(comparison, "figure-margin").decode()
    assert "08 with" in svg
    assert "13 with" in svg


def test_the_archive_holds_the_settings_checksums_pages_and_votes():
    comparison = opened(depth=3)
    vote(started(comparison), "apple", {"plum": 2})
    archive = zipfile.ZipFile(io.BytesIO(content(comparison, "archive")))
    settings = json.loads(archive.read("settings.json"))
    assert settings["rules"]["depth"] == 3
    assert settings["inputs"][0]["files"][0]["sha256"] == hashlib.sha256(plain_csv(FRUIT_A)[1]).hexdigest()
    apple = json.loads(archive.read("pages-shown.jsonl").splitlines()[0])
    assert [[item["text"] for item in apple["rows"][0][side]] for side in "AB"] == [
        ["plum", "tree"],
        ["quince", "laptop"],
    ]
    assert [row["points"] for row in csv_rows(archive.read("clicks.csv"))] == ["1", "1", "0"]
    assert json.loads(archive.read("result.json"))["margin"] == 2
    readme = archive.read("README.txt").decode()
    assert all(name in readme for name in archive.namelist() if name != "README.txt")


def unpacked(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return b"".join(archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("name", ["archive", "report", "methods", "latex", "clicks"])
def test_what_is_made_to_be_passed_on_names_nobody(name, researcher):
    comparison = personal(researcher)
    assert b"prolific-Novak" in content(comparison, "evaluators")
    data = unpacked(content(comparison, name))
    assert b"Novak" not in data
    assert researcher.username.encode() not in data


def test_no_download_holds_a_link_or_the_secret():
    comparison = personal()
    running.set_open_link(comparison, enabled=True)
    secrets = [
        comparison.secret,
        comparison.open_token,
        *comparison.evaluators.values_list("token", flat=True),
    ]
    for name in downloads.DOWNLOADS.keys() - downloads.FIGURES:
        for format in downloads.DOWNLOADS[name]:
            data = unpacked(content(comparison, name, format))
            assert not [secret for secret in secrets if secret.encode() in data], name


def test_the_methods_paragraph_counts_those_who_reached_a_check_and_a_comment_there_credits_no_system():
    comparison = opened(checks=1)
    thorough, quitter = started(comparison), started(comparison)
    for person in thorough, quitter:
        vote(person, "apple", {"plum": 1})
    vote(thorough, 4, comment="One side is nonsense")
    assert (
        "1 attention check, which did not enter the score; 1 of 2 evaluators answered it."
        in content(comparison, "methods").decode()
    )
    sound_left = thorough.assignments.get(page__is_check=True).a_left
    (row,) = csv_rows(content(comparison, "comments"))
    assert row["on_the_left"] == ("the sound words" if sound_left else "the planted words")


def test_a_relation_is_not_named_in_raw_grammar():
    comparison = opened(*({"buy": {"X %(3.lemma)": [item]}} for item in ("from", "with")))
    vote(started(comparison), "buy", {"from": 1})
    for name in "relations", "items", "clicks", "result", "figure-relations":
        text = content(comparison, name).decode()
        assert ("X …" in text, "%(3" in text) == (True, False), name
