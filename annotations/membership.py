"""How people get in: the first admin by a link that the server prints, everyone else by invitation."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from annotations.access import may_create_projects, require
from annotations.errors import BadInput, NotAllowed
from annotations.models import Invitation, Project, Role, SignInLink, User, Worker
from annotations.models.keys import digest
from annotations.throttling import trying_password

LINK_LIFE = timedelta(days=1)


@transaction.atomic
def create_project(user: User, **fields: Any) -> Worker:
    """Returns the creator as the new project's admin."""
    if not may_create_projects(user):
        raise NotAllowed("Only admins and researchers can create projects.")
    project = Project.objects.create(**fields)
    return Worker.objects.create(project=project, user=user, name=user.username, role=Role.ADMIN)


def invite(member: Worker, role: str = Role.ANNOTATOR, places: int = 1, days: int = 14) -> Invitation:
    """Researchers invite annotators and experts; admins invite anyone."""
    require(member, Role.ADMIN if role in (Role.RESEARCHER, Role.ADMIN) else Role.RESEARCHER)
    expires = timezone.now() + timedelta(days=days)
    invitation = Invitation(project=member.project, role=role, places=places, expires=expires, creator=member.user)
    invitation.issue()
    return invitation


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now(), used__lt=F("places"))


def find_invitation(secret: str) -> Invitation:
    invitation = open_invitations().select_related("project").filter(digest=digest(secret)).first()
    if invitation is None:
        raise NotAllowed("This invitation has expired, been used or been withdrawn. Ask for a new link.")
    return invitation


@transaction.atomic
def join(user: User, invitation: Invitation) -> Worker:
    """Someone who is a member already keeps their role and standing, and uses up no place."""
    defaults = {"name": user.username, "role": invitation.role}
    member, joined = Worker.objects.get_or_create(project=invitation.project, user=user, defaults=defaults)
    if joined and not open_invitations().filter(pk=invitation.pk).update(used=F("used") + 1):
        raise NotAllowed("Someone has just taken the last place on this invitation. Ask for a new link.")
    return member


def issue_link(user: User | None) -> str:
    """The secret of a one-time link that signs the user in or, given none, creates the first admin."""
    return SignInLink(user=user, expires=timezone.now() + LINK_LIFE).issue()


def find_link(secret: str) -> SignInLink:
    link = SignInLink.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()
    if link is None:
        raise NotAllowed("This link has expired or been used. Each works once, within a day.")
    return link


def spend(link: SignInLink) -> None:
    """Creating the first admin ends every link that could create another."""
    ended = SignInLink.objects.filter(pk=link.pk) if link.user else SignInLink.objects.filter(user=None)
    if not ended.delete()[0]:
        raise NotAllowed("This link has just been used.")


def check_password(request: HttpRequest, user: User, password: str) -> None:
    """For someone who is signed in. It shares the limits of signing in."""
    with trying_password(request, user.username.casefold(), BadInput):
        if not user.check_password(password):
            raise BadInput("That is not your current password.")
