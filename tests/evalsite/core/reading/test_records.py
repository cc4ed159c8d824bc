from evalsite.core.reading.dialogue import Dialogue
from evalsite.core.reading.options import ReadOptions, ReadReport
from evalsite.core.reading.records import records_grid


def test_few_long_records_are_held_to_find_the_keys():
    records = ((number, {"text": "a" * 10**6}) for number in range(1, 501))
    grid = records_grid(
        Dialogue(ReadOptions(), ReadReport(), several=False), "a", "line", records, whole=False
    )
    assert grid.header == ["text"]
    assert next(records)[0] < 30
