"""NILMTK's HDF5 files: /building1/elec/meter2/table, written by pandas through PyTables.

pandas and PyTables unpickle what they read, which would run an uploader's code. h5py does not, and the column
names and metadata, which are pickles, are only spelt out by `plain_data`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from annotations.errors import BadInput
from annotations.readings.layouts import Layout
from annotations.readings.pickles import plain_data
from annotations.tabular import NotATable, Source, Table
from annotations.tabular.sources import check_in_memory, check_unpacked
from annotations.tabular.table import Batch, check_width

try:
    import h5py
    import hdf5plugin  # noqa: F401  (adds Blosc, with which UK-DALE's file is packed)
except ImportError as error:
    raise BadInput("Reading HDF5 needs the hdf5 extra: pip install 'cafed[hdf5]'.") from error

BATCH_ROWS = 250_000


@dataclass
class MeterData(Table):
    place: str = ""
    cells: Sequence[tuple[str, int]] = ()
    """For each column after the time, its block and its position there."""
    apparent: bool = False

    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        with _opened(self.source) as file:
            data = file[self.place]
            for start in range(0, len(data), BATCH_ROWS):
                rows = data[start : start + BATCH_ROWS]
                columns = [rows["index"], *(rows[block].reshape(len(rows), -1)[:, at] for block, at in self.cells)]
                arrays = {index: pa.array(columns[index].astype(np.float64)) for index in types}
                yield Batch(arrays, (start + len(rows)) / len(data))


def open_meters(source: Source) -> list[tuple[Table, Layout]]:
    meters: list[tuple[Table, Layout]] = []
    with _opened(source) as file:
        data_set = _text(_metadata(file), "name")
        size = 0
        for number, building in _children(file, r"building(\d+)"):
            household = f"{data_set} House {number}".strip()
            names = _meter_names(_metadata(building))
            for _, elec in _children(building, "(elec)"):
                for meter, group in _children(elec, r"meter(\d+)"):
                    for _, data in _children(group, "(table)"):
                        size += data.size * data.dtype.itemsize
                        check_unpacked(source.name, size, source.size)
                        name = f"{names.get(int(meter), '')} meter {meter}".strip()
                        if len(data):
                            table = _table(source, data, name)
                            meters.append((table, _layout(household, table.apparent)))
    if not meters:
        raise NotATable(f"{source.name} is HDF5, but has no /building1/elec/meter1 or the like, as NILMTK writes.")
    return meters


def _layout(household: str, apparent: bool) -> Layout:
    name = "NILMTK, with apparent power for want of real power" if apparent else "NILMTK"
    return Layout(name, household=lambda _: household, units={"": "W"})


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    with source.seekable() as stream, h5py.File(stream, "r") as file:
        try:
            yield file
        except BadInput:
            raise
        except (KeyError, TypeError, ValueError, IndexError, AttributeError, RuntimeError) as error:
            raise BadInput(f"{source.name} is not laid out as NILMTK writes it ({error}).") from error


def _children(group: Any, pattern: str) -> list[tuple[str, Any]]:
    """Only what is in the file itself: a link or external storage could name any file on the server."""
    names = filter(None, (re.fullmatch(pattern, name) for name in sorted(group, key=lambda name: (len(name), name))))
    own = [(m[1], group[m[0]]) for m in names if isinstance(group.get(m[0], getlink=True), h5py.HardLink)]
    return [(name, one) for name, one in own if isinstance(one, h5py.Group) or not (one.external or one.is_virtual)]


def _metadata(node: Any, name: str = "metadata") -> Any:
    stored = node.attrs.get(name)
    return plain_data(stored) if isinstance(stored, bytes) else None


def _text(facts: Any, name: str) -> str:
    value = facts.get(name) if isinstance(facts, dict) else None
    return value if isinstance(value, str) else ""


def _meter_names(building: Any) -> dict[int, str]:
    building = building if isinstance(building, dict) else {}
    names = {meter: "mains" for meter, facts in building.get("elec_meters", {}).items() if facts.get("site_meter")}
    for appliance in building.get("appliances", []):
        for meter in appliance.get("meters", []):
            names.setdefault(meter, _text(appliance, "type"))
    return names


def _table(source: Source, data: Any, name: str) -> MeterData:
    check_in_memory(source.name, data.dtype.itemsize * max(min(len(data), BATCH_ROWS), *(data.chunks or [1])))
    blocks = [block for block in data.dtype.names if block != "index"]
    found = {
        " ".join(filter(None, kind)) if isinstance(kind, list) else str(kind): (block, at)
        for block in blocks
        for at, kind in enumerate(_metadata(data, f"{block}_kind") or [])
    }
    check_width(source.name, len(found))
    # Many meters give apparent power only, and NILMTK then works with that.
    chosen = next((kind for kind in ("power active", "power apparent", "power") if kind in found), None)
    labels = {kind: name if kind == chosen else f"{name} {kind}" for kind in found}
    kinds = [kind for kind in found if kind == chosen or "energy" not in kind]
    header = ["unix", *(labels[kind] for kind in kinds)]
    sample = [[str(time), *["0"] * len(kinds)] for time in data[:50]["index"].tolist()]
    cells = [found[kind] for kind in kinds]
    return MeterData(source, header, sample, [], place=data.name, cells=cells, apparent=chosen == "power apparent")
