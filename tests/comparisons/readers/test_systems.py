"""One upload that holds several systems."""

import json

import pytest

from comparisons.method.output import Kind
from comparisons.readers import read_outputs
from evalsite.core.reading.options import ReadOptions, UnsureError
from tests.comparisons.readers.layouts import (
    items,
    lines,
    read_output,
)
from tests.evalsite.core.reading.files import save, xlsx


def test_sheets_of_neighbours_in_rows_can_be_systems(tmp_path):
    sheets = {
        name: [("word", "neighbours"), ("river", ", ".join(own["river", ""]))]
        for name, own in SYSTEMS.items()
    }
    assert systems([save(tmp_path, "all.xlsx", xlsx(**sheets))], answers={"parts": "systems"}) == SYSTEMS


def test_files_that_share_a_headword_are_asked_about_though_their_items_differ(tmp_path):
    save(tmp_path, "brew.tsv", "objects\ttea\t9.5\nobjects\tale\t8.5\n")
    save(tmp_path, "bake.tsv", "objects\tbread\t9.5\nobjects\tpie\t8.5\n")
    with pytest.raises(UnsureError, match="If the columns are right"):
        read_output([tmp_path], Kind.SKETCH)
    output, _ = read_output([tmp_path], Kind.SKETCH, ReadOptions(columns={"relation": "1", "item": "2"}))
    assert items(output) == {("bake", "objects"): ["bread", "pie"], ("brew", "objects"): ["tea", "ale"]}


SYSTEM_ROWS = [
    ("old", "river", "stream"),
    ("new", "river", "brook"),
    ("old", "river", "bank"),
    ("new", "river", "stream"),
]


SYSTEMS = {"old": {("river", ""): ["stream", "bank"]}, "new": {("river", ""): ["brook", "stream"]}}


def systems(paths, **options):
    return {
        name: items(output) for name, output in read_outputs(paths, None, ReadOptions(**options))[0].items()
    }


@pytest.mark.parametrize(
    "content",
    [
        lines("{0},{1},{2}", SYSTEM_ROWS, "System,headword,item\n"),
        lines("{2};{1};{0}", SYSTEM_ROWS, "neighbour;word;model\n"),
        "system,headword,item\nold,river,stream\n,,bank\nnew,river,brook\n,,stream\n",
        "model,word,neighbour 1,neighbour 2\nold,river,stream,bank\nnew,river,brook,stream\n",
        "\n".join(
            json.dumps({"model": name, "word": "river", "neighbours": own["river", ""]})
            for name, own in SYSTEMS.items()
        ),
    ],
)
def test_a_system_column_splits_a_file(tmp_path, content):
    paths = [save(tmp_path, "all", content)]
    assert systems(paths) == SYSTEMS


def test_naming_the_other_columns_does_not_blend_the_systems(tmp_path):
    paths = [save(tmp_path, "all", lines("{0},{1},{2}", SYSTEM_ROWS, "system,a,b\n"))]
    assert systems(paths, columns={"headword": "a", "item": "b"}) == SYSTEMS


@pytest.mark.parametrize("names", [("old", "new"), ("2", "5")])
def test_any_column_that_splits_the_lists_is_asked_about_however_far_down_it_does(tmp_path, names):
    rows = [(name, f"word{n // 3}", f"item{n}") for name in names for n in range(300)]
    paths = [save(tmp_path, "all", lines("{0},{1},{2}", rows, "window,headword,item\n"))]
    with pytest.raises(UnsureError, match="“window” splits the lists") as asked:
        read_outputs(paths)
    assert asked.value.report.doubt.ignorable == ["window"]
    with pytest.raises(UnsureError, match="“window” splits the lists"):
        systems(paths, columns={"headword": "headword", "item": "item"})
    assert tuple(systems(paths, columns={"system": "window"})) == names
    assert list(systems(paths, ignore=["window"])) == [""]


def test_a_headword_with_two_rows_of_neighbours_is_asked_about_if_a_column_is_unused(tmp_path):
    paths = [save(tmp_path, "all", "run;word;neighbours\nold;river;stream, bank\nnew;river;brook, stream\n")]
    with pytest.raises(UnsureError, match="“river” has two rows") as asked:
        read_outputs(paths)
    assert asked.value.report.doubt.ignorable == ["run"]
    assert systems(paths, columns={"system": "run"}) == SYSTEMS
    assert list(systems(paths, ignore=["run"])) == [""]


@pytest.mark.parametrize("as_sheets", [True, False])
def test_sheets_or_folders_that_repeat_a_list_are_asked_about(tmp_path, as_sheets):
    tables = {
        name: [("headword", "item"), *(row[1:] for row in SYSTEM_ROWS if row[0] == name)] for name in SYSTEMS
    }
    for name, rows in {"all": None}.items() if as_sheets else tables.items():
        save(tmp_path, f"{name}/a", lines("{0},{1}", rows) if rows else xlsx(**tables))
    with pytest.raises(UnsureError, match="parts of one system"):
        read_outputs([tmp_path])
    assert systems([tmp_path], answers={"parts": "systems"}) == SYSTEMS
    assert list(systems([tmp_path], answers={"parts": "one"})) == [""]
