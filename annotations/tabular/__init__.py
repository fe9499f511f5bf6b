"""Opens tables as people really save them: text with any separator, Excel, Parquet or JSON Lines, loose or packed."""

from annotations.tabular.frames import read_table, to_frame
from annotations.tabular.opening import open_tables
from annotations.tabular.sources import Source, find_sources
from annotations.tabular.table import NotATable, Table

__all__ = ["NotATable", "Source", "Table", "find_sources", "open_tables", "read_table", "to_frame"]
