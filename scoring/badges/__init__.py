"""Badges and the leaderboard. docs/studies.md says why they give no benchmark away."""
