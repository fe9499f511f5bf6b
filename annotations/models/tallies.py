from django.db import models


class Tally(models.Model):
    """How often something was tried lately. The key is a keyed hash, so no name or address is stored."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    expires = models.DateTimeField(db_index=True)
