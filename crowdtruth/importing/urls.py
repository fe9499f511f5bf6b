from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.importing import api, pages

project_pages = [
    path("results/", pages.results, name="results"),
    path("results/<uuid:pk>/", pages.upload, name="results-upload"),
]

routes = project_routes(result_uploads=api.ResultUploads)
