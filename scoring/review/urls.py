from django.urls import path

from annotations.api.base import project_routes
from scoring.review import api, pages

project_pages = [
    path("review/", pages.review, name="review"),
    path("jobs/<int:job_id>/review/<int:pk>/", pages.review_unit, name="review-unit"),
]

routes = [
    *project_routes(review=api.Review, pins=api.Pins, settlements=api.Settlements, returns=api.Returns),
    *project_routes("jobs/<int:job_id>/", reviewed_units=api.ReviewedUnits),
]
