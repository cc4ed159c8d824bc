"""The topic and the assessor of judgments that name none: they come from the file's path."""

from evalsite.core.reading.file_set import File, FileSet
from evalsite.core.reading.options import Question

ONLY_TOPIC = "all"
FOLDERS = Question(
    "folders",
    "Files of the same name stand in several folders. Which names the assessor?",
    {"folder": "The folder", "file": "The file", "both": "Both: each file is a different assessor"},
)
FILES = Question(
    "files",
    "One assessor's judgments are in several files that name no topic. Is each file a topic of its own?",
    {"topics": "Yes: each file is a topic", "parts": "No: they are parts of one topic"},
)


class Origins:
    def __init__(self, file_set: FileSet) -> None:
        self.file_set = file_set
        self._first_file: dict[str, str] = {}

    def assessor(self, file: File) -> str:
        return self._split(file)[0]

    def topic(self, file: File, *, names_assessors: bool) -> str:
        """What is left of the path, if the user has said that each file is a topic."""
        if self.file_set.options.answers.get(FILES.key) != "topics":
            return ONLY_TOPIC
        self.file_set.ask(file.name, FILES)  # The form goes on showing the answer.
        return "/".join(file.path) if names_assessors else self._split(file)[1] or ONLY_TOPIC

    def claim(self, name: str, assessor: str) -> None:
        """The file `name` holds judgments by `assessor` on the only topic."""
        if self._first_file.setdefault(assessor, name) != name:
            self.file_set.ask(name, FILES)

    def _split(self, file: File) -> tuple[str, str]:
        """The assessor, and the rest of the path."""
        folder, stem = "/".join(file.path[:-1]), file.path[-1]
        answer = self.file_set.ask(file.name, FOLDERS) if folder else "file"
        return {"folder": (folder, stem), "file": (stem, folder), "both": (f"{folder}/{stem}", "")}[answer]
