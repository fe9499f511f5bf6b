"""Runs: everything that is derived from the facts. docs/architecture.md lists their tables."""
