from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from annotations.errors import Refusal


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            page = render_to_string("refused.html", {"message": str(error)}, request)
            return HttpResponse(page, status=error.status, headers=error.headers)
        return None
