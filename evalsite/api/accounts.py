"""Accounts, for admins, and everyone's own tokens."""

from django.contrib.auth.models import User
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from evalsite.accounts import newcomers, services
from evalsite.accounts.models import Identity
from evalsite.api.models import Token
from evalsite.core.errors import InputError
from evalsite.workspace.api.fields import Link, Strict, validated
from evalsite.workspace.api.views import IsAdmin, Resource


class AccountSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField()
    username = serializers.CharField()
    admin = serializers.BooleanField(source="is_superuser")
    active = serializers.BooleanField(source="is_active")
    has_password = serializers.BooleanField(source="has_usable_password")
    last_login = serializers.DateTimeField(allow_null=True)


class NewAccountSerializer(Strict):
    username = serializers.CharField(max_length=150)
    admin = serializers.BooleanField(default=False)
    password = serializers.CharField(
        max_length=1000,
        trim_whitespace=False,
        required=False,
        help_text="Leave it out, and ask for a password link with which they choose their own.",
    )


class AccountChangeSerializer(Strict):
    active = serializers.BooleanField(
        help_text="A disabled account's sessions, tokens and link end for good."
    )
    admin = serializers.BooleanField()


class PasswordLinkSerializer(serializers.Serializer[object]):
    url = Link(help_text="It works once, for a week, and cancels the link before.")


class AccountViewSet(Resource):
    serializer_class = AccountSerializer
    permission_classes = [IsAdmin]
    queryset = User.objects.order_by(Lower("username"), "pk")

    def list(self, request: Request) -> Response:
        """List everyone (admins only)."""
        return self.respond_page(AccountSerializer, self.page_of(self.get_queryset()))

    @extend_schema(request=NewAccountSerializer, responses={201: AccountSerializer})
    def create(self, request: Request) -> Response:
        """Add a researcher or an admin (admins only)."""
        return self.respond(
            AccountSerializer, services.create(**validated(NewAccountSerializer, request)), 201
        )

    @extend_schema(request=AccountChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Disable or enable an account, or change who is an admin (admins only)."""
        person = self.get_object()
        services.change(person, **validated(AccountChangeSerializer, request, partial=True))
        return self.respond(AccountSerializer, person)

    @extend_schema(request=None, responses=PasswordLinkSerializer)
    @action(["post"], detail=True, url_path="password-link")
    def password_link(self, request: Request, pk: int) -> Response:
        """Make a link with which someone chooses a password (admins only)."""
        person = self.get_object()
        if not person.is_active:
            raise InputError(f"{person.username} is disabled. Enable the account first.")
        return self.respond(PasswordLinkSerializer, {"url": services.welcome_path(person)})

    @action(detail=False, permission_classes=[permissions.IsAuthenticated])
    def me(self, request: Request) -> Response:
        """See whose token this is."""
        return self.respond(AccountSerializer, self.user)


class NewcomerSerializer(serializers.ModelSerializer[Identity]):
    class Meta:
        model = Identity
        fields = ["id", "issuer", "subject", "name", "email", "email_verified", "created_at"]


class AdmissionSerializer(Strict):
    username = serializers.CharField(
        default="", help_text="Their existing account. Leave it out for a new one."
    )


class NewcomerViewSet(Resource):
    serializer_class = NewcomerSerializer
    permission_classes = [IsAdmin]
    queryset = newcomers.waiting()

    def list(self, request: Request) -> Response:
        """List those who have come through single sign-on and wait to be admitted (admins only)."""
        return self.respond_page(NewcomerSerializer, self.page_of(self.get_queryset()))

    @extend_schema(request=AdmissionSerializer, responses=AccountSerializer)
    @action(["post"], detail=True)
    def admit(self, request: Request, pk: int) -> Response:
        """Admit a newcomer (admins only)."""
        user = newcomers.admit(self.get_object(), **validated(AdmissionSerializer, request))
        return self.respond(AccountSerializer, user)

    def destroy(self, request: Request, pk: int) -> Response:
        """Take a newcomer off the list without admitting them (admins only)."""
        self.get_object().delete()
        return Response(status=204)


class TokenSerializer(serializers.Serializer[Token]):
    key = serializers.CharField(source="token_key", help_text="The token's first characters.")
    name = serializers.CharField()
    created_at = serializers.DateTimeField(source="created")


class TokenViewSet(Resource):
    """Your own tokens. They are made only in the browser, so that a stolen one cannot outlive its revocation."""

    serializer_class = TokenSerializer
    lookup_field = "key"
    lookup_value_converter = "slug"

    def list(self, request: Request) -> Response:
        """List your tokens."""
        return self.respond_page(TokenSerializer, self.page_of(Token.objects.filter(user=self.user)))

    def destroy(self, request: Request, key: str) -> Response:
        """Revoke one of your tokens."""
        get_object_or_404(Token, user=self.user, token_key=key).delete()
        return Response(status=204)
