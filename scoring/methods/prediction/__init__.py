"""Learns from labelled days when one type of appliance is in use, and labels the rest. See docs/model-labels.md."""

from scoring.methods.prediction.model import FEWEST_DAYS, Days, Prediction, predict

__all__ = ["FEWEST_DAYS", "Days", "Prediction", "predict"]
