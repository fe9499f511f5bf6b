from django.urls import path

from annotations.api.base import project_routes
from scoring.api import combining, results
from scoring.badges import api as badges
from scoring.pages import jobs, my_work, unit, units

project_pages = [
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("my-work/", my_work.my_work, name="my-work"),
    path("units/", units.units, name="units"),
    path("units/<int:pk>/", unit.unit, name="unit"),
]

routes = [
    *project_routes(scores=results.Scores, gold=results.Gold, jobs=combining.JobCombining),
    *project_routes(badges=badges.Badges, leaderboard=badges.Leaderboard),
    *project_routes("jobs/<int:job_id>/", consensus=results.Consensus),
]
