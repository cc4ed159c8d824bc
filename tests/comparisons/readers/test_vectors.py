import gzip
import pickle
import tracemalloc

import numpy as np
import pytest

from comparisons.method import neighbours
from comparisons.method.output import Kind
from comparisons.readers import read_outputs, vectors
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, UnsureError
from tests.comparisons.readers.layouts import items, read_output
from tests.evalsite.core.reading.files import save
from tests.gensim_oracle import ask_gensim

ODD_WORDS = ["</s>", "the", "The", "1984", "0.5", "nan", "#", ",", '"', "café", "語", "no\xa0break"]
WORDS = [*ODD_WORDS, *(f"w{number}" for number in range(600))]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 24)).astype(np.float32)
FILES = {
    "text.txt": {},
    "fasttext.vec.gz": {},
    "glove.txt": {"write_header": False},
    "binary.bin": {"binary": True},
    "binary.model": {"binary": True},
    "binary.gz": {"binary": True},
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return tmp_path_factory.mktemp("gensim")


@pytest.fixture(scope="module")
def gensim(saved):
    """Each word's neighbours. The `FILES` are then in `saved`."""
    return ask_gensim(saved, WORDS, VECTORS, FILES, WORDS, topn=50)["neighbours"]


def assert_as_gensim(lists, expected):
    for ranked in lists:
        words, cosines = zip(*expected[ranked.headword], strict=True)
        assert ranked.items == list(words)
        assert ranked.scores == pytest.approx(cosines, abs=2e-6)


@pytest.mark.parametrize("name", FILES)
def test_neighbours_are_gensims(saved, monkeypatch, gensim, name):
    monkeypatch.setattr(neighbours, "SAMPLE", 100)
    monkeypatch.setattr(vectors, "BATCH_NUMBERS", 1000)
    output, report = read_output([saved / name])
    assert [ranked.headword for ranked in output.lists] == WORDS
    assert_as_gensim(output.lists, gensim)
    assert (output.kind, output.from_vectors, report.skipped) == (Kind.THESAURUS, True, [])
    assert "by cosine among the first 612 words" in report.notes[0]


def test_binary_records_may_end_in_a_line_feed_and_hold_half_a_character(tmp_path, gensim):
    records = [word.encode() + b" " + row.tobytes() + b"\n" for word, row in zip(WORDS, VECTORS, strict=True)]
    path = save(tmp_path, "a.bin", b"".join([b"613 24\n", *records, b"caf\xc3 " + VECTORS[1].tobytes()]))
    output, report = read_output([path])
    assert_as_gensim(output.lists, gensim)
    assert [skip.line for skip in report.skipped] == [613]


@pytest.mark.parametrize("binary", [False, True])
def test_listed_headwords_get_neighbours_among_the_first_words(tmp_path, monkeypatch, binary):
    monkeypatch.setattr(vectors, "CANDIDATES", 300)
    monkeypatch.setattr(vectors, "HEADWORDS", 7)
    found, files = ["the", "The", "w500"], {"a": {"binary": binary}}
    theirs = ask_gensim(tmp_path, WORDS, VECTORS, files, found, topn=50, restrict_vocab=300)
    outputs, report = read_outputs([tmp_path / "a"], headwords=["W500", "the", "absent"])
    assert [ranked.headword for ranked in outputs[""].lists] == found
    assert_as_gensim(outputs[""].lists, theirs["neighbours"])
    assert "no vector for “absent”" in report.notes[1]
    assert [len(ranked.items) for ranked in read_outputs([tmp_path / "a"], depth=80)[0][""].lists] == [80] * 7


def test_words_past_those_needed_take_no_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "CANDIDATES", 100)
    numbers = np.random.default_rng(0).normal(size=(100, 300)).astype("<f4")
    records = (b"w%d " % row + numbers[row % 100].tobytes() for row in range(20_000))
    path = save(tmp_path, "a.bin", b"20000 300\n" + b"".join(records))
    tracemalloc.start()
    try:
        [ranked] = read_outputs([path], headwords=["w19999"])[0][""].lists
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()
    assert ranked.items[0] == "w99"


def test_repeated_words_and_vectors_with_no_direction_are_listed_as_skipped(tmp_path):
    content = "6 2\na 1 0 \n. . . 1 1\nzero 0 0\n\na 0 1\nb -1 0\nc nan 1\n"
    output, report = read_output([save(tmp_path, "a.vec", content)])
    assert items(output)["a", ""] == [". . .", "b"]
    assert sorted(skip.line for skip in report.skipped) == [4, 6, 8]


def test_a_few_numbers_with_no_first_line_are_vectors_only_if_the_user_says_so(tmp_path):
    paths = [save(tmp_path, "a.txt", "a 0.9 0.1 0.0\nb 0.0 0.2 0.9\nc 0.8 0.3 0.1\n")]
    with pytest.raises(UnsureError, match="Are these word vectors"):
        read_output(paths)
    assert items(read_output(paths, Kind.THESAURUS)[0])["a", ""] == ["c", "b"]
    assert read_output(paths, None, ReadOptions(answers={"vectors": "yes"}))[0].from_vectors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 0\nb 0 1\n", "cut short: it has 2 words"),
        ("1 2\na 1 0\nb 0 1\n", "more words than the 1"),
        ("2 2\na 1 0\nb 0\n", "line 3: “b” has 1 number"),
        ("2 2\na 1 0\nb 0 1 1\n", "line 3: “b” has 3 numbers"),
        ("3 2\na 1 0\nb 0 x\nc 1 1\n", "line 3: the vector of “b”"),
        (b"2 2\na \0\0\x80?\0\0\0\0b \0\0", "cut short after word 1"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "whole fastText model"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"^a.vec.*{message}"):
        read_output([save(tmp_path, "a.vec", content)])


def test_vectors_are_a_thesaurus_and_a_whole_system(tmp_path):
    path = save(tmp_path, "a.vec", "2 2\na 1 0\nb 0 1\n")
    with pytest.raises(InputError, match="which make a thesaurus"):
        read_output([path], Kind.TERMS)
    with pytest.raises(InputError, match="Give it with no other file"):
        read_output([path, save(tmp_path, "b.txt", "x\n")])


def test_too_many_numbers_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "NUMBERS", 4)
    with pytest.raises(InputError, match="at most 2 vectors of 2 dimensions"):
        read_output([save(tmp_path, "a.vec", "3 2\na 1 0\nb 0 1\nc 1 1\n")])


def test_a_pickle_is_refused_with_the_line_that_exports_it(tmp_path, saved, gensim):
    (saved / "gensim.model").copy(tmp_path / "a.model")
    save(tmp_path, "renamed.bin.gz", gzip.compress(pickle.dumps({"a": 1})))
    save(tmp_path, "old.pkl", pickle.dumps({"a": 1}, protocol=0))
    for name in ("a.model", "renamed.bin.gz", "old.pkl"):
        with pytest.raises(InputError, match=f"^{name}.*never loaded.*save_word2vec_format"):
            read_output([tmp_path / name])
