#!/usr/bin/env python
"""The `cafed` command under the name that Django users look for."""

from cafed.cli import main

if __name__ == "__main__":
    main()
