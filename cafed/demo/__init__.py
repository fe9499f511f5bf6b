"""The demo: simulated data and simulated workers, put through the real import and submit code."""
