"""A study from upload to deletion."""

from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from classifier_study.api.results import StudyResults
from classifier_study.api.serializers import (
    NewStudySerializer,
    StudyFilesSerializer,
    StudySerializer,
    StudySettingsSerializer,
    StudySetupSerializer,
)
from classifier_study.method.settings import Settings
from classifier_study.models import Study
from classifier_study.services import drafts, mending, runs
from classifier_study.views import downloads
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.api.fields import validated
from evalsite.workspace.api.schema import download, one_of
from evalsite.workspace.api.uploads import ReadOptionsSerializer

ROLES = ("documents", "judgments")
_files_schema = extend_schema(
    parameters=[one_of("role", mending.ROLES)], request=StudyFilesSerializer, responses=StudySetupSerializer
)


class StudyViewSet(StudyResults):
    model = Study
    serializer_class = StudySerializer
    takes_files = ("create", "replace_files", "add_files", "rechecked")  # type: ignore[assignment]

    def delete_work(self, work: Study) -> None:
        drafts.delete(work)

    @extend_schema(request=NewStudySerializer, responses={201: StudySerializer})
    def create(self, request: Request) -> Response:
        """Make a draft from documents and judgments.

        Read its set-up to see what was understood, then give it settings and start it.
        """
        given = validated(NewStudySerializer, request)
        options = {role: ReadOptions(**given.get(f"{role}_options", {})) for role in ROLES}
        documents = given.get("documents", [])
        study = drafts.create(
            self.user,
            documents,
            given["judgments"],
            name=given["name"],
            options=options,
            vectors=given.get("vectors", []),
        )
        return self.respond(StudySerializer, study, 201)

    @extend_schema(request=None, responses={201: StudySerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, pk: int) -> Response:
        """Make a new draft of the same files, to run with other settings."""
        return self.respond(StudySerializer, drafts.duplicate(self.get_object()), 201)

    @extend_schema(responses=StudySetupSerializer)
    @action(detail=True, url_path="setup", url_name="setup")
    def read_setup(self, request: Request, pk: int) -> Response:
        """See what was read, the settings, and which topics qualify."""
        return self.respond(StudySetupSerializer, self.get_object())

    @extend_schema(request=StudySettingsSerializer, responses=StudySetupSerializer)
    @action(["put"], detail=True, url_path="setup/settings", url_name="settings")
    def change_settings(self, request: Request, pk: int) -> Response:
        """Choose the authority and the other settings, and see which topics qualify."""
        study = self.get_object()
        drafts.set_up(study, Settings(**validated(StudySettingsSerializer, request)))
        return self.respond(StudySetupSerializer, study)

    @extend_schema(
        parameters=[one_of("role", ROLES)], request=ReadOptionsSerializer, responses=StudySetupSerializer
    )
    @action(["put"], detail=True, url_path="setup/<slug:role>/options")
    def correct(self, request: Request, pk: int, role: str) -> Response:
        """Read the documents or the judgments again, with your word on the columns, encoding or questions."""
        study = self.get_object()
        if role not in ROLES:
            raise Http404
        mending.correct(study, role, ReadOptions(**validated(ReadOptionsSerializer, request)))
        return self.respond(StudySetupSerializer, study)

    @_files_schema
    @action(["put"], detail=True, url_path="setup/<slug:role>/files", url_name="files")
    def replace_files(self, request: Request, pk: int, role: str) -> Response:
        """Replace a draft's documents, judgments or vectors. Its settings are kept if they still fit."""
        return self._change_files(role, add=False)

    @_files_schema
    @replace_files.mapping.post
    def add_files(self, request: Request, pk: int, role: str) -> Response:
        """Add files to a draft's documents, judgments or vectors. Each takes the place of any of its name."""
        return self._change_files(role, add=True)

    def _change_files(self, role: str, *, add: bool) -> Response:
        study = self.get_object()
        if role not in mending.ROLES:
            raise Http404
        mending.change_files(study, role, validated(StudyFilesSerializer, self.request)["files"], add=add)
        return self.respond(StudySetupSerializer, study)

    @extend_schema(responses={204: None})
    @action(["delete"], detail=True, url_path="setup/vectors", url_name="vectors")
    def remove_vectors(self, request: Request, pk: int) -> Response:
        """Remove a draft's vectors."""
        mending.remove_vectors(self.get_object())
        return Response(status=204)

    @extend_schema(request=StudyFilesSerializer, responses={201: StudySerializer})
    @action(["post"], detail=True)
    def rechecked(self, request: Request, pk: int) -> Response:
        """Make a new draft with a filled-in list to recheck added as the authority's judgments.

        Only the rows that have the authority's name under `assessor` count.
        """
        again = mending.with_rechecks(self.get_object(), validated(StudyFilesSerializer, request)["files"])
        return self.respond(StudySerializer, again, 201)

    @extend_schema(parameters=[one_of("role", ROLES)], responses=download("csv"))
    @action(detail=True, url_path="setup/<slug:role>/skipped.csv")
    def skipped(self, request: Request, pk: int, role: str) -> StreamingHttpResponse:
        """Download every row that was left out of the documents or the judgments, with the reason."""
        return downloads.skipped(self.get_object(), role)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, pk: int) -> Response:
        """Queue it for the workers."""
        runs.start(study := self.get_object())
        return self.respond(StudySerializer, study)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop it. Its files and settings stay, ready for another start."""
        runs.cancel(study := self.get_object())
        return self.respond(StudySerializer, study)
