import click

from cafed.site import open_database


@click.command()
@click.argument("username")
def command(username: str) -> None:
    """Print a one-time sign-in link for someone who has lost their password, and let them set a new one."""
    open_database()
    from django.conf import settings

    from annotations.models import User
    from cafed.links import sign_in_link

    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        raise click.ClickException(f"There is no user named {username}.")
    user.set_unusable_password()
    user.save()
    click.echo(sign_in_link(settings.SITE_URL or "http://127.0.0.1:8000", user))
