"""Rows from XLSX and ODS workbooks.

calamine holds a sheet as a full rectangle, and aborts the process if that cannot be allocated. So each
sheet is measured first: a few bytes can put one cell a million rows and thousands of columns away.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.numerals import shortest
from evalsite.core.reading.grid import Grid, Row
from evalsite.core.reading.options import Progress
from evalsite.core.reading.sources import BLOCK_BYTES, Source, part_of, reporting_damage

WORKBOOK_CELLS = 10**7
SPARSE_CELLS = 4 * 10**6
"""An upload's workbooks may together span this many cells however few they fill."""

_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_ROW = re.compile(rb"<(?:\w+:)?row[\s>/]")
_ROW_NUMBER = re.compile(rb"""<(?:\w+:)?row\s(?>[^<>]*?\br\s*=\s*["'])(\d{1,12})""")
_ADDRESS = re.compile(
    rb"""<(?:\w+:)?c\s(?>[^<>]*?\br\s*=\s*["'])([A-Za-z]{1,9})(\d{1,12})[^<>]*+(?:(?<=/)(>)|>)"""
)
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_SHARED_USE = re.compile(rb"""\bt\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})""")
_ODS_TAG = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*+)?/?>([^<]*+(?:<text:[^<]*+)*+)"
)
_ODS_SPACES = re.compile(rb"""text:c\s*=\s*["']\+?(\d{1,18})""")
_ODS_REPEAT = re.compile(rb"""-repeated\s*=\s*["']\+?(\d{1,18})""")


def workbook_grids(source: Source, progress: Progress) -> Iterator[Grid]:
    """Yield a grid for each visible sheet that has any cells. Other zipped files, such as Word's, have none."""
    data = b"".join(source.blocks())
    with reporting_damage(source.name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        is_ods = "mimetype" in members and b"spreadsheet" in next(_tags(archive, "mimetype"), b"")
        if not is_ods and "xl/workbook.xml" not in members:
            return
        _measure(source, archive, is_ods=is_ods)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (it for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible)
        names = (it.name for it in shown if it.typ == SheetTypeEnum.WorkSheet)
        sheets = [it for name in names if (it := book.get_sheet_by_name(name, load_merged_cells=False)).start]
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # A panic in calamine is not an Exception.
        raise InputError(f"{source.name} is a damaged workbook. Open it and save it again.") from None
    for place, sheet in enumerate(sheets):
        rows = _rows(source.name, sheet, part_of(progress, place / len(sheets), 1 / len(sheets)))
        yield Grid(source.name, rows, sheet=sheet.name.strip() if len(sheets) > 1 else "", unit="row")


def _rows(name: str, sheet: CalamineSheet, progress: Progress) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [value if type(value) is str else _text(value) for value in values]
        if "\0" in "".join(cells):
            raise InputError(f"{name}, row {number}: there is a NUL character in a cell. Type it again.")
        yield number, cells
        if not number % 10_000:
            progress(number / (sheet.total_height + 1))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(shortest(value) if isinstance(value, float) and abs(value) < 1e16 else value)


def _measure(source: Source, archive: zipfile.ZipFile, *, is_ods: bool) -> None:
    allowance = source.allowance
    allowance.unpack(source.name, archive.infolist())
    spanned, used, characters = _ods_extent(archive) if is_ods else _xlsx_extent(archive)
    allowance.spanned_cells += spanned
    allowance.filled_cells += used
    if spanned > WORKBOOK_CELLS or allowance.spanned_cells > SPARSE_CELLS + 10 * allowance.filled_cells:
        raise InputError(
            f"{source.name} spans too many cells ({spanned:,}). Delete stray cells far from the table, "
            "or save the table as CSV."
        )
    allowance.spend(source.name, characters)


def _tags(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Yield a member in blocks that end where a cell starts, or failing that, any tag."""
    held = b""
    with archive.open(name) as member:
        while block := member.read(BLOCK_BYTES):
            held += block
            cut = max(held.rfind(b"<c "), held.rfind(b"<table:"))
            cut = cut if cut > 0 else held.rfind(b"<")
            if cut > 0:
                yield held[:cut]
                held = held[cut:]
            elif len(held) > limits.UPLOAD_BYTES // 50:
                yield held
                held = b""
    yield held


def _xlsx_extent(archive: zipfile.ZipFile) -> tuple[int, int, int]:
    """Count the cells that the sheets span, those they fill, and their shared strings' repeated characters."""
    spanned = used = 0
    lengths: list[int] = []
    uses: Counter[bytes] = Counter()
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            lengths += _shared_lengths(_tags(archive, name))
            continue
        height = width = 0
        for block in _tags(archive, name):
            height, width = _reach(block, height, width)
            used += block.count(b"c>")
            uses.update(_SHARED_USE.findall(block))
        spanned += height * width
    repeats = (lengths[int(at)] * (count - 1) for at, count in uses.items() if int(at) < len(lengths))
    return spanned, used, sum(repeats)


def _reach(block: bytes, height: int, width: int) -> tuple[int, int]:
    """Return the last row and column of a sheet, once this block of it is counted."""
    addresses = _ADDRESS.findall(block)
    all_addressed = len(addresses) == len(_CELL.findall(block))
    if all_addressed:  # Then cells that are only formatted take no room.
        addresses = [address for address in addresses if not address[2]]
    right = max(map(_column_number, {address[0] for address in addresses}), default=0)
    height = max([height, *map(int, {address[1] for address in addresses})])
    if not all_addressed:  # Rows and cells with no address follow one another.
        rows, numbers = _ROW.split(block), _ROW_NUMBER.findall(block)
        right += max(len(_CELL.findall(row)) for row in rows)
        height = max([height, *map(int, numbers)]) + len(rows) - 1 - len(numbers)
    return height, max(width, right)


def _shared_lengths(blocks: Iterator[bytes]) -> list[int]:
    lengths = [0]
    for block in blocks:
        first, *others = map(len, _SHARED_STRING.split(block))
        lengths[-1] += first
        lengths += others
    return lengths[1:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _ods_extent(archive: zipfile.ZipFile) -> tuple[int, int, int]:
    """Count as for XLSX. Here rows and cells say how often they repeat, and empty ones pad a sheet."""
    spanned = used = characters = height = width = row = column = 0
    row_repeats = 1
    for block in _tags(archive, "content.xml"):
        characters += sum(map(int, _ODS_SPACES.findall(block)))
        for tag, attributes, text in _ODS_TAG.findall(block):
            repeats = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                spanned, height, width, row = spanned + height * width, 0, 0, 0
            elif tag == b"table-row":
                row, row_repeats, column = row + repeats, repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    height, width, used = row, max(width, column), used + 1
                    characters += len(text) * (repeats * row_repeats - 1)
    return spanned + height * width, used, characters
