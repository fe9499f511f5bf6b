from django.urls import URLPattern

from annotations.api.base import project_routes
from scoring.review import api

project_pages: list[URLPattern] = []

routes = project_routes(pins=api.Pins)
