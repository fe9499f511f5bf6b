import django_tables2 as tables
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import reverse

from annotations.access import project_page
from annotations.arrays import frame
from annotations.models import Role, Worker
from frontend.tables import Count, Day, Score, Table, configure
from scoring.methods.prediction import FEWEST_DAYS
from scoring.predictions.api import MEANINGS, LabellerSerializer, show_model
from scoring.predictions.results import remaining_days
from scoring.predictions.training import model_run, question_of


class AccuracyTable(Table):
    appliance = tables.Column("Appliance type")
    held_out = tables.Column("Held out")
    days = Count("Days", "Labelled days that were tested, each by a model that never saw it.")
    model = Score("Model", MEANINGS["model"], digits=1)
    fitted = Score("Best threshold", MEANINGS["fitted"], digits=1)
    fixed = Score("Fixed threshold", MEANINGS["fixed"], digits=1)
    overlap = Score("Overlap", MEANINGS["overlap"])
    confidence = Score("Confidence", MEANINGS["confidence"])


class DayTable(Table):
    date = Day(
        "Day",
        linkify=lambda record: f"{reverse('unit', args=[record['project_id'], record['unit_id']])}?job={record['job']}",
    )
    household = tables.Column()
    channel = tables.Column()
    appliance = tables.Column("Appliance type")
    confidence = Score("Confidence", MEANINGS["confidence"])


@project_page(Role.RESEARCHER)
def model(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    job = get_object_or_404(member.project.jobs.select_related("template"), pk=pk)
    if question_of(job) is None:
        raise Http404
    run, shown = model_run(job), show_model(job)
    context = {"job": job, "model": shown, "form": LabellerSerializer(shown), "fewest": FEWEST_DAYS}
    if run and shown["accuracy"]:
        names = frame(member.project.units.all(), "id", "project_id", "date", "channel__household", "channel__name")
        names = names.rename(columns={"channel__household": "household", "channel__name": "channel"})
        days = remaining_days(job, run).join(names.set_index("id"), on="unit_id").assign(job=job.pk)
        context |= {
            "accuracy": configure(request, AccuracyTable, run.table("accuracy"), prefix="accuracy-"),
            "days": configure(request, DayTable, days, ["date", "household", "channel", "appliance"]),
            "remaining": len(days),
            "confidence": days["confidence"].mean(),
            "labelled": run.summary["labelled"],
            "suggested": job.judgments.counting().filter(suggested=True).count(),
        }
    return TemplateResponse(request, "predictions/model.html", context)
