from django.urls import path

from annotations.api.base import project_routes
from scoring.exports import api, pages

project_pages = [
    path("exports/", pages.exports, name="exports"),
    path("exports/<uuid:pk>/", pages.export, name="export"),
]

routes = project_routes(exports=api.Exports)
