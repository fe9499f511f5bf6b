from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.workflows import api, pages

project_pages = [path("jobs/<int:pk>/workflows/", pages.workflows, name="workflows")]
routes = project_routes(workflows=api.Workflows)
