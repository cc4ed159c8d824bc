"""`read` and `compare`, as a script would call them on a new data folder."""

import json

import pytest

from evalsite.workspace.uploads import QUICK_BYTES
from tests.comparisons.voting import FRUIT_A, FRUIT_B, plain_csv
from tests.stack import Stack


@pytest.fixture
def cli(tmp_path):
    with Stack(tmp_path) as stack:
        for name, lists in [("old.csv", FRUIT_A), ("new.csv", FRUIT_B)]:
            (tmp_path / name).write_bytes(plain_csv(lists)[1])
        yield stack


@pytest.mark.parametrize(
    ("content", "printed"),
    [
        (
            "Term;Score\n-ing;2,5\n007;1\n",
            "headword,relation,rank,item,score,frequency\n,,1,-ing,2.5,\n,,2,007,1,\n",
        ),
        ("docno\tbody\n007\tSome text\n", "doc_id,text\n007,Some text\n"),
        ("topic,doc_id,assessor,label\n1,007,senior,2\n", "topic,doc_id,assessor,label\n1,007,senior,2\n"),
    ],
    ids=["terms", "documents", "judgments"],
)
def test_read_tells_the_kind_and_prints_the_plain_layout(cli, content, printed):
    (cli.folder / "input.txt").write_text(content)
    assert cli.run("read", "input.txt").stdout == printed


def test_compare_opens_voting_and_names_the_systems_after_their_paths(cli):
    done = cli.run(
        "compare", "old.csv", "new.csv", "--kind=thesaurus", "--evaluators=2", "--depth=2", "--json"
    )
    made = json.loads(done.stdout)
    assert (made["pages"], len(set(made["evaluator_urls"]))) == (3, 2)
    assert "Differences: 8" in done.stderr
    result = json.loads(cli.run("export", made["id"], "--format=json").stdout)
    assert [(system["name"], system["score"]) for system in result["systems"]] == [("old", 0), ("new", 0)]
    assert result["interval"] is None


def test_compare_prints_the_pairing_and_a_dry_run_keeps_nothing(cli):
    for name, lists in [("a.csv", {"object": ["x", "y", "z"]}), ("b.csv", {"obj": ["x", "y", "w"]})]:
        (cli.folder / name).write_bytes(plain_csv({"buy": lists})[1])
    assert (
        "object = obj (by content)"
        in cli.run("compare", "a.csv", "b.csv", "--kind=sketch", "--dry-run").stderr
    )
    assert cli.query("SELECT id FROM workspace_upload") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("read absent.csv", "absent.csv"),
        ("compare old.csv absent.csv --kind=thesaurus", "absent.csv"),
        ("compare old.csv old.csv --kind=thesaurus", "identical"),
        ("compare old.csv new.csv --kind=thesaurus --depth=0", "depth"),
        ("compare old.csv new.csv --kind=thesaurus --evaluators=-1", "evaluators"),
        ("compare old.csv new.csv --kind=thesaurus --owner=nobody", "nobody"),
    ],
)
def test_bad_input_ends_in_one_plain_message_and_leaves_nothing(cli, arguments, cause):
    done = cli.run(*arguments.split(), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not [file for file in (cli.data / "files").rglob("*") if file.is_file()]


def large_thesaurus(side):
    rows = (f"word{n // 20},{side if n % 20 == 0 else 'both'}{n}\n" for n in range(80_000))
    return "headword,item\n" + "".join(rows)


def test_large_outputs_are_read_side_by_side_and_a_bad_one_leaves_nothing(cli):
    for side in "ab":
        (cli.folder / f"{side}.csv").write_text(large_thesaurus(side))
    assert (cli.folder / "a.csv").stat().st_size > QUICK_BYTES / 2
    (cli.folder / "bad.csv").write_text(large_thesaurus("b") + "word,\0\n")
    for pair in (["a.csv", "bad.csv"], ["bad.csv", "a.csv"]):
        done = cli.run("compare", *pair, "--kind=thesaurus", check=False)
        assert done.returncode
        assert "bad.csv, line 80002" in done.stderr
    assert not [path for path in (cli.data / "files").rglob("*") if path.is_file()]
    assert (
        json.loads(cli.run("compare", "a.csv", "b.csv", "--kind=thesaurus", "--json").stdout)["pages"] == 4000
    )
