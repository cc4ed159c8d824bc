import gzip
import io
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import open_file_set
from evalsite.core.reading.names import Names
from evalsite.core.reading.options import ReadOptions, UnsureError, no_progress
from evalsite.core.writing.tables import Table, write_table
from tests.evalsite.core.reading.files import ods, save, xlsx, zipped

NAMES = Names({"item": "term", "score": "score"})


def read(*paths, encoding=""):
    """What each file holds, by name, and the report."""
    found = {}
    with open_file_set(paths, ReadOptions(encoding=encoding), no_progress) as upload:
        for file in upload.files():
            if file.syntax == "json":
                found[file.name] = [record for _, record in file.records(NAMES)]
            else:
                grids = upload.grids(file, NAMES)
                found[file.name] = [cells for grid in grids for _, cells in grid.rows()]
    return found, upload.report


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "télé, œuf, 語") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        ("cp1252", "l’été dernier, la société a présenté des résultats très élevés"),
        ("cp1251", "учить язык и учить уроки нужно каждый день"),
        ("shift_jis", "これは日本語の文章です。言葉を調べます。"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_rows(tmp_path, encoding, text, line_end):
    path = save(tmp_path, "a.txt", f"term\tscore{line_end}{text}\t1{line_end}".encode(encoding))
    assert read(path)[0] == {"a.txt": [["term", "score"], [text, "1"]]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_upload_decides_the_encoding(tmp_path, encoding):
    save(tmp_path, "a.txt", ("plain words " * 100 + "\n") * 2000)
    save(tmp_path, "b.txt", "la société a présenté des résultats\n".encode(encoding))
    assert read(tmp_path)[0]["b.txt"] == [["la société a présenté des résultats"]]


FRENCH, RUSSIAN = (
    "l’été dernier la société a présenté des résultats très élevés",
    "учить язык и учить уроки нужно каждый день",
)


def test_each_file_is_decoded_in_its_own_encoding(tmp_path):
    for encoding in ("utf-8", "cp1252", "utf-16"):
        save(tmp_path, f"{encoding}.txt", FRENCH.encode(encoding))
    found, report = read(tmp_path)
    assert list(found.values()) == [[[FRENCH]]] * 3
    assert report.encoding.lower() == "windows-1252, utf-8, utf-16"


def test_two_encodings_that_are_not_unicode_are_asked_about_and_the_answer_spares_unicode(tmp_path):
    save(tmp_path, "a.txt", FRENCH.encode("cp1252"))
    save(tmp_path, "b.txt", RUSSIAN.encode("cp1251"))
    save(tmp_path, "c.txt", FRENCH)
    with pytest.raises(UnsureError, match=r"a\.txt looks like Windows-1252 and b\.txt looks like") as asked:
        read(tmp_path)
    assert asked.value.report.doubt.about == "encoding"
    found, _ = read(tmp_path, encoding="cp1251")
    assert (found["b.txt"], found["c.txt"]) == ([[RUSSIAN]], [[FRENCH]])


def test_the_user_can_name_the_encoding(tmp_path):
    path = save(tmp_path, "a.txt", "term\nžluť\n".encode("cp1250"))
    assert read(path, encoding="cp1250")[0] == {"a.txt": [["term"], ["žluť"]]}
    with pytest.raises(UnsureError, match=r"a\.txt, line 2: this is not utf-8"):
        read(path, encoding="utf-8")
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match="no encoding called"):
            read(path, encoding=name)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"term\nrotor\nbla\0de\n", "line 3: there is a NUL"),
        (b"term\r\ncaf\xc3\xa9\r\nbla\xed\xa0\x80de\r\n", "line 3: there is a lone surrogate"),
        ("term\nbla\ud800de\n".encode("utf-16", "surrogatepass"), "line 2: there is a lone surrogate"),
        (b'["a",\n"b\\ud800"]', "line 2: there is a lone surrogate"),
        (b'{"a": 1}\n{"a": 2}\n{"a": "\\u0000"}\n', "line 3: there is a NUL"),
        (xlsx(a=[["term"], ["a_x0000_b"]]), "row 2: there is a NUL"),
    ],
    ids=range(6),
)
def test_nul_bytes_and_lone_surrogates_are_refused_by_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"^a, {message}"):
        read(save(tmp_path, "a", content))


def test_whole_pairs_and_escaped_backslashes_in_json_are_text(tmp_path):
    assert read(save(tmp_path, "a", r'["\ud83d\ude00", "\\ud800", 1.50]'))[0] == {
        "a": ["😀", r"\ud800", "1.50"]
    }


def test_junk_is_ignored_and_other_files_are_listed(tmp_path):
    members = {"x/b10.txt": "b", "x/b9.txt.gz": gzip.compress(b"a"), "x/empty.txt": "", "README.md": "Hello"}
    members |= {
        "x/paper.pdf": "%PDF-1.4",
        "x/.DS_Store": "\0",
        "__MACOSX/x/._b10.txt": "\0",
        "x/~$a.xlsx": "\0",
    }
    for name, content in members.items():
        save(tmp_path / "folder", name, content)
    for path in (tmp_path / "folder", save(tmp_path, "a.zip", zipped(members))):
        found, report = read(path)
        assert list(found.items()) == [("x/b9.txt.gz", [["a"]]), ("x/b10.txt", [["b"]])]
        assert [skip.file for skip in report.skipped] == ["README.md", "x/empty.txt", "x/paper.pdf"]


def far_cell(address="XFD1048576"):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[address] = "term", "far"
    book.save(data := io.BytesIO())
    return data.getvalue()


def repacked(workbook, name, change):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    return zipped({**members, name: change(members[name])})


def with_rows(rows):
    def change(sheet):
        return sheet.replace(b"</sheetData>", rows + b"</sheetData>")

    return repacked(xlsx(a=[["x" * 32_000]]), "xl/worksheets/sheet1.xml", change)


HOSTILE = {
    "bomb.zip": (lambda: zipped({"a.csv": b"a\n" * 30_000_000}), "unpacks to too much"),
    "bomb.csv.gz": (lambda: gzip.compress(b"a\n" * 30_000_000), "unpacks to too much"),
    "bomb.xlsx": (lambda: with_rows(b" " * 60_000_000), "unpacks to too much"),
    "far.xlsx": (far_cell, "spans too many cells"),
    "sparse.zip": (
        lambda: zipped({f"sparse.zip{n}.xlsx": far_cell("CV25000") for n in range(3)}),
        "spans too many cells",
    ),
    "unaddressed.xlsx": (
        lambda: with_rows(b'<row r="1000000">' + b"<c/>" * 16_000 + b"<c><v>1</v></c></row>"),
        "spans too many cells",
    ),
    "repeats.ods": (
        lambda: ods([["a"]], 'table:number-rows-repeated="900000"', 'table:number-columns-repeated="100"'),
        "spans too many cells",
    ),
    "long-repeats.ods": (
        lambda: ods([["a" * 9000]], 'table:number-rows-repeated="900000"'),
        "unpacks to too much",
    ),
    "up.zip": (lambda: zipped({"a.csv": "a", "../b.csv": "b"}), "a path outside itself"),
    "root.zip": (lambda: zipped({"/etc/b.csv": "b"}), "a path outside itself"),
    "windows.zip": (lambda: zipped({"a\\..\\..\\b.csv": "b"}), "a path outside itself"),
    "bzip2.zip": (lambda: zipped({"a.csv": "a"}, zipfile.ZIP_BZIP2), "packed in an unusual way"),
    "outer.zip": (lambda: zipped({"outer.zip": zipped({"a.csv": "a"})}), "a zip inside"),
    "cut.zip": (lambda: zipped({"a.csv": "a"})[:-30], "cut short"),
    "hollow.ods": (lambda: zipped({"mimetype": "spreadsheet"}), "damaged"),
    "cut.gz": (lambda: gzip.compress(b"abc")[:-5], "cut short"),
    "deep.json": (lambda: "[" * 1_000_000 + "]" * 1_000_000, "nested too deeply"),
    "deeper.json": (lambda: '{"a":' * 2_000_000, "nested too deeply"),
    "deep.jsonl": (lambda: '{"a": 1}\n' + "[" * 100_000, "nested too deeply"),
    "line.csv": (lambda: "a" * 11_000_000, "line 1: the line is longer"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_file_past_a_limit_is_refused_in_little_memory(tmp_path, name):
    make, message = HOSTILE[name]
    path = save(tmp_path, name, make())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"^{name}.*{message}"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 100 * 10**6
    finally:
        tracemalloc.stop()


def test_one_long_shared_string_cannot_fill_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 2_000)
    with pytest.raises(InputError, match="unpacks to too much"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize("count", [4, 100])
def test_a_zip_with_too_many_files_is_refused(tmp_path, monkeypatch, count):
    monkeypatch.setattr(limits, "ZIP_FILES", 3)
    with pytest.raises(InputError, match=r"a\.zip holds more than 3 files"):
        read(save(tmp_path, "a.zip", zipped({f"{number}.txt": "a" for number in range(count)})))


def test_a_missing_path_is_named_without_its_folders(tmp_path):
    with pytest.raises(InputError, match=r"^There is no file or folder called a\.csv\."):
        read(tmp_path / "a.csv")


cells = st.text(st.sampled_from("ab é\",;|\t\n'"), max_size=6).map(lambda text: f"a{text}b")


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(["csv", "xlsx"]))
def test_a_written_table_reads_back_the_same(tmp_path, rows, format):
    path = save(tmp_path, "a", b"".join(write_table(Table("t", ["term", "score"], rows), format)))
    assert read(path)[0]["a"] == [["term", "score"], *map(list, rows)]
