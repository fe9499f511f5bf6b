"""Simulated meter readings, and their import."""

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile

from annotations.imports import meters, uploads
from annotations.models import Job, Task, Unit, Worker
from annotations.runner import finish
from scoring.methods.simulation import Curves, channel_days

ZONE = "Europe/London"
MIDNIGHTS = pd.date_range("2021-10-18", periods=22, tz=ZONE)
"""Three weeks, in which the clocks go back."""
CHANNELS = ("Fridge", "Washer", "Car", "Living room")
HOUSEHOLDS = (1, 2)
OUTAGE = slice(4 * 1440 + 180, 4 * 1440 + 275)
"""The minutes in which the meters are silent."""


def import_curves(member: Worker, seed: int) -> tuple[Job, list[Unit], Curves]:
    """The job that the import made, and its units in the order of the simulated days."""
    lengths = (MIDNIGHTS[1:] - MIDNIGHTS[:-1]) // pd.Timedelta(minutes=1)
    days = {(home, name): channel_days(name, home, lengths.tolist(), seed) for home in HOUSEHOLDS for name in CHANNELS}
    minutes = pd.date_range(MIDNIGHTS[0], MIDNIGHTS[-1], freq="min", inclusive="left").as_unit("s").astype("int64")
    tables = []
    for home in HOUSEHOLDS:
        watts = {f"{name} (W)": np.concatenate([day.watts for day in days[home, name]]) for name in CHANNELS}
        table = pd.DataFrame({"unix": minutes, "household": f"Simulated home {home}", **watts})
        tables.append(table.drop(table.index[OUTAGE]))

    file = ContentFile(pd.concat(tables).to_csv(index=False), "simulated-homes.csv")
    task = meters.request_import(uploads.receive(member, [file]))
    finish(Task.objects.filter(pk=task.pk))

    units = member.project.units.select_related("channel").defer("readings").order_by("date")
    stored = {key: units.filter(channel__household=f"Simulated home {key[0]}", channel__name=key[1]) for key in days}
    return (
        member.project.jobs.get(),
        [unit for key in days for unit in stored[key]],
        Curves([day for each in days.values() for day in each]),
    )
