"""The two sites that bench_workbench.py compares, and the stopwatch that it holds on both."""
