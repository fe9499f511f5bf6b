from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.library import api, pages

project_pages = [
    path("templates/", pages.templates, name="templates"),
    path("templates/new/", pages.new_template, name="new-template"),
    path("templates/<int:pk>/", pages.template, name="template"),
    path("templates/<int:pk>/preview/", pages.preview, name="template-preview"),
]

routes = project_routes(templates=api.Templates)
