"""Secrets that let someone in. Only their hashes are stored, so each can be shown just once."""

import hashlib
import secrets

from django.db import models

from annotations.models.people import Project, Role, User


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Key(models.Model):
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    secret = ""
    """Known only to the instance that was just issued."""

    class Meta:
        abstract = True

    def issue(self) -> str:
        self.secret = secrets.token_urlsafe(24)
        self.digest = digest(self.secret)
        self.save()
        return self.secret


class Invitation(Key):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    places = models.PositiveIntegerField(default=1, help_text="How many people may join with this link.")
    used = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField()
    creator = models.ForeignKey(User, models.CASCADE)


class SignInLink(Key):
    """Works once. Without a user, it creates the site's first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True)
    expires = models.DateTimeField()


class Token(Key):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200, help_text="What the token is for.")
