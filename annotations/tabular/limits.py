"""What is refused outright. Each limit is well above real use."""

UNPACKED_BYTES = 50 * 10**9
"""Everything in one reading, after unpacking."""
PACKING_RATIO = 500
"""Unpacked size over packed size, for files that unpack to more than SMALL_BYTES. Meter files reach about 30."""
SMALL_BYTES = 100 * 10**6
IN_MEMORY_BYTES = 2 * 10**9
"""A file that has to be held whole, such as a workbook or a zip inside a zip, after unpacking."""
SHEET_CELLS = 50 * 10**6
FILES = 100_000
NESTING = 3
COLUMNS = 5_000
LINE_BYTES = 16 * 10**6
