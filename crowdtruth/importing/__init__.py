"""Imports results that were gathered elsewhere, as a job."""
