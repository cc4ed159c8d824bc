import json
import re
from io import StringIO

import pytest
from django.core.management import call_command

from comparisons.demo import create_demo
from comparisons.models import Comparison
from evalsite.core.errors import InputError
from evalsite.workspace.models import Upload
from tests.comparisons.voting import distinct_lists, plain_csv
from tests.stack import ROOT, Stack

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def paths(tmp_path):
    for number, lists in enumerate(distinct_lists(13, 30)):
        (tmp_path / f"s{number}.csv").write_bytes(plain_csv(lists)[1])
    return [tmp_path / f"s{number}.csv" for number in range(13)]


def run(*arguments):
    out, notes = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=notes)
    return out.getvalue(), notes.getvalue()


def test_a_ranking_is_opened_by_strata_and_time_and_a_system_is_added(paths, tmp_path):
    (strata := tmp_path / "counts.tsv").write_text("".join(f"w{n}\t{n + 5}\n" for n in range(30)))
    options = ["--strata", strata, "--evaluators", 6, "--minutes", 1, "--json"]
    out, notes = run("compare", paths[0], "--kind", "thesaurus", *paths[1:3], *options)
    made = json.loads(out)
    assert (made["pages"], len(made["evaluator_urls"]), Comparison.objects.get().pages_each) == (21 * 3, 6, 7)
    assert "Stratum: high frequency, 7 of 10 headwords." in notes
    assert "Pair: s1 and s2 differ in 100% of items, on 21 pages." in notes
    run("add", made["id"], paths[3], "--dry-run")
    assert Upload.objects.count() == 3
    assert json.loads(run("add", made["id"], paths[3], "--json")[0]) == {"id": made["id"], "pages": 21 * 3}
    assert json.loads(run("add", made["id"], paths[4], "--against", "s3", "--json")[0])["pages"] == 21
    with pytest.raises(InputError, match=r"s4 .* are identical"):
        run("add", made["id"], paths[4], "--against", "s0")
    assert (Comparison.objects.get().round, Upload.objects.count()) == (3, 5)


def test_headwords_come_from_the_line_or_from_a_file(paths, tmp_path):
    (listed := tmp_path / "words.txt").write_text("w1\r\n\r\nW2\r\nw3\r\n", encoding="utf-16")
    for words, pages in [(["w1", "w2"], 2), ([listed], 3)]:
        out, _ = run("compare", *paths[:2], "--kind", "thesaurus", "--json", "--headwords", *words)
        assert json.loads(out)["pages"] == pages


def test_reading_options_are_for_every_path_or_for_one(paths):
    paths[2].write_text("p,q\n" + "".join(f"c{n},w{n}\n" for n in range(30)))
    common = [
        "compare",
        *paths[:3],
        "--kind",
        "thesaurus",
        "--json",
        "--column",
        "headword=1",
        "--column",
        "item=2",
    ]
    with pytest.raises(InputError, match=r"s2 .* has none of the 30 headwords"):
        run(*common)
    assert json.loads(run(*common, "--c-column", "headword=q", "--c-column", "item=p")[0])["pages"] == 90


def test_a_thirteenth_system_is_refused(paths):
    with pytest.raises(InputError, match="at most 12 systems"):
        run("compare", *paths, "--kind", "thesaurus")
    assert not Upload.objects.exists()


def test_the_demo_ranks_its_made_up_systems_by_their_flaws(researcher, capsys):
    create_demo(researcher)
    ranking = Comparison.objects.get(name__contains="ranked")
    assert "made up" in ranking.name
    best, *_, worst = json.loads(run("export", ranking.pk, "--format", "json")[0] or capsys.readouterr().out)[
        "systems"
    ]
    assert (best["rank"][0], worst["rank"]) == (1, [4, 4])


def test_the_walk_throughs_commands_work_as_written(tmp_path):
    [script] = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs" / "first-ranking.md").read_text())
    with Stack(tmp_path) as site:
        for name, lists in zip(["a", "b", "c", "d", "b-retrained"], distinct_lists(5, 9), strict=True):
            (tmp_path / f"{name}.csv").write_bytes(plain_csv(lists)[1])
        (tmp_path / "frequencies.tsv").write_text(
            "word\tfrequency\n" + "".join(f"w{n}\t{n}\n" for n in range(9))
        )
        printed = [site.run(*line.split()[1:]).stdout for line in script.splitlines()]
    assert (json.loads(printed[0])["pages"], json.loads(printed[-1])) == (9 * 6, {"id": 1, "pages": 9})
    assert "tabular" in printed[2]
