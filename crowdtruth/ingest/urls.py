from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.ingest import api, pages

project_pages = [
    path("media/", pages.media, name="media"),
    path("preprocess/", pages.preprocess, name="preprocess"),
    path("ingests/<int:pk>/", pages.ingest, name="ingest"),
]
routes = project_routes(ingests=api.Ingests)
