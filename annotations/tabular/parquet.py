"""Parquet files, whose columns keep their own types."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from annotations.errors import BadInput
from annotations.tabular.sources import Source, check_unpacked
from annotations.tabular.table import Batch, Table, as_type, check_width

BATCH_CELLS = 1 << 20
SAMPLE_ROWS = 200


@dataclass
class ParquetTable(Table):
    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        with _opened(self.source) as file:
            names, done = file.schema_arrow.names, 0
            for batch in file.iter_batches(BATCH_CELLS // len(types), columns=[names[index] for index in types]):
                done += len(batch)
                columns = {index: as_type(batch[names[index]], kind) for index, kind in types.items()}
                yield Batch(columns, done / file.metadata.num_rows)


def open_parquet(source: Source) -> ParquetTable:
    with _opened(source) as file:
        names, facts = file.schema_arrow.names, file.metadata
        check_width(source.name, len(names))
        if len(set(names)) < len(names):
            raise BadInput(f"{source.name} has two columns of the same name.")
        # Parquet stores a constant column in next to nothing, so only the outright limit applies.
        unpacked = 4 * facts.num_rows * len(names)
        check_unpacked(source.name, unpacked, unpacked)
        first = next(file.iter_batches(SAMPLE_ROWS), None)
        columns = [as_type(cells, pa.string()).to_pylist() for cells in first.columns] if first else []
    header = ["" if name.startswith("__index_level_") else name.strip() for name in names]
    return ParquetTable(source, header, [list(row) for row in zip(*columns, strict=True)], [header])


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    with source.seekable() as file:
        try:
            yield pq.ParquetFile(file, pre_buffer=False)
        except pa.ArrowException as error:
            raise BadInput(f"{source.name} cannot be read as Parquet ({error}).") from error
