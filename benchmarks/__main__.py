"""`python -m benchmarks [NAME...]` runs each `bench_NAME.py`, whose `run()` yields figures, and prints them."""

import sys
from importlib import import_module
from pathlib import Path

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
missed = 0
for name in names:
    print(f"\n## {name}\n\n| Measure | Result | Target | | Detail |\n|---|---|---|---|---|", flush=True)
    for figure in import_module(f"benchmarks.bench_{name}").run():
        print(figure, flush=True)
        missed += not figure.holds
sys.exit(f"\n{missed} missed" if missed else 0)
