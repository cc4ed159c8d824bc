"""Signing in, choosing a password and adding a person."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField

from evalsite.workspace.access import find_user

PASSWORD_HINT = "At least 8 characters, and not a common one. A few unrelated words work well."


def _new_password(label: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class SignInForm(AuthenticationForm):
    username = UsernameField(label="User name", widget=forms.TextInput({"autofocus": True}))
    error_messages = {"invalid_login": "The user name or the password is wrong, or the account is disabled."}

    def clean_username(self) -> str:
        # The stored spelling, so that every way of writing a name counts towards the same limit on failures.
        user = find_user(self.cleaned_data["username"])
        return user.username if user else str(self.cleaned_data["username"]).casefold()[:150]


class PasswordForm(forms.Form):
    password = _new_password("New password", help_text=PASSWORD_HINT)
    again = _new_password("The same again")

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["password"] != self.cleaned_data["again"]:
            self.add_error("again", "The two passwords differ.")


class SetUpForm(PasswordForm):
    username = UsernameField(label="User name", max_length=150)
    field_order = ["username"]


class ChangePasswordForm(PasswordForm):
    present = forms.CharField(
        label="Present password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["present"]


class PersonForm(forms.Form):
    username = forms.CharField(
        label="User name",
        max_length=150,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    password = _new_password(
        "Password",
        required=False,
        help_text="Leave it empty to get an invitation link, with which they choose their own.",
    )
    admin = forms.BooleanField(label="An admin: sees everyone's work and manages accounts", required=False)
