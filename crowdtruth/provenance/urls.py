from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path

from annotations.access import project_page
from annotations.api.base import project_routes
from annotations.models import Role, Worker
from crowdtruth.provenance import api


@project_page(Role.RESEARCHER)
def provenance(request: HttpRequest, member: Worker, **subject: int) -> HttpResponse:
    return TemplateResponse(request, "provenance/provenance.html", {"steps": api.trace(member.project, **subject)})


project_pages = [
    path("units/<int:unit>/provenance/", provenance, name="unit-provenance"),
    path("judgments/<int:judgment>/provenance/", provenance, name="judgment-provenance"),
    path("jobs/<int:job>/provenance/", provenance, name="job-provenance"),
    path("jobs/<int:job>/units/<int:unit>/provenance/", provenance, name="result-provenance"),
]
routes = project_routes(provenance=api.Provenance, files=api.Files)
