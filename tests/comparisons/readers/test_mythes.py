import pytest

from evalsite.core.errors import InputError
from tests.comparisons.readers.layouts import items, read_output
from tests.evalsite.core.reading.files import save


def test_meanings_are_joined_without_remarks_or_antonyms_and_the_index_is_skipped(tmp_path):
    entries = "hot|2\n(adj)|warm |cold (antonym)\n-|spicy (similar term)|1984\n|1\n-|x\n10|1\n(noun)|10\n"
    save(tmp_path, "th.dat", f"UTF-8\n{entries}")
    save(tmp_path, "th.idx", "UTF-8\n2\n10|70\nhot|6\n")
    output, report = read_output([tmp_path])
    assert items(output) == {("hot", ""): ["warm", "spicy", "1984"], ("10", ""): ["10"]}
    assert [(skip.file, skip.line) for skip in report.skipped] == [
        ("th.dat", 3),
        ("th.dat", 6),
        ("th.idx", None),
    ]


@pytest.mark.parametrize(
    ("stated", "saved", "word"),
    [
        ("ISO8859-2", "iso8859-2", "šíť"),
        ("CP-1251", "cp1251", "яр"),
        ("KOI8-R", "koi8-r", "яр"),
        ("ISO8859-1", "utf-8", "été"),
    ],
)
def test_the_first_line_names_the_encoding_unless_the_file_is_unicode(tmp_path, stated, saved, word):
    path = save(tmp_path, "th.dat", f"{stated}\r\na|1\r\n-|{word}\r\n".encode(saved))
    assert items(read_output([path])[0]) == {("a", ""): [word]}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("a|1\n-|b\n-|c\n", "line 4: a MyThes entry"),
        ("a|1\n-|b\nc|2\n-|d\n", "line 4: “c” has fewer meanings"),
    ],
)
def test_a_wrong_count_of_meanings_is_refused_by_line(tmp_path, entries, message):
    with pytest.raises(InputError, match=message):
        read_output([save(tmp_path, "th.dat", f"UTF-8\n{entries}")])
