"""One-time links that the console hands out."""

import click
from django.urls import reverse

from annotations.membership import issue_link
from annotations.models import User


def sign_in_link(address: str, user: User | None) -> str:
    return address + reverse("enter", args=[issue_link(user)])


def announce_first_admin(address: str) -> str:
    """Prints the link that creates the first admin, if there is none yet. Returns the page to start on."""
    if User.objects.filter(is_superuser=True).exists():
        return address
    link = sign_in_link(address, None)
    click.echo(f"Create the first admin with this one-time link: {link}")
    return link
