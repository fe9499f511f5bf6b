"""Brings meter files into a project: upload, preview, store."""
