"""The `cafed` command. A command's module is imported only when it runs, so that each starts fast."""

import os
import pkgutil
from importlib import import_module
from typing import Any

import click

from annotations.errors import Refusal
from cafed import commands

# NumPy's idle threads would otherwise spin for a tenth of a second, on cores that the work needs.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # `import` is a keyword, so its module ends in an underscore.
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                return import_module(f"{commands.__name__}.{module.name}").command
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(cls=Commands)
@click.version_option(package_name="cafed")
def main() -> None:
    """Trustworthy labels from people of unknown skill."""
