"""When each judgment was made, how long it took and what it cost, as far as the files say."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annotations.answer_files import layouts
from annotations.answer_files.results import Results
from annotations.kinds.vectors import Floats

_HOURS_BEHIND_UTC = {"PST": 8, "PDT": 7, "GMT": 0, "UTC": 0}


def submitted(results: Results) -> pd.Series:
    """(rows,) In UTC; NaT where unknown."""
    return _times(results, results.column(results.layout.submitted))


def seconds(results: Results) -> Floats:
    """(rows,) NaN where unknown."""
    given = results.column(results.layout.seconds)
    if given is not None:
        return _amounts(given)
    took = (submitted(results) - _times(results, results.column(results.layout.started))).dt.total_seconds()
    return took.where(took >= 0).to_numpy(float)


def cost(results: Results) -> Floats:
    """(rows,) NaN where unknown."""
    given = results.column(results.layout.cost)
    return np.full(len(results.table), np.nan) if given is None else _amounts(given.str.strip("$€£ "))


def _amounts(cells: pd.Series) -> Floats:
    number = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").to_numpy(float)
    return np.where(np.isfinite(number) & (number >= 0), number, np.nan)


def _times(results: Results, cells: pd.Series | None) -> pd.Series:
    """In the platform's own spelling or ISO 8601. A column that a spreadsheet respelled could have its days and
    months swapped, so one cell that does not fit makes all of them unknown."""
    unknown = pd.Series(pd.NaT, range(len(results.table)), "datetime64[us, UTC]")
    if cells is None:
        return unknown
    cells = cells.reset_index(drop=True)
    if cells.str.match(r"\d{4}-|$").all():
        times = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
    elif results.layout is layouts.CROWDFLOWER:
        times = _parsed(cells, "%m/%d/%Y %H:%M:%S")
    else:
        behind = pd.to_timedelta(cells.str[-8:-5].map(_HOURS_BEHIND_UTC).astype(float), "h")
        times = _parsed(cells.str[4:-8] + cells.str[-4:], "%b %d %H:%M:%S %Y") + behind
    return unknown if (times.isna() & cells.ne("")).any() else times


def _parsed(cells: pd.Series, spelling: str) -> pd.Series:
    return pc.strptime(pa.array(cells), spelling, "us", error_is_null=True).to_pandas().dt.tz_localize("UTC")
