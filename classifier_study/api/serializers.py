"""A study, its set-up and its topics, going in and coming out."""

from functools import cached_property

from rest_framework import serializers

from classifier_study.method.design.plan_records import Contents, Plan
from classifier_study.method.settings import CLASSIFIERS, DESIGNS, NUMBERS, STEMMERS, UNJUDGED, Settings
from classifier_study.models import Study
from classifier_study.services.status import Status, status, statuses
from evalsite.workspace.api.fields import DataclassSerializer, Files, Strict, Typed
from evalsite.workspace.api.uploads import ReadOptionsSerializer, UploadSerializer
from evalsite.workspace.api.views import WorkSerializer

VECTORS = "Document vectors for a variant: an .npz with `ids` and `vectors`, or a table of an id and numbers."


class StatusField(Typed):
    def __init__(self) -> None:
        help_text = "Ask again while `state` is reading or running."
        super().__init__(Status, source="*", help_text=help_text)

    @cached_property
    def _of_page(self) -> dict[int, Status]:
        listed = self.root.instance
        return statuses(listed) if isinstance(listed, list) else {}

    def to_representation(self, study: Study) -> Status:
        return self._of_page.get(study.pk) or status(study)


class StudySerializer(WorkSerializer):
    status = StatusField()
    answer = serializers.CharField(allow_blank=True, help_text="The result in a sentence, once there is one.")
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)


class NewStudySerializer(Strict):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    documents = Files(required=False, help_text="Leave this out if the judgments' files hold the texts too.")
    judgments = Files(allow_empty=False)
    vectors = Files(required=False, help_text=VECTORS)
    documents_options = ReadOptionsSerializer(required=False)
    judgments_options = ReadOptionsSerializer(required=False)


class StudyFilesSerializer(Strict):
    files = Files(allow_empty=False)


class StudySettingsSerializer(DataclassSerializer):
    """What is left out takes the paper's default."""

    dataclass = Settings
    ranges = {name: (int(each.low), int(each.high)) for name, each in NUMBERS.items() if each.whole}
    help_texts = {name: f"{each.label}. {each.help}" for name, each in NUMBERS.items()} | {
        "authority": "The assessor whose word counts.",
        "leave_out": "Assessors to ignore.",
        "relevant_from": "The lowest grade that counts as relevant. By default 1, if the grades include 0.",
        "relevant_labels": "In place of a threshold: exactly these labels count as relevant.",
        "unjudged_labels": "Labels that mean “not judged”. By default words such as “skipped”, and -1 beside a 0.",
        "unjudged": f"What an unjudged document is: {' or '.join(UNJUDGED)}.",
        "design": " ".join(f"{name}: {text}." for name, text in DESIGNS.items()),
        "merge": "A new name to the assessors to merge by majority: names, or patterns such as worker*.",
        "classes_as_topics": "Whether the labels are classes, each of which becomes a topic.",
        "classifier": f"{' or '.join(CLASSIFIERS)}. Any but svm runs as a variant, beside the paper's.",
        "stemmer": f"One of {', '.join(STEMMERS)}.",
    }


class StudySetupSerializer(serializers.Serializer[Study]):
    status = StatusField()
    documents = UploadSerializer(source="dataset.documents")
    judgments = UploadSerializer(source="dataset.judgments")
    vectors = UploadSerializer(allow_null=True)
    lacks_documents = serializers.BooleanField(
        source="dataset.lacks_documents",
        read_only=True,
        help_text="Whether the documents must still be added.",
    )
    contents = Typed(Contents | None, source="dataset.contents", help_text="Once the files are read.")
    plan = Typed(Plan | None, help_text="Once there are settings. A topic with no stand-ins is left out.")
