"""One module per `cafed` command, each exposing a click command named `command`."""
