import csv
import io
import json
import random
import zipfile
from itertools import count, islice

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core.writing import tables
from evalsite.core.writing.tables import Table, write_table, write_zip

RISKY = ["=1+1", "-ing", "+1", "@home", "\tx", "\rx", "-3"]


def written(rows, format, columns=("a",), name="table", **options):
    return b"".join(write_table(Table(name, columns, rows), format, **options))


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


def test_a_csv_for_spreadsheets_guards_text_but_not_numbers():
    data = written([[value] for value in [*RISKY, -3, -0.5, "a-b"]], "csv", ["=a"])
    assert csv_rows(data) == [["\ufeff'=a"], *([f"'{text}"] for text in RISKY), ["-3"], ["-0.5"], ["a-b"]]


@given(st.lists(st.tuples(st.text(st.characters(codec="utf-8")), st.integers() | st.floats(allow_nan=False))))
def test_a_plain_csv_holds_the_values_as_they_are(rows):
    data = written(rows, "csv", ["a", "b"], spreadsheet=False)
    assert csv_rows(data) == [["a", "b"], *([text, str(number)] for text, number in rows)]


def test_nan_is_empty_in_every_format():
    rows, columns = (
        [["x", float("nan"), np.float64("nan"), None, np.float64(0.5), np.int64(2)]],
        list("abcdef"),
    )
    assert csv_rows(written(rows, "csv", columns))[1] == ["x", "", "", "", "0.5", "2"]
    assert list(json.loads(written(rows, "json", columns))[0].values()) == ["x", None, None, None, 0.5, 2]
    sheet = openpyxl.load_workbook(io.BytesIO(written(rows, "xlsx", columns))).active
    assert list(sheet.values)[1] == ("x", None, None, None, 0.5, 2)


@pytest.mark.parametrize("size", [0, 1, tables.BLOCK_ROWS + 1])
def test_json_is_a_list_of_objects(size):
    columns = ["n", 'a "b"', "c\\d"]
    data = written(((n, "=é", True) for n in range(size)), "json", columns)
    assert json.loads(data) == [dict(zip(columns, (n, "=é", True), strict=True)) for n in range(size)]


def test_xlsx_keeps_text_as_text():
    texts = ["=1+1", "{=1}", "-ing", "007", "https://example.org", "<r>&</r>"]
    sheet = openpyxl.load_workbook(
        io.BytesIO(written([[text] for text in texts], "xlsx", name="a/b?"))
    ).active
    assert [(cell.value, cell.data_type) for [cell] in sheet.iter_rows(min_row=2)] == [
        (text, "s") for text in texts
    ]


def test_xlsx_keeps_the_header_of_an_empty_table_and_cuts_text_at_excels_limit():
    assert next(openpyxl.load_workbook(io.BytesIO(written([], "xlsx"))).active.values) == ("a",)
    sheet = openpyxl.load_workbook(io.BytesIO(written([["é" * 40_000]], "xlsx"))).active
    assert sheet["A2"].value == "é" * 32_767


def test_xlsx_continues_on_a_new_sheet(monkeypatch):
    monkeypatch.setattr(tables, "SHEET_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(written([[n] for n in range(5)], "xlsx")))
    assert {sheet.title: [value for [value] in sheet.values] for sheet in book} == {
        "table": ["a", 0, 1],
        "table 2": ["a", 2, 3],
        "table 3": ["a", 4],
    }


@pytest.mark.parametrize("format", ["csv", "json"])
def test_rows_are_taken_only_as_blocks_are_sent(format):
    numbers = count()
    blocks = list(islice(write_table(Table("t", ["n"], ([n] for n in numbers)), format), 3))
    assert len(blocks) == 3
    assert next(numbers) <= 3 * tables.BLOCK_ROWS


def test_a_zip_is_sent_as_it_is_packed():
    noise = [random.Random(seed).randbytes(tables.BLOCK_BYTES) for seed in range(4)]
    blocks = list(write_zip([("é.bin", noise), ("empty", [])]))
    archive = zipfile.ZipFile(io.BytesIO(b"".join(blocks)))
    assert {name: archive.read(name) for name in archive.namelist()} == {
        "é.bin": b"".join(noise),
        "empty": b"",
    }
    assert len(blocks) > 2
