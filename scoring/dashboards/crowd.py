"""All of a project's workers: their scores, who needs attention, and who could be promoted."""

import pandas as pd

from annotations.models import Project, Role, Standing
from scoring.dashboards.board import Board
from scoring.results import worker_scores


def workers(board: Board) -> pd.DataFrame:
    """`worker_scores`, with `trend`, `disagreement` and `likeness`."""
    rows, trends = worker_scores(board.project, board.scores), board.table("scores", "trends", "worker_id", "trust")
    trust = trends["trust"].to_numpy().round(3)
    trend = {worker: trust[places].tolist() for worker, places in trends.groupby("worker_id").indices.items()}
    disagreement = board.table("digest", "disagreement", "worker_id", "disagreement").set_index("worker_id")
    return rows.assign(
        trend=[trend.get(worker, []) for worker in rows["id"]],
        disagreement=rows["id"].map(disagreement["disagreement"]).astype(float),
        likeness=rows["id"].map(likeness(board.project)).astype(float),
    )


def needing_attention(rows: pd.DataFrame) -> pd.DataFrame:
    """Those whom the policy paused, since they are waiting, and then the flagged, the least trusted first."""
    flagged = rows[rows["flag"] != ""].sort_values("trust", kind="stable")
    return flagged.sort_values("standing", key=lambda standing: standing != Standing.PAUSED, kind="stable")


def promotable(board: Board, rows: pd.DataFrame) -> pd.DataFrame:
    """Trusted annotators whose scores bear that out, the best first."""
    trusted = (rows["role"] == Role.ANNOTATOR) & (rows["standing"] == Standing.TRUSTED) & (rows["flag"] == "")
    proven = (rows["trust"] >= board.rules.trust_at) & (rows["benchmarks"] >= 2 * board.rules.min_evidence)
    return rows[trusted & proven].sort_values(["likeness", "trust"], ascending=False)


def likeness(project: Project) -> dict[int, float]:
    """By worker id, from the latest expert classifier that had enough data."""
    finished = project.experiments.filter(kind="classifier", tables__has_key="likeness").order_by("pk")
    table = finished.values_list("tables__likeness", flat=True).last() or {"columns": [], "data": []}
    rows = [dict(zip(table["columns"], row, strict=True)) for row in table["data"]]
    return {row["worker_id"]: row["likeness"] for row in rows}
