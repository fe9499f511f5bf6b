import io
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import models

from annotations.models import Activity, Job, Project

if TYPE_CHECKING:
    import pandas as pd

PART_ROWS = 50_000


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

    def rows_of(self, name: str, unit: int) -> pd.DataFrame:
        """A unit's rows of a table, from only those parts that can hold any."""
        parts = self.tables.filter(name=name, first_unit__lte=unit, last_unit__gte=unit)
        table = _joined(parts if parts.exists() else self.tables.filter(name=name)[:1])
        return table[table["unit_id"] == unit]


class RunTable(models.Model):
    """A part of a table of results, as Parquet. A million rows are then a few short writes, and as few reads."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=30)
    first_unit = models.BigIntegerField(null=True, help_text="The least `unit_id` in it, if it has that column.")
    last_unit = models.BigIntegerField(null=True)
    parquet = models.BinaryField()

    class Meta:
        ordering = ["pk"]


def parts_of(name: str, table: pd.DataFrame) -> Iterator[RunTable]:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    whole = pa.Table.from_pandas(table, preserve_index=False)
    for first in range(0, max(len(whole), 1), PART_ROWS):
        pq.write_table(part := whole.slice(first, PART_ROWS), out := io.BytesIO())
        units = pc.min_max(part["unit_id"]).as_py() if "unit_id" in table and len(part) else {}
        yield RunTable(name=name, first_unit=units.get("min"), last_unit=units.get("max"), parquet=out.getvalue())


@lru_cache(maxsize=24)
def _read(run: int, created: object, name: str) -> pd.DataFrame:
    """A run never changes. `created` is in the key because a restored database can use a run's number again."""
    return _joined(RunTable.objects.filter(run=run, name=name))


def _joined(parts: models.QuerySet[RunTable]) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    blobs = list(parts.values_list("parquet", flat=True))
    if not blobs:
        raise RunTable.DoesNotExist
    return pa.concat_tables(pq.ParquetFile(pa.BufferReader(blob)).read() for blob in blobs).to_pandas()
