from django.urls import path

from annotations.api.base import project_routes
from scoring.experiments import api, pages

project_pages = [
    path("experiments/", pages.experiments, name="experiments"),
    path("experiments/<int:pk>/", pages.experiment, name="experiment"),
]

routes = project_routes(experiments=api.Experiments)
