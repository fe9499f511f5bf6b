"""Arrow arrays as NumPy arrays. Arrow's own `to_numpy` imports pandas, which takes longer than most files do."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]


def floats(cells: pa.Array) -> Floats:
    """NaN where a cell is null."""
    cells = cells.cast(pa.float64(), safe=False)
    if not len(cells):
        return np.empty(0)
    valid, data = cells.buffers()
    values = np.frombuffer(data, np.float64, len(cells), 8 * cells.offset)
    if not cells.null_count:
        return values
    bits = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")
    return np.where(bits[cells.offset : cells.offset + len(cells)].view(bool), values, np.nan)


def distinct(cells: pa.Array) -> tuple[list[str], Ints]:
    """The different texts, and for each cell the position of its own among them."""
    coded = cells.dictionary_encode()
    return coded.dictionary.to_pylist(), np.from_dlpack(coded.indices).astype(np.int64)


def groups(codes: Ints) -> list[Ints]:
    """The rows that have each code, in their order."""
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def count_true(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def run_starts(ordered: NDArray[np.generic]) -> Ints:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
