import click

from cafed.site import open_database


@click.command()
@click.argument("username")
def command(username: str) -> None:
    """Clear someone's password, and print a one-time link at which they choose a new one."""
    open_database()
    from django.conf import settings

    from annotations.recovery import start_over

    click.echo((settings.SITE_URL or "http://127.0.0.1:8000") + start_over(username))
