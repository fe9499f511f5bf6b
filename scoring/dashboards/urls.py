from django.urls import path

from annotations.api.base import project_routes
from scoring.api.dashboards import Dashboard
from scoring.api.policy import Policy
from scoring.pages import benchmarks, overview, policy, worker, workers

project_pages = [
    path("", overview.overview, name="project"),
    path("benchmarks/", benchmarks.benchmarks, name="benchmarks"),
    path("workers/", workers.workers, name="workers"),
    path("workers/<int:pk>/", worker.worker, name="worker"),
    path("attention/", workers.attention, name="attention"),
    path("decisions/", workers.decisions, name="decisions"),
    path("policy/", policy.policy, name="policy"),
]

POLICY = "projects/<int:project_id>/policy/"
routes = [
    path(POLICY, Policy.as_view({"get": "retrieve", "patch": "partial_update", "delete": "destroy"}), name="policy"),
    path(POLICY + "preview/", Policy.as_view({"post": "preview"}), name="policy-preview"),
    *project_routes(dashboard=Dashboard),
]
