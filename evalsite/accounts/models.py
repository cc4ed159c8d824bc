from django.contrib.auth.models import User
from django.db import models


class LinkSalt(models.Model):
    """A random part of the signature of an account's password links. Changing it cancels them all."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    salt = models.CharField(max_length=32)

    def __str__(self) -> str:
        return f"Salt of {self.user}"


class Identity(models.Model):
    """Someone whom a provider has signed in. With no `user`, they are a newcomer who waits for an admin.

    Only the issuer and the subject identify them. The name and the address are for the admin to read.
    """

    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="identities")
    name = models.CharField(max_length=254, blank=True)
    email = models.CharField(max_length=254, blank=True)
    email_verified = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity_a_subject")]

    def __str__(self) -> str:
        return self.name or self.email or self.subject
