"""Form parts that both apps use: choosing files, and correcting how they were read."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions, by_role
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

    def to_python(self, value: list[UploadedFile[bytes]] | None) -> list[UploadedFile[bytes]]:
        return value or []


class CorrectionForm(forms.Form):
    """Asks for an upload's columns, its encoding and the answers to its open questions.

    `roles` maps each role to its label. Those in `repeatable` can be given to several columns.
    """

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        upload: Upload,
        roles: Mapping[str, str],
        repeatable: Collection[str] = (),
    ) -> None:
        super().__init__(data, prefix=f"upload{upload.pk}")
        self.upload, self.report, options = upload, upload.report, upload.options
        self.roles, self.repeatable = roles, repeatable
        named = {options.encoding: options.encoding} if options.encoding else {}
        self.fields["encoding"] = forms.ChoiceField(
            choices={"": "Detect it", **named, **ENCODINGS}, required=False, initial=options.encoding
        )
        for question in self.report.questions:
            # Not required: other columns, or another encoding, may make the question go away.
            self.fields[f"answer-{question.key}"] = forms.ChoiceField(
                label=question.text,
                choices=question.choices,
                widget=forms.RadioSelect,
                required=False,
                initial=options.answers.get(question.key),
            )
        if preview := self.report.preview:
            recognised = preview.role_by_number
            for number, header in enumerate(preview.columns, 1):
                self.fields[f"column-{number}"] = forms.ChoiceField(
                    label=header or f"Column {number}",
                    label_suffix="",
                    choices={"": "Not used", **roles},
                    required=False,
                    initial=recognised.get(number, ""),
                )

    @property
    def fingerprint(self) -> str:
        """Name this form as it stands, so that choices made on it are not put back on one with other columns."""
        state = repr((self.upload.options, self.report.preview, self.report.questions))
        return f"{self.prefix}-{zlib.crc32(state.encode())}"

    def _named(self, start: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(start)]

    def answer_fields(self) -> list[forms.BoundField]:
        return self._named("answer-")

    def columns(self) -> list[tuple[forms.BoundField, list[str]]]:
        """Return each column's field, with some of the column's values."""
        if not (preview := self.report.preview):
            return []
        values = preview.values or [list(filter(None, cells)) for cells in zip(*preview.rows, strict=True)]
        return list(zip_longest(self._named("column-"), values, fillvalue=[]))  # type: ignore[arg-type]

    def clean(self) -> None:
        taken: dict[str, forms.BoundField] = {}
        for field in self._named("column-"):
            role = self.cleaned_data.get(field.name)
            if role and role not in self.repeatable and (first := taken.setdefault(role, field)) is not field:
                raise forms.ValidationError(
                    f"“{first.label}” and “{field.label}” have the same role, “{self.roles[role]}”, which "
                    "only one column can have. Set one of them to “Not used”."
                )

    def options(self) -> ReadOptions:
        """Return the upload's options as the form changes them."""
        answers = {
            field.name.removeprefix("answer-"): field.data for field in self.answer_fields() if field.data
        }
        before = self.upload.options
        options = replace(before, encoding=self.cleaned_data["encoding"], answers=before.answers | answers)
        # Untouched columns stay recognised, since other files' may differ from the first one's.
        if not (preview := self.report.preview) or not self._columns_were_chosen():
            return options
        chosen = [(field.data, preview.reference(n)) for n, field in enumerate(self._named("column-"), 1)]
        return replace(
            options,
            columns=by_role((role, column) for role, column in chosen if role),
            ignore=[column for role, column in chosen if not role],
        )

    def _columns_were_chosen(self) -> bool:
        doubt = self.report.doubt
        was_asked = doubt.about == "columns" if doubt else not self.report.questions
        confirmed = self.upload.state == Upload.State.UNSURE and was_asked
        return confirmed or any(name.startswith("column-") for name in self.changed_data)
