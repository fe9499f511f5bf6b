from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.base import InProject
from annotations.models import Role, Task, Worker
from crowdtruth.ingest.tasks import group
from crowdtruth.workflows.api import WorkflowSerializer
from crowdtruth.workflows.running import USUAL


@project_page(Role.RESEARCHER)
def workflows(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    job = get_object_or_404(member.project.jobs.select_related("template"), pk=pk)
    pending = Task.objects.filter(group=group(member.project_id), state__in=[Task.State.WAITING, Task.State.RUNNING])
    form = WorkflowSerializer(context={"member": member})
    # A rule can fill one field that this job's units lack.
    same = member.project.templates.filter(medium=job.template.medium)
    fitting = [each.pk for each in same if len(set(each.needs) - set(job.template.needs)) <= 1]
    cast(InProject, form.fields["template"]).queryset = same.filter(pk__in=fitting)
    context = {
        "job": job,
        "workflows": job.workflows.select_related("template", "job").order_by("pk"),
        "usual": list(USUAL.get(job.template.name, ())),
        "choices": [question for question in job.template.questions if question["kind"] == "choice"],
        "form": form,
        "task": pending.first(),
    }
    return TemplateResponse(request, "workflows/workflows.html", context)
