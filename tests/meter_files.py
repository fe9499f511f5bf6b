"""Small made-up meter files."""

import pandas as pd


def meter_csv(start="2021-05-01", minutes=2 * 1440, scale=1, time_format="%Y-%m-%d %H:%M:%S"):
    """A kettle that boils from 10:00 to 11:00 every day, and the house around it."""
    times = pd.date_range(start, periods=minutes, freq="min")
    kettle = (2 + 1998 * (times.hour == 10)) * scale
    table = pd.DataFrame({"time": times.strftime(time_format), "Aggregate": kettle + 150, "Kettle": kettle})
    return table.to_csv(index=False)
