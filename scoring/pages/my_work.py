"""A worker's home in a project."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.jobs import offered_to
from annotations.models import Role, Worker


@project_page(Role.ANNOTATOR)
def my_work(request: HttpRequest, member: Worker) -> HttpResponse:
    done = dict(member.enrolments.values_list("job", "done"))
    jobs = [(job, done.get(job.pk, 0)) for job in offered_to(member).order_by("pk")]
    return TemplateResponse(request, "scoring/my_work.html", {"jobs": jobs})
