from scoring.models.runs import Run, RunTable
from scoring.models.settlements import Settlement

__all__ = ["Run", "RunTable", "Settlement"]
