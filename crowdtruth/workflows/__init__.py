"""Workflows: one job's results become the next job's units."""
