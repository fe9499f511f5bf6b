"""Every page and readable API route whose address has only numbers in it, in the demo and on 100,000 judgments."""

import tempfile

from benchmarks.bench_scoring import SHAPES, step
from benchmarks.report import Figure
from tests import services

SLOWEST = 4


def run():
    for name, size in {"the demo": None, "100,000 judgments": SHAPES["15% on benchmarks"]}.items():
        with tempfile.TemporaryDirectory() as folder:
            env = services.new_site(folder).env
            step(env, "build", **size) if size else step(env, "demo")
            times = sorted(step(env, "pages").items(), key=lambda each: -each[1])
        slowest = "; ".join(f"`{path}` {ms:.0f}" for path, ms in times[:SLOWEST])
        yield Figure(f"Median of {len(times)} addresses, {name}", times[len(times) // 2][1], " ms")
        yield Figure(f"The slowest, {name}", times[0][1], " ms", at_most=1000, detail=slowest)
