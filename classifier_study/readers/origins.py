"""The topic and the assessor of judgments that name none: they come from the file's path, or the sheet's name."""

from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.grid import Grid
from evalsite.core.reading.options import Question

ONLY_TOPIC = "all"
FOLDERS = Question(
    "folders",
    "Files of the same name stand in several folders. Which names the assessor?",
    {"folder": "The folder", "file": "The file", "both": "Both: each file is a different assessor"},
)
FILES = Question(
    "files",
    "Several files have labels under the same name. Is each file a topic, an assessor, or a part of one table?",
    {
        "topics": "Each file is a topic",
        "assessors": "Each file is an assessor, and each column of labels is a topic",
        "parts": "They are parts of one table",
    },
)
SHEETS = Question(
    "sheets",
    "The sheets name neither topics nor assessors. Is each sheet an assessor, or a topic?",
    {"assessors": "Each sheet is an assessor", "topics": "Each sheet is a topic"},
)


def origins(file_set: FileSet, file: File, grid: Grid, headed: str) -> tuple[str, str]:
    """Return the topic and the assessor of a table's rows, for where it has no column of them.

    `headed` is which of the two, if either, the headers of its columns of labels name.
    """
    names_assessors = "assessor" in (headed, *grid.roles)
    folder, stem = "/".join(file.path[:-1]), file.path[-1]
    assessor, rest = stem, "/".join(file.path) if names_assessors else folder
    if folder and not names_assessors:
        choices = {"folder": (folder, stem), "file": (stem, folder), "both": (f"{folder}/{stem}", "")}
        assessor, rest = choices[file_set.ask(file.name, FOLDERS)]
    topic = rest if file_set.has_answered(FILES, "topics") and rest else ONLY_TOPIC
    if not grid.sheet or grid.sheet.casefold() in map(str.casefold, grid.sample("assessor")):
        return topic, assessor
    is_open = not (names_assessors or headed or file_set.several)  # Of several files, each is an assessor.
    if is_open and "topic" not in grid.roles:
        file_set.ask(file.name, SHEETS)
    is_assessor = (is_open and "topic" in grid.roles) or file_set.has_answered(SHEETS, "assessors")
    return (topic, grid.sheet) if is_assessor else (grid.sheet, assessor)
