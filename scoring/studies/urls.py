from django.urls import URLPattern

from annotations.api.base import project_routes
from scoring.studies.api import feedback

project_pages: list[URLPattern] = []

routes = project_routes(feedback=feedback.Feedback)
