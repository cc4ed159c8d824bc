"""A comparison's corpus and link, and the corpora that can be used again."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from comparisons.models import Comparison, Corpus
from comparisons.services import context
from evalsite.workspace.api.fields import Files, Strict, Typed, validated
from evalsite.workspace.api.uploads import UploadSerializer
from evalsite.workspace.api.views import Resource


class CorpusSerializer(serializers.Serializer[Corpus]):
    id = serializers.IntegerField()
    upload = UploadSerializer()


class ContextSerializer(serializers.Serializer[context.Summary]):
    corpus = CorpusSerializer(allow_null=True)
    replacement = CorpusSerializer(
        allow_null=True, help_text="Takes the corpus's place once it has been read."
    )
    link_template = serializers.CharField(allow_blank=True)
    working = serializers.BooleanField(help_text="Whether the corpus is being searched.")
    progress = serializers.FloatField()
    problem = serializers.CharField(allow_blank=True)
    shares = Typed(list[context.Share])


class ContextChangeSerializer(Strict):
    files = Files(help_text="A new corpus: plain text files or a zip.")
    corpus = serializers.IntegerField(allow_null=True, help_text="An earlier corpus, or null for none.")
    encoding = serializers.CharField(allow_blank=True, help_text="Of the corpus. Empty to detect it.")
    link_template = serializers.CharField(
        allow_blank=True, help_text="An address with {item}, and perhaps {headword}."
    )


class ContextViewSet(Resource):
    serializer_class = ContextSerializer
    takes_files = ("change",)

    @action(detail=True, url_path="context", url_name="detail")
    def read(self, request: Request, pk: int) -> Response:
        """See the corpus and the link, and how many of each system's items have lines."""
        return self.respond(ContextSerializer, context.summary(self.managed(Comparison)))

    @extend_schema(request=ContextChangeSerializer)
    @read.mapping.patch
    def change(self, request: Request, pk: int) -> Response:
        """Upload or choose a corpus, or set the link. What is left out stays as it is."""
        comparison = self.managed(Comparison)
        given = validated(ContextChangeSerializer, request, partial=True)
        if given.get("corpus") is not None:
            given["corpus"] = get_object_or_404(context.reusable(self.user, comparison), pk=given["corpus"])
        context.change(comparison, self.user, **given)
        return self.respond(ContextSerializer, context.summary(comparison))


class CorpusViewSet(Resource):
    serializer_class = CorpusSerializer

    def list(self, request: Request) -> Response:
        """List your corpora, any of which a comparison can use."""
        return self.respond_page(CorpusSerializer, self.page_of(context.reusable(self.user)))
