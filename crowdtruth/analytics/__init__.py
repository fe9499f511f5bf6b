"""The disagreement metrics of jobs: their runs, pages and API."""
