"""A whole upload: its kind, its files, what is skipped, and its limits."""

import json
from pathlib import Path

import pytest

from comparisons.method.output import Kind
from comparisons.readers import entries
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import Skip
from tests.comparisons.readers.layouts import (
    PHONES,
    SKETCH,
    SKETCHES,
    TERM_LISTS,
    THESAURI,
    items,
    read_output,
)
from tests.evalsite.core.reading.files import save, xlsx


@pytest.mark.parametrize(
    ("content", "kind", "looks"),
    [
        (SKETCHES["plain.csv"], Kind.THESAURUS, "word sketches"),
        (SKETCHES["engine.xml"], Kind.TERMS, "word sketches"),
        (THESAURI["byblo.sims"], Kind.TERMS, "a thesaurus"),
        (THESAURI["gensim.json"], Kind.TERMS, "a thesaurus"),
        (THESAURI["neighbours-scored.tsv"], Kind.TERMS, "a thesaurus"),
        (PHONES["engine.csv"], Kind.SKETCH, "a thesaurus"),
        (TERM_LISTS["jate.json"], Kind.THESAURUS, "a term list"),
        (TERM_LISTS["termsuite.tsv"], Kind.SKETCH, "a term list"),
        ("topic,doc_id,assessor,label\n1,d,ann,1\n", Kind.TERMS, "a study's judgments"),
        ("301 0 d1 1\n301 0 d2 0\n", None, "a study's judgments"),
        ('{"id": 1, "text": "Some words."}\n{"id": 2, "text": "More."}', None, "a study's documents"),
        ("d1\tThe river rose and burst its banks today.\n", None, "a study's documents"),
        ('key,keywords,notes\nr1,rain,"RAYYAN-INCLUSION: {}"\n', None, "a study's judgments"),
        ("<DOC>\n<DOCNO> 1 </DOCNO>\n</DOC>", None, "a study's documents"),
    ],
)
def test_the_wrong_kind_is_named_with_its_file(read, content, kind, looks):
    with pytest.raises(InputError, match=f"out.csv(: it)? looks like {looks}"):
        read(content, kind)


def test_a_sheet_of_notes_is_not_taken_for_terms(read):
    output, report = read(xlsx(about=[["Made in May"]], terms=[["term", "score"], ["a", 2], ["b", 1]]))
    assert items(output) == {("", ""): ["a", "b"]}
    assert [skip.file for skip in report.skipped] == ["out.csv, sheet about"]


def test_a_list_with_one_relation_can_be_read_as_a_sketch(read):
    assert items(read("headword,item\nbuy,car\n", Kind.SKETCH)[0]) == {("buy", "collocates"): ["car"]}


def test_files_of_different_kinds_are_refused(tmp_path):
    save(tmp_path, "a.xml", SKETCHES["engine.xml"])
    save(tmp_path, "b.json", TERM_LISTS["jate.json"])
    with pytest.raises(InputError, match=r"b\.json looks like a term list, but a\.xml like word sketches"):
        read_output([tmp_path])


FAILURES = [
    ("bad.json", json.dumps({"error": "Word not found", "request": {"api_key": "secret"}})),
    ("bad.xml", "<export><error>Word not found</error></export>"),
    ("bad.xml", "<!DOCTYPE html>\n<html><body><p>Sign in<br></body></html>"),
    ("bad.csv", "An error occurred: word not found\n"),
]


@pytest.mark.parametrize(("name", "content"), FAILURES)
def test_a_failed_export_is_skipped_among_others_and_refused_alone(tmp_path, name, content):
    save(tmp_path, name, content)
    with pytest.raises(InputError, match=f"{name} .*failed export"):
        read_output([tmp_path])
    save(tmp_path, "buy.xml", SKETCHES["engine.xml"])
    output, report = read_output([tmp_path])
    assert (items(output), output.corpora, report.files) == (SKETCH, ["demo/one"], 2)
    assert [(skip.file, skip.line) for skip in report.skipped] == [(name, None)]
    assert "secret" not in repr(report)


def test_every_skipped_row_is_listed_with_its_line(read):
    _, report = read('Results\n\nheadword,item\na,"x\ny"\na,\na,z\n')
    assert report.skipped == [
        Skip("out.csv", 1, "a title or note, not a row of the table"),
        Skip("out.csv", 6, "there is no item"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "out.csv .*empty"),
        ("term,score\n", "out.csv .*no rows"),
        ("headword,relation,score\na,b,1\n", "out.csv: no header says which column holds the items"),
        ("term,score\na,1\nb,0,5\n", "out.csv, line 3: the row has 3 cells"),
        (
            "a\t3.5\nwind\nfarm\t2.5\nb\t1.5\nc\t1.2\nd\t0.5\n",
            "out.csv, line 2: the row has 1 cell.*line break",
        ),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "ha">]><export>&a;</export>', "declares XML entities"),
        ("<export>" + "<a>" * 100_000, "out.csv, line 1: this is not valid XML .Excessive depth"),
        ('term,score\na,1\n"b,2\nc,3\n', "out.csv, line 3: a double quote"),
        (f"term\na\n{'b' * 501}\n", "out.csv, line 3: an entry can have 500 characters"),
        (SKETCHES["engine.xml"][:-30], r"out.csv, line \d+: this is not valid XML"),
        (
            '<!DOCTYPE tbx SYSTEM "a.dtd"><tbx><term>caf&eacute;</term></tbx>',
            "line 1: .*'eacute' not defined",
        ),
        (TERM_LISTS["jate.json"][:-30], "out.csv, line 1: this is not valid JSON"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_limit_on_entries_counts_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_ENTRIES", 5)
    save(tmp_path, "a.txt", "x\ny\nz\n")
    save(tmp_path, "b.txt", "x\ny\n")
    assert len(read_output([tmp_path])[0].lists) == 2
    save(tmp_path, "c.txt", "x\n")
    with pytest.raises(InputError, match=r"c\.txt, line 1: an output can have 5 entries"):
        read_output([tmp_path])


def test_a_list_continued_in_another_file_keeps_its_columns_parallel(tmp_path):
    save(tmp_path, "part2.csv", "term\na\n")
    save(tmp_path, "part10.csv", "term,score\nb,0.5\n")
    [ranked] = read_output([tmp_path])[0].lists
    assert (ranked.items, ranked.scores) == (["a", "b"], [None, 0.5])


def test_a_long_table_is_read_whole_and_reports_its_progress(tmp_path):
    rows = "".join(f"word{n // 70},item{n},{1 / (1 + n):.6f}\n" for n in range(35_000))
    shares = []
    output, _ = read_output([save(tmp_path, "long.csv", rows)], progress=shares.append)
    assert [item for ranked in output.lists for item in ranked.items] == [f"item{n}" for n in range(35_000)]
    assert {len(ranked.items) for ranked in output.lists} == {70}
    assert shares == sorted(shares)
    assert 0 < shares[0] < 0.5 < shares[-1] == 1


@pytest.mark.parametrize("kind", Kind)
def test_the_sample_file_is_read_with_nothing_skipped(kind):
    output, report = read_output([Path(__file__).parents[3] / "static" / "samples" / f"{kind}.csv"])
    assert (output.kind, report.skipped, report.notes) == (kind, [], [])


def test_files_that_name_different_corpora_get_a_note(tmp_path):
    save(tmp_path, "a.xml", SKETCHES["engine.xml"])
    assert not any("corpora" in note for note in read_output([tmp_path])[1].notes)
    save(tmp_path, "b.xml", SKETCHES["engine.xml"].replace("demo/one", "demo/two").replace("buy", "sell"))
    assert "2 different corpora (demo/one and demo/two)" in read_output([tmp_path])[1].notes[-1]


def test_the_limit_on_lists_is_named(read, monkeypatch):
    monkeypatch.setattr(entries, "LISTS", 2)
    with pytest.raises(InputError, match="lists at most"):
        read("headword,item\na,x\nb,x\nc,x\n")
