import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.reading.delimited import delimited_grid, find_delimiter
from evalsite.core.reading.names import Names

NAMES = Names({"item": "term", "score": "score"})


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("a;0,5\nb;0,25\n", ";"),
        ("a, b\t1\nc, d\t2\n", "\t"),
        ('1,"a; b"\n2,"c; d"\n', ","),
        ("term,score\na;b,1\nc;d,2\n", ","),
        ("A title; with a semicolon\na,1\nb,2\n", ","),
        ("a|1\nb|2\n", "|"),
        ("a\nb, c\nd\n", ""),
        ("wind farm 0,5\nrotor 0,25\n", ""),
    ],
)
def test_the_delimiter_is_the_one_that_makes_a_table(text, delimiter):
    assert find_delimiter(text, NAMES) == delimiter


cells = st.text(st.sampled_from('ab ",;|\t\n'), max_size=6).map(str.strip).filter(bool)


@given(
    st.lists(st.lists(cells, min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter, quoting):
    rows = [["term", "score"], *rows]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(
        rows
    )
    grid = delimited_grid("a", text.getvalue(), io.StringIO(text.getvalue()), NAMES)
    assert [cells for _, cells in grid.rows()] == rows
