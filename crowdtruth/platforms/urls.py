from django.urls import path

from annotations.api.base import project_routes
from crowdtruth.platforms import api, pages

site_pages = [
    path("take-part/<slug:slug>/", pages.take_part, name="study-link"),
    path("taking-part/", pages.taking_part, name="taking-part"),
]
project_pages = [path("jobs/<int:pk>/platforms/", pages.platforms, name="platforms")]
routes = [
    *project_routes("jobs/<int:job_id>/", platforms=api.Platforms),
    *project_routes(participants=api.Participants),
    path("hooks/<slug:slug>/", api.Hook.as_view(), name="hook"),
]
