"""The workbench beside Label Studio, on the same 200 simulated curves, in one Chromium at 1440 × 900.

Each time is a median. Both sites run on their bundled server and SQLite, and listen on loopback alone.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.labelling import stopwatch
from benchmarks.labelling.label_studio import label_studio
from benchmarks.labelling.ours import cafed
from benchmarks.labelling.site import Site
from benchmarks.report import Figure
from scoring.methods.simulation.appliances import APPLIANCES
from scoring.methods.simulation.curves import channel_days
from tests.browsing import QUIET, find_chromium

CURVES, OPENS, SUBMITS, ROUNDS = 200, 7, 25, 100
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def simulated_readings() -> pd.DataFrame:
    lengths = [1440] * (CURVES // len(APPLIANCES))
    columns = {name: np.concatenate([day.watts for day in channel_days(name, 0, lengths, 7)]) for name in APPLIANCES}
    return pd.DataFrame(columns, pd.date_range("2024-01-01", periods=sum(lengths), freq="min", name="time"))


def opening(browser: Browser, site: Site) -> float:
    with stopwatch.visit(browser, site) as page:
        return stopwatch.open_ms(page)


def submitting(browser: Browser, site: Site) -> float:
    with stopwatch.visit(browser, site) as page:
        return checked(site, SUBMITS, lambda: stopwatch.submit_ms(page, site))


def api_round(site: Site) -> float:
    began = time.perf_counter()
    site.api_round()
    return 1000 * (time.perf_counter() - began)


def checked(site: Site, count: int, answer: Callable[[], float]) -> float:
    """The median time of `count` answers, all of which must have been stored."""
    before = site.stored()
    times = [answer() for _ in range(count)]
    if (stored := site.stored() - before) != count:
        raise RuntimeError(f"{site.origin} stored {stored} of {count} answers.")
    return median(times)


def ratio(name: str, ours: float, theirs: float, target: float, unit: str = "ms") -> Figure:
    return Figure(
        name, theirs / ours, "×", at_least=target, detail=f"{ours:.1f} {unit}; Label Studio {theirs:.1f} {unit}"
    )


def figures(browser: Browser, ours: Site, peer: Site) -> Iterator[Figure]:
    sites = (ours, peer)
    yield ratio("First start to first page", ours.start_seconds, peer.start_seconds, 5, "s")

    sizes = []
    for site in sites:
        with stopwatch.visit(browser, site) as page:
            sizes.append(stopwatch.script_bytes(page) / 1000)
    detail = f"Label Studio {sizes[1]:,.0f} kB"
    yield Figure("JavaScript transferred", sizes[0], " kB", at_most=150, detail=detail)

    opens = np.median([[opening(browser, site) for site in sites] for _ in range(OPENS)], axis=0)
    yield ratio("Open to a usable curve, cold cache", *opens, 5)
    yield ratio("Submit to the next curve on screen", *(submitting(browser, site) for site in sites), 6)
    rounds = [checked(site, ROUNDS, lambda site=site: api_round(site)) for site in sites]
    yield ratio("API: submit and get the next unit", *rounds, 4)

    for density in (1, 2):
        with stopwatch.visit(browser, ours, density) as page:
            for name, rate in (("Painting", stopwatch.painting_fps), ("Zooming", stopwatch.zooming_fps)):
                detail = "The display gives 60 at most"
                yield Figure(f"{name}, screen density {density}", round(rate(page, ours)), " fps", 60, detail=detail)


def run() -> Iterator[Figure]:
    readings = simulated_readings()
    with ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, LOOPBACK_ONLY])
        theirs, mine = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        peer = stack.enter_context(label_studio(readings, theirs))
        ours, steps = stack.enter_context(cafed(readings, mine, browser))
        yield Figure("One long CSV to the first labelled day", steps, " steps", at_most=5, detail="No code")
        yield from figures(browser, ours, peer)
