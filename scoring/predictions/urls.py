from django.urls import path

from annotations.api.base import project_routes
from scoring.predictions import api, pages

project_pages = [path("jobs/<int:pk>/model/", pages.model, name="model")]

routes = project_routes(jobs=api.JobModel)
