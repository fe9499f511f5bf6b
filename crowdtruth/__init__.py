"""Disagreement between workers, and what it says about them, the units and the labels."""
