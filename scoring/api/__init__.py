"""The scoring routes of the REST API."""
