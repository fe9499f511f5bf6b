from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.views.generic import TemplateView
from rest_framework.routers import SimpleRouter

from annotations.api.base import project_routes
from crowdtruth.privacy import api


def own_data(request: HttpRequest) -> HttpResponse:
    return render(request, "privacy/own_data.html", {"form": api.EraseMeSerializer()})


site_pages = [
    path("account/data/", own_data, name="own-data"),
    path("erased/", login_not_required(TemplateView.as_view(template_name="privacy/erased.html")), name="erased"),
]
project_pages: list[URLPattern] = []

router = SimpleRouter(use_regex_path=False)
router.register("me", api.Me, "me")
routes = [*project_routes(erasures=api.Erasures, deletion=api.Deletion), *router.urls]
