"""Brings in text, images and video, and pre-processes them. Each result is a child of its source."""
