"""What was uploaded, what a reader made of it, and the user's corrections."""

from typing import TypedDict

from rest_framework import serializers

from evalsite.core.reading.options import ReadOptions, ReadReport
from evalsite.workspace.api.fields import DataclassSerializer, Typed
from evalsite.workspace.models import Upload


class StoredFile(TypedDict):
    name: str
    size: int
    sha256: str


class ReadOptionsSerializer(DataclassSerializer):
    """What you say about the files. What you leave out is recognised, or asked for."""

    dataclass = ReadOptions
    help_texts = {
        "encoding": "Such as utf-8 or cp1252.",
        "columns": "Role to column, by header or by number from 1 (as text), or to a list of columns where "
        "a role can have several. The formats' pages say which others are still found by name.",
        "ignore": "Columns to leave out, while the others are recognised as usual.",
        "answers": "The key of each of the report's questions, to the choice made.",
    }


class UploadSerializer(serializers.Serializer[Upload]):
    """An upload that is `unsure` or `refused` says why in `problem`, and waits for a correction."""

    id = serializers.IntegerField()
    files = Typed(list[StoredFile])
    state = serializers.ChoiceField(Upload.State.values)
    problem = serializers.CharField(allow_blank=True)
    options = ReadOptionsSerializer()
    report = Typed(ReadReport, help_text="It lists only the first of the skipped rows.")
    skipped_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()
