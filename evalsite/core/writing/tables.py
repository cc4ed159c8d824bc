"""Tables out: CSV, XLSX, JSON and zips of them, streamed in blocks with flat memory."""

import csv
import io
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

Value = str | int | float | bool | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}

BLOCK_ROWS = 2_000
BLOCK_BYTES = 1 << 18
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
FORMULA_STARTS = frozenset("=+-@\t\r")
_SHEET_NAME_FORBIDS = str.maketrans(dict.fromkeys("[]:*?/\\'", " "))


@dataclass
class Table:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Value]]


def write_table(table: Table, format: str, *, spreadsheet: bool = True) -> Iterator[bytes]:
    """Write the table as "csv", "xlsx" or "json" (a list of objects).

    A CSV for a `spreadsheet` has a byte-order mark, and an apostrophe before text that looks like a formula.
    """
    match format:
        case "csv":
            return _csv(table, spreadsheet)
        case "xlsx":
            return _xlsx(table)
        case "json":
            return _json(table)
    raise ValueError(f"Unknown table format {format!r}: choose from {', '.join(CONTENT_TYPES)}.")


def write_zip(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """Write a zip of (name, blocks) pairs, given out as it is packed."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, blocks in files:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            entry.external_attr = 0o644 << 16
            with archive.open(entry, "w", force_zip64=True) as member:
                for block in blocks:
                    member.write(block)
                    if len(pipe.held) >= BLOCK_BYTES:
                        yield pipe.take()
    yield pipe.take()


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so that `zipfile` never goes back over what has been sent."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any, /) -> int:
        self.held += data
        return len(data)

    def take(self) -> bytes:
        taken, self.held = bytes(self.held), bytearray()
        return taken


def _blocks(rows: Iterable[Sequence[Value]]) -> Iterator[list[Sequence[Value]]]:
    remaining = iter(rows)
    while block := list(islice(remaining, BLOCK_ROWS)):
        yield block


def _csv(table: Table, spreadsheet: bool) -> Iterator[bytes]:
    yield ("\ufeff".encode() if spreadsheet else b"") + _csv_block([table.columns], spreadsheet)
    for block in _blocks(table.rows):
        yield _csv_block(block, spreadsheet)


def _csv_block(block: list[Sequence[Value]], spreadsheet: bool) -> bytes:
    columns = [_csv_column(column, spreadsheet) for column in zip(*block, strict=True)]
    text = io.StringIO()
    csv.writer(text).writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def _csv_column(column: tuple[Value, ...], spreadsheet: bool) -> Sequence[Value]:
    """Guard formulas and blank NaNs. Exports repeat themselves, so only distinct values are looked at."""
    changes: dict[Value, Value] = {}
    for value in set(column):
        if isinstance(value, str):
            if spreadsheet and value[:1] in FORMULA_STARTS:
                changes[value] = "'" + value
        elif value != value:
            changes[value] = None
    return list(map(changes.get, column, column, strict=True)) if changes else column


def _json(table: Table) -> Iterator[bytes]:
    opening = b"["
    for block in _blocks(table.rows):
        records = [dict(zip(table.columns, row, strict=True)) for row in block]
        yield opening + msgspec.json.encode(records, enc_hook=_plain)[1:-1]  # NaN becomes null.
        opening = b",\n"
    yield b"[]\n" if opening == b"[" else b"]\n"


def _plain(value: Any) -> Any:
    """Turn NumPy's scalars and string enumerations into the built-in values that they stand for."""
    return str(value) if isinstance(value, str) else value.item()


def _xlsx(table: Table) -> Iterator[bytes]:
    from rustpy_xlsxwriter import write_worksheets

    name = table.name.translate(_SHEET_NAME_FORBIDS).strip()[:26] or "table"
    with tempfile.TemporaryDirectory() as scratch:
        sheets: list[Any] = [
            (f"{name} {number}" if number > 1 else name, _records(path, table.columns))
            for number, path in enumerate(_spool_sheets(table, Path(scratch)), 1)
        ]
        book = Path(scratch, "book.xlsx")
        write_worksheets(
            sheets,
            book,
            freeze_panes={"general": {"row": 1}},
            column_width={"general": 14},
            bold_headers=True,
        )
        with book.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                yield block


def _spool_sheets(table: Table, folder: Path) -> list[Path]:
    """Write each sheet's rows as JSON Lines, because the writer must be told of every sheet before it starts."""
    rows, paths = iter(table.rows), list[Path]()
    encoder = msgspec.json.Encoder(enc_hook=_plain)
    # The writer takes the header from the first row, so an empty table gets a blank one.
    first = next(rows, [None] * len(table.columns))
    while first:
        paths.append(folder / f"{len(paths)}.jsonl")
        with paths[-1].open("wb") as file:
            file.writelines(map(encoder.encode_lines, _blocks(chain([first], islice(rows, SHEET_ROWS - 2)))))
        first = next(rows, [])
    return paths


def _records(path: Path, columns: Sequence[str]) -> Iterator[dict[str, Value]]:
    with path.open("rb") as file:
        for line in file:
            row = msgspec.json.decode(line)
            if len(line) > CELL_CHARACTERS:
                row = [value[:CELL_CHARACTERS] if isinstance(value, str) else value for value in row]
            yield dict(zip(columns, row, strict=False))
