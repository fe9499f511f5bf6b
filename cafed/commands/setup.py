import click

from cafed.site import open_database


@click.command()
def command() -> None:
    """Migrate the database, and print the first admin's link. `serve` does this itself; gunicorn does not."""
    open_database(click.echo)
    from django.conf import settings

    from cafed.links import announce_first_admin

    announce_first_admin(settings.SITE_URL or "http://127.0.0.1:8000")
