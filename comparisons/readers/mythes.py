"""MyThes, the thesaurus of LibreOffice: an encoding, then each entry with a line for each of its meanings.

UTF-8
river|2
(noun)|stream|brook
(noun)|flow
"""

import codecs
import re
from collections.abc import Iterator

from comparisons.method.output import Kind
from comparisons.readers.layout import Layout, mapped
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Row

_ENCODING = r"\s*(?:microsoft-)?(UTF-?8|ISO-?8859-\d+|KOI8-[RU]|CP-?\d+|ISCII-\w+)\s*?\n"
_START = re.compile(_ENCODING + r"\s*(?P<count>\d+\s*\n)?[^|\n]*\|\d+\s*\n", re.IGNORECASE)
_ENTRY = re.compile(r"([^|]*)\|\s*(\d{1,9})")
_REMARK = re.compile(r"(?:^|\s)\([^()]*\)(?=\s|$)")


def stated_encoding(start: bytes) -> str:
    """Return the encoding that the first line of a MyThes file names, if it is not Unicode."""
    found = _START.match(start.decode("latin-1"))
    try:
        return (
            codecs.lookup(found[1].lower().replace("cp-", "cp")).name
            if found and "UTF" not in found[1].upper()
            else ""
        )
    except LookupError:
        return ""


def is_mythes(file: File) -> bool:
    return _START.match(file.head, 0, 2000) is not None


def mythes_layout(file_set: FileSet, file: File) -> Layout | None:
    """Lay out a `.dat` file, with each entry's meanings joined in order. The index beside it is skipped."""
    if (found := _START.match(file.head, 0, 2000)) and found["count"]:
        file_set.skip(file.name, "it is the index of a MyThes thesaurus. The entries are in the .dat file")
        return None
    return Layout(mapped("MyThes", file, _rows(file_set, file)), [Kind.THESAURUS])


def _rows(file_set: FileSet, file: File) -> Iterator[Row]:
    lines = ((number, line.strip()) for number, line in enumerate(file.lines(), 1) if line.strip())
    next(lines)
    for first, line in lines:
        if not (entry := _ENTRY.fullmatch(line)):
            raise InputError(
                f"{file.name}, line {first}: a MyThes entry such as “river|2” should start here. Check the "
                "count of meanings in the entry above."
            )
        for _ in range(int(entry[2])):
            number, meaning = next(lines, (first, ""))
            if "|" not in meaning:
                raise InputError(
                    f"{file.name}, line {first}: “{entry[1][:60]}” has fewer meanings than the {entry[2]} that "
                    "it counts. If the file is cut short, export it again."
                )
            if entry[1].strip():
                yield from (
                    (number, [entry[1], "", "", word]) for word in _words(file_set, file, number, meaning)
                )
            else:
                file_set.skip(file.name, "there is no headword", number)


def _words(file_set: FileSet, file: File, line: int, meaning: str) -> Iterator[str]:
    """Yield a meaning's synonyms, less their remarks. Its first field is a part of speech or a description."""
    for word in filter(None, meaning.split("|")[1:]):
        if word.endswith("(antonym)"):
            file_set.skip(file.name, "an antonym", line)
        elif "(" in word:
            file_set.note("Remarks in brackets, such as “(generic term)”, are left off the items.")
            yield _REMARK.sub("", word)
        else:
            yield word
