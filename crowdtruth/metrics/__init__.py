"""CrowdTruth's disagreement metrics: those of the 2014 paper and the 2.0 scores. See docs/disagreement.md."""

from crowdtruth.metrics.frames import disagreement
from crowdtruth.metrics.report import Report, measure

__all__ = ["Report", "disagreement", "measure"]
