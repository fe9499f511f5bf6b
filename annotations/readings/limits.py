"""The spans of time that the reader knows and the ones that it refuses. All times are Unix milliseconds."""

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

FIRST_YEAR, LAST_YEAR = 1990, 2099
"""A time outside these years comes from a clock that was not set."""
SPAN_YEARS = 40
LONGEST_STEP = 63 * MINUTE
"""An hour, give or take a slow logger."""
LONGEST_HOLD = 90 * DAY
"""In a log written on change, a longer silence is a gap."""
CHANNELS = 100_000
"""Counting the empty ones."""
CHANNEL_DAYS = 1_000_000
