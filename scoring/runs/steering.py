"""Hands a run's results down to the dispatcher."""

import pandas as pd

from annotations.models import Benchmark, Job, Project
from annotations.slots import set_quotas
from scoring.combining import adaptive_quotas
from scoring.models import Run

EXPERTS_WANTED = 3


def steer_benchmarks(project: Project, scores: Run) -> None:
    gold = scores.table("gold").assign(has_gold=lambda table: table["gold"].notna())
    facts = gold.groupby(["template_id", "unit_id"]).agg(
        {"has_gold": "any", "pinned": "any", "experts": "max", "telling": "mean"}
    )
    known = {
        key: (has_gold, not pinned and experts < EXPERTS_WANTED, round(telling, 2))
        for key, has_gold, pinned, experts, telling in facts.itertuples()
    }
    changed = []
    for benchmark in project.benchmarks.filter(current=True):
        old = (benchmark.has_gold, benchmark.wants_experts, benchmark.priority)
        if (new := known.get((benchmark.template_id, benchmark.unit_id), old)) != old:
            benchmark.has_gold, benchmark.wants_experts, benchmark.priority = new
            changed.append(benchmark)
    Benchmark.objects.bulk_update(changed, ["has_gold", "wants_experts", "priority"], batch_size=500)


def steer_job(job: Job, consensus: Run) -> None:
    """A unit whose label is gold or an expert's ruling needs no more of the crowd, unless everyone is to answer it."""
    units: pd.DataFrame = consensus.table("units")
    ruled = units[(units["source"] != "consensus") & (job.judgments_per_unit is not None)]
    closed = {unit: (0, source) for unit, source in ruled[["unit_id", "source"]].itertuples(index=False)}
    set_quotas(job, adaptive_quotas(job, units) | closed)
