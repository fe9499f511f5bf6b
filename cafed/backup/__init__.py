"""Backups: one zip file that either database can be restored from. docs/deployment.md has the format."""
