"""What a submit with its next unit costs in a job of a thousand units and in one of a million, each half done."""

import tempfile

from benchmarks.bench_scoring import step
from benchmarks.report import Figure
from tests import services


def run():
    for database in ("SQLite", "PostgreSQL"):
        small, large = (milliseconds(database, units) for units in (1000, 1_000_000))
        detail = f"median {large:.1f} ms against {small:.1f} ms"
        yield Figure(f"A million units against a thousand, {database}", large / small, "×", None, 1.25, detail)


def milliseconds(database, units):
    with tempfile.TemporaryDirectory() as folder, services.postgres() as server:
        site = services.new_site(folder, **{"DATABASE_URL": server.url} if database == "PostgreSQL" else {})
        return step(site.env, "dispatch", units=units)
