"""The experiments of the CAFED paper, and those it left for later. Each takes `Material` and returns `Findings`."""
