"""Getting back into an account: by mail to a confirmed address, or by a link from whoever runs the site."""

import logging
from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotations.errors import BadInput, NotAllowed
from annotations.models import User


def reset_path(user: User) -> str:
    """Opening it spends nothing. It ends once the password changes or its owner signs in, and after a day."""
    return reverse(
        "reset", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )


def start_over(username: str) -> str:
    """Clears the password, which signs every browser out. Returns the path at which to choose a new one."""
    user = User.objects.filter(username__iexact=username).exclude(memberships__only_job__isnull=False).first()
    if user is None:
        raise BadInput(f"There is no user named {username}.")
    user.set_unusable_password()
    user.save(update_fields=["password"])
    return reset_path(user)


def mail_resets(address: str, site: str) -> None:
    """One mail, with a link for each account that has this address."""
    users = User.objects.filter(email__iexact=address, is_active=True).order_by("pk")
    if links := [(user, site + reset_path(user)) for user in users]:
        # To the address as it was confirmed: what was typed may only look like it.
        _mail(links[0][0].email, "Choose a new CAFED password", "accounts/reset_mail.txt", links=links)


def ask_to_confirm(user: User, address: str, site: str) -> bool:
    """Until it is confirmed the address is kept only in the link, so a mistyped one opens nothing."""
    link = site + reverse("confirm-address", args=[signing.dumps(address, salt=_salt(user))])
    return _mail(address, "Confirm your address for CAFED", "accounts/confirm_mail.txt", link=link)


def confirm(user: User, signed: str) -> None:
    try:
        user.email = signing.loads(signed, salt=_salt(user), max_age=timedelta(days=1))
    except signing.BadSignature as error:
        raise NotAllowed("This link has expired or is for another account. Ask again on your account page.") from error
    user.save(update_fields=["email"])


def _salt(user: User) -> str:
    return f"address of {user.pk} {user.password}"


def _mail(to: str, subject: str, template: str, **context: object) -> bool:
    try:
        send_mail(subject, render_to_string(template, context), None, [to])
    except OSError as error:
        logging.getLogger(__name__).error("A mail could not be sent: %s", error)
        return False
    return True
