from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path
from django.utils.csp import CSP
from django.views.decorators.cache import cache_page
from django.views.decorators.csp import csp_override
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from annotations import urls as annotations_urls
from crowdtruth.analytics import urls as analytics_urls
from crowdtruth.importing import urls as importing_urls
from crowdtruth.ingest import urls as ingest_urls
from crowdtruth.library import urls as library_urls
from crowdtruth.platforms import urls as platforms_urls
from crowdtruth.privacy import urls as privacy_urls
from crowdtruth.provenance import urls as provenance_urls
from crowdtruth.workflows import urls as workflows_urls
from scoring import urls as scoring_urls
from scoring.dashboards import urls as dashboard_urls
from scoring.experiments import urls as experiments_urls
from scoring.exports import urls as exports_urls
from scoring.label_imports import urls as label_imports_urls
from scoring.predictions import urls as predictions_urls
from scoring.review import urls as review_urls
from scoring.studies import urls as studies_urls

# Each has `project_pages`, which go under a project's address, and `routes`, which go under the API's.
AREAS = [
    annotations_urls,
    scoring_urls,
    predictions_urls,
    analytics_urls,
    importing_urls,
    library_urls,
    ingest_urls,
    platforms_urls,
    privacy_urls,
    provenance_urls,
    workflows_urls,
    experiments_urls,
    exports_urls,
    label_imports_urls,
    dashboard_urls,
    review_urls,
    studies_urls,
]


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database cannot be reached.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@csrf_exempt
@login_not_required
def no_route(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "There is no such route. Routes end in a slash; /api/docs/ lists them."}, status=404)


inline_styles = csp_override({**settings.SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]})
api_docs = inline_styles(SpectacularSwaggerSplitView.as_view(url_name="schema"))

handler500 = "cafed.failures.server_error"
urlpatterns = [
    path("api/v1/", include(([route for area in AREAS for route in area.routes], "api"))),
    path("api/schema/", cache_page(600)(SpectacularAPIView.as_view()), name="schema"),
    path("api/docs/", api_docs, name="api-docs"),
    re_path("^api/v1/", no_route),
    path("projects/<int:project_id>/", include([page for area in AREAS for page in area.project_pages])),
    path("healthz", health),
    *annotations_urls.site_pages,
    *platforms_urls.site_pages,
    *privacy_urls.site_pages,
]
