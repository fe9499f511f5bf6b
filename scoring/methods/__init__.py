"""Scores, votes and models as pure functions: arrays or data frames in, the same out."""
