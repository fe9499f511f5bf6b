from django.urls import path

from scoring.api.policy import Policy

project_pages: list = []

POLICY = "projects/<int:project_id>/policy/"
routes = [
    path(POLICY, Policy.as_view({"get": "retrieve", "patch": "partial_update", "delete": "destroy"}), name="policy"),
    path(POLICY + "preview/", Policy.as_view({"post": "preview"}), name="policy-preview"),
]
