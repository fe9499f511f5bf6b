"""Labels, judgments and scores as files, each with a data card."""
