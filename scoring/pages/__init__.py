"""Pages that show scores and results."""
