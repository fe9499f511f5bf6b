"""The list of studies and coachings, and the forms that set them up."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Medium, Role, Slot, Worker
from scoring.studies import setup
from scoring.studies.api.coaching import NewCoachingSerializer
from scoring.studies.api.studies import NewStudySerializer
from scoring.studies.participation import PHASES, phases_of


@project_page(Role.RESEARCHER)
def studies(request: HttpRequest, member: Worker) -> HttpResponse:
    joined = Count("consents__worker", filter=Q(consents__answer="agreed"), distinct=True)
    context = {
        "studies": [
            (study, ["Consent"] * bool(study.consent) + [PHASES[phase] for phase in phases_of(study)])
            for study in member.project.studies.annotate(joined=joined).order_by("pk")
        ],
        "coachings": member.project.coachings.filter(study=None).prefetch_related("requirements__job").order_by("pk"),
    }
    return TemplateResponse(request, "studies/studies.html", context)


@project_page(Role.RESEARCHER)
def new_study(request: HttpRequest, member: Worker) -> HttpResponse:
    context, form = _choices(request, member), NewStudySerializer()
    on_curves = context["template"] is not None and context["template"].medium == Medium.CURVE
    form.fields["lessons"].default = on_curves
    form.fields["first_instructions"].initial = setup.FIRST_INSTRUCTIONS if on_curves else ""
    for name in ("first_round", "second_round"):
        form.fields[name].default = bool(context["benchmarks"])
    return TemplateResponse(request, "studies/new_study.html", context | {"form": form})


@project_page(Role.RESEARCHER)
def new_coaching(request: HttpRequest, member: Worker) -> HttpResponse:
    context = _choices(request, member) | {"form": NewCoachingSerializer()}
    return TemplateResponse(request, "studies/new_coaching.html", context)


def _choices(request: HttpRequest, member: Worker) -> dict[str, Any]:
    """The templates, the chosen one (by default that with the most benchmarks), and its benchmarks."""
    marked = Count("benchmarks", filter=Q(benchmarks__current=True))
    templates = list(member.project.templates.exclude(medium=Medium.NONE).annotate(n=marked).order_by("-n", "-pk"))
    chosen = [each for each in templates if str(each.pk) == request.GET.get("template")] or templates
    template = chosen[0] if chosen else None
    benchmarks = member.project.benchmarks.filter(current=True, template=template).select_related("unit__channel")
    in_rounds = Slot.objects.filter(job__project=member.project, job__phase=True, job__purpose="labelling")
    return {
        "templates": templates,
        "template": template,
        "benchmarks": list(benchmarks.defer("unit__readings").order_by("unit")),
        "tested": set(in_rounds.values_list("unit", flat=True)),
    }
