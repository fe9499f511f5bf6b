import io
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import models

from annotations.models import Activity, Job, Project

if TYPE_CHECKING:
    import pandas as pd


class Run(models.Model):
    """One published computation, for a job or for a whole project. It can always be made again from the facts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="runs")
    topic = models.CharField(max_length=30)
    fingerprint = models.CharField(max_length=64, help_text="Of its inputs. While it holds, the run is not repeated.")
    summary = models.JSONField(default=dict)
    activity = models.ForeignKey(Activity, models.RESTRICT)
    created = models.DateTimeField(auto_now_add=True)

    def table(self, name: str) -> pd.DataFrame:
        return _read(self.pk, self.created, name).copy(deep=False)


class RunTable(models.Model):
    """Results as one Parquet value. Publishing a million rows is then one short write, and reading them one read."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=30)
    parquet = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="table_names_differ")]


@lru_cache(maxsize=24)
def _read(run: int, created: object, name: str) -> pd.DataFrame:
    """A run never changes. `created` is in the key because a restored database can use a run's number again."""
    import pandas as pd

    return pd.read_parquet(io.BytesIO(RunTable.objects.get(run=run, name=name).parquet))
