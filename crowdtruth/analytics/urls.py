from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.analytics import api, pages

project_pages = [
    path("analytics/", pages.analytics, name="analytics"),
    path("analytics/<slug:section>/", pages.analytics, name="analytics"),
]

routes = project_routes(analytics=api.Analytics)
