import click

from cafed import embedded
from cafed.site import open_database


@click.command()
@embedded.port_option
@embedded.browser_option
def command(port: int, no_browser: bool) -> None:
    """Serve the site on this machine."""
    listener = embedded.listen(port)
    open_database(click.echo)
    from cafed.links import announce_first_admin

    embedded.serve(listener, announce_first_admin, not no_browser)
