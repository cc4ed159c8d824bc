"""Form parts that both apps use: choosing files, and correcting how they were read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.models import Upload

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's `InputError` on the form, and carry on after the block."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """Any number of files. Their content is the readers' to judge."""

    widget = FilesInput({"data-megabytes": limits.UPLOAD_BYTES // 10**6})

    def to_python(self, value: list[UploadedFile] | None) -> list[UploadedFile]:
        return value or []


class CorrectionForm(forms.Form):
    """The user's word on an upload's columns, encoding and open questions."""

    def __init__(self, data: Mapping[str, Any] | None, upload: Upload, roles: Mapping[str, str]) -> None:
        super().__init__(data, prefix=f"upload{upload.pk}")
        self.upload, self.report, options = upload, upload.report, upload.options
        self.fields["encoding"] = forms.ChoiceField(
            choices={"": "Detect it", **ENCODINGS}, required=False, initial=options.encoding
        )
        for question in self.report.questions:
            self.fields[f"answer-{question.key}"] = forms.ChoiceField(
                label=question.text,
                choices=question.choices,
                widget=forms.RadioSelect,
                initial=options.answers.get(question.key),
            )
        if preview := self.report.preview:
            guessed = {column: role for role, column in preview.roles.items()}
            for number, header in enumerate(preview.columns, 1):
                self.fields[f"column-{number}"] = forms.ChoiceField(
                    label=header or f"Column {number}",
                    choices={"": "Not used", **roles},
                    required=False,
                    initial=guessed.get(number, ""),
                )

    def _named(self, start: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(start)]

    def column_fields(self) -> list[forms.BoundField]:
        return self._named("column-")

    def answer_fields(self) -> list[forms.BoundField]:
        return self._named("answer-")

    def clean(self) -> None:
        roles = [field.data for field in self.column_fields() if field.data]
        if len(roles) != len(set(roles)):
            raise forms.ValidationError("Two columns have the same role. Set one of them to “Not used”.")

    def options(self) -> ReadOptions:
        columns = {f.data: f.name.removeprefix("column-") for f in self.column_fields() if f.data}
        # An untouched guess stays a guess: it may cover files whose columns differ from the first one's.
        confirmed = self.upload.state == Upload.State.UNSURE and not self.report.questions
        chosen = confirmed or any(name.startswith("column-") for name in self.changed_data)
        return ReadOptions(
            encoding=self.cleaned_data["encoding"],
            columns=columns if chosen else self.upload.options.columns,
            answers={field.name.removeprefix("answer-"): field.data for field in self.answer_fields()},
        )
