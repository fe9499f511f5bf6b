from django.urls import path

from annotations.api.base import project_routes
from scoring.label_imports import api, pages

project_pages = [
    path("labels/", pages.labels, name="labels"),
    path("labels/<uuid:pk>/", pages.upload, name="labels-upload"),
]

routes = project_routes(label_uploads=api.LabelUploads)
