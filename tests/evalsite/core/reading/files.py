"""Files for the readers' tests, written by programs other than the ones that read them."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
from hypothesis import strategies as st


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def by_columns(header, rows):
    """What pandas' `to_json` makes of a table that has been sorted."""
    return {
        name: {str(-n % len(rows)): row[at] for n, row in enumerate(rows)} for at, name in enumerate(header)
    }


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def ods(rows, row_attributes="", cell_attributes=""):
    """One sheet, padded to its edge with empty cells as LibreOffice does."""
    cell = '<table:table-cell {} office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    padding = '<table:table-cell table:number-columns-repeated="1000"/>'
    body = "".join(
        f"<table:table-row {row_attributes}>"
        + "".join(cell.format(cell_attributes, escape(value)) for value in row)
        + f"{padding}</table:table-row>"
        for row in rows
    )
    body += f'<table:table-row table:number-rows-repeated="1048000">{padding}</table:table-row>'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


_PIECES = [bytes([byte]) for byte in b'\0\t\n\r "#,-.:;<>[\\]{|}01e\xff\xe9'] + [
    b"null",
    b"[]",
    b"{}",
    b"1e999",
]


@st.composite
def damaged(draw, samples):
    """A (name, bytes) sample with a few stretches cut out, repeated or replaced."""
    name, content = draw(st.sampled_from(samples))
    data = content.encode() if isinstance(content, str) else content
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 1, 2, 5, 20, len(data)]))
        new = draw(st.sampled_from([b"", data[start:end] * 2, *_PIECES]))
        data = data[:start] + new + data[end:]
    return name, data


def json_values(keys):
    leaves = st.none() | st.booleans() | st.integers(-2, 3) | st.sampled_from(["", "a", "b c d", "T"])
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner, max_size=4),
        max_leaves=12,
    )


def tables(words):
    rows = st.lists(st.lists(st.sampled_from(["", "", "0", "1", "0.5", "#", *words]), max_size=6), max_size=7)
    return st.builds(lambda mark, table: "\n".join(map(mark.join, table)), st.sampled_from(",\t ;"), rows)
