import click


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the library of templates, one name a line. With a NAME, print that template as JSON."""
    from annotations.kinds.definitions import as_json
    from crowdtruth.library import LIBRARY

    if name is None:
        click.echo("\n".join(LIBRARY))
        return
    found = {each.casefold(): each for each in LIBRARY}.get(name.casefold())
    if found is None:
        raise click.ClickException(f"The library has no template named {name}. It has: {', '.join(LIBRARY)}.")
    click.echo(as_json(found, LIBRARY[found]), nl=False)
