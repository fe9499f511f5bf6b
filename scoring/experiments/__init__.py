"""Runs the experiments of `scoring.methods.experiments` on a project, and shows what they find."""
