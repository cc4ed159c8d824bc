import pytest

from evalsite.core.errors import InputError
from evalsite.core.reading.plain import table_rows
from tests.evalsite.core.reading.files import save, xlsx

COLUMNS = {"id": "id", "vote": "vote votes"}


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("id,vote\n007,-1\n", 2),
        ("My votes\n\nVotes;Note;ID\n-1;x; 007\n", 4),
        ('[{"id": "007", "vote": -1}]', 1),
        (xlsx(a=[["id", "vote"], ["007", -1]]), 2),
    ],
    ids=range(4),
)
def test_a_table_gives_its_named_cells_and_their_line(tmp_path, content, line):
    [row] = table_rows([save(tmp_path, "a", content)], COLUMNS)
    assert (row.cells, row.line) == ({"id": "007", "vote": "-1"}, line)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,score\n1,2\n", "no column headed “vote”"),
        ("id,vote,votes\n1,2,3\n", "could each be"),
        ("id,vote\n", "no rows"),
    ],
)
def test_a_missing_or_doubled_column_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        list(table_rows([save(tmp_path, "a", content)], COLUMNS))
