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
    "Several files have labels under the same name. Is each file a topic, an assessor, or a part of one table?",
    {
        "topics": "Each file is a topic",
        "assessors": "Each file is an assessor, and each column of labels is a topic",
        "parts": "They are parts of one table",
    },
)


class Origins:
    def __init__(self, file_set: FileSet) -> None:
        self.file_set = file_set
        self._first_file: dict[tuple[str, str], str] = {}

    def assessor(self, file: File) -> str:
        return self._split(file)[0]

    def topic(self, file: File, *, names_assessors: bool) -> str:
        """Return what is left of the path, if the user has said that each file is a topic."""
        if not self._answered(file, "topics"):
            return ONLY_TOPIC
        return "/".join(file.path) if names_assessors else self._split(file)[1] or ONLY_TOPIC

    def files_are_assessors(self, file: File) -> bool:
        return self._answered(file, "assessors")

    def _answered(self, file: File, choice: str) -> bool:
        # Asking keeps the question, and so its answer, on the form.
        return self.file_set.options.answers.get(FILES.key) == choice and bool(
            self.file_set.ask(file.name, FILES)
        )

    def claim(self, name: str, topic: str, assessor: str) -> None:
        """Note that a file holds an assessor's labels for a topic. If another did too, ask what the files are."""
        if self._first_file.setdefault((topic, assessor), name) != name:
            self.file_set.ask(name, FILES)

    def _split(self, file: File) -> tuple[str, str]:
        """Return the assessor, and the rest of the path."""
        folder, stem = "/".join(file.path[:-1]), file.path[-1]
        answer = self.file_set.ask(file.name, FOLDERS) if folder else "file"
        return {"folder": (folder, stem), "file": (stem, folder), "both": (f"{folder}/{stem}", "")}[answer]
