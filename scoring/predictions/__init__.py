"""A model learns from the days that a job has labelled, and labels the rest."""
