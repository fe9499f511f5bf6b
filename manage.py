#!/usr/bin/env python
"""The `cafed` command under the name that Django users look for. Django's own commands work here too."""

import sys

import click

from cafed.cli import main

if __name__ == "__main__":
    arguments = sys.argv[1:]
    ours = not arguments or arguments[0].startswith("-") or arguments[0] in main.list_commands(click.Context(main))
    main(arguments if ours else ["manage", *arguments])
