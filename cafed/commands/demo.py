import os
import shutil

import click

from cafed import embedded
from cafed.data_folder import data_folder
from cafed.site import open_database


@click.command()
@embedded.port_option
@embedded.browser_option
@click.option("--reset", is_flag=True, help="Throw away what was done in the demo, and build it anew.")
def command(port: int, no_browser: bool, reset: bool) -> None:
    """Serve a demo with simulated data, from a data folder of its own."""
    listener = embedded.listen(port)
    folder = data_folder() / "demo"
    built = folder / "built"
    if folder.exists() and (reset or not built.exists()):
        shutil.rmtree(folder)
    os.environ["CAFED_DATA_DIR"] = str(folder)
    # The demo must never touch a real site.
    for name in ("DATABASE_URL", "REDIS_URL", "CAFED_URL", "EMAIL_URL", "CAFED_OIDC_ISSUER"):
        os.environ.pop(name, None)

    open_database(click.echo)
    if not built.exists():
        from cafed.demo.build import build

        click.echo("Simulating homes and workers…")
        build()
        built.touch()
    embedded.serve(listener, _announce, not no_browser)


def _announce(address: str) -> str:
    from annotations.models import Role, User
    from cafed.links import sign_in_link

    click.echo("The data is simulated. Each link signs you in once; a private window lets you be two people at a time.")
    links = {role: sign_in_link(address, User.objects.get(username=role)) for role in reversed(Role.values)}
    for role, link in links.items():
        click.echo(f"{role}: {link}")
    return sign_in_link(address, User.objects.get(username=Role.ADMIN))
