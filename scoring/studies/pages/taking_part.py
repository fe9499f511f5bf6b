"""A participant's pages, and the signposts that lead from one phase or job to the next."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from annotations import jobs
from annotations.access import project_page
from annotations.dispatch import next_turn
from annotations.models import Job, Role, Worker
from annotations.presentation import markdown
from scoring.models import Coaching, Requirement, Study
from scoring.studies import participation
from scoring.studies.lessons import lessons
from scoring.studies.practice import Practice, open_to, own_jobs, practice_of, record
from scoring.studies.setup import job_ids


@project_page(Role.ANNOTATOR)
def start(request: HttpRequest, member: Worker) -> HttpResponse:
    """Opens a study that waits for this worker, or else the oldest job that has something for them."""
    project = member.project
    if member.is_stopped:
        return redirect("my-work", project.pk)
    for study in participation.open_to(member).filter(state=Job.State.OPEN).select_related("coaching"):
        position = participation.position_of(study, member)
        asked = study.asks_everyone and not member.can_review
        if position.can_go_on and (asked or position.place != "invited"):
            return _to_study(study, position)
    for job in own_jobs(member).filter(state=Job.State.OPEN):
        if barrier := _barrier(job, member):
            if barrier[1].state != "out of tries":
                return _to_coaching(*barrier)
        elif next_turn(job, member).assignment:
            return redirect("work", project.pk, job.pk)
    return redirect(reverse("my-work", args=[project.pk], query={"nothing": 1}))


@project_page(Role.ANNOTATOR)
def onward(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    """Where to go from a gated job that one has finished, or has yet to be admitted to."""
    job = get_object_or_404(member.project.jobs, pk=pk)
    if study := next((study for study in participation.open_to(member) if job.pk in job_ids(study)), None):
        return redirect("take-part", job.project_id, study.pk)
    if coaching := Coaching.objects.filter(tries__job=job).first():
        return redirect("learn", job.project_id, coaching.pk)
    if own_jobs(member).filter(pk=pk).exists() and (barrier := _barrier(job, member)):
        return _to_coaching(*barrier)
    if jobs.offered_to(member).filter(pk=job.pk).exists():
        return redirect("work", job.project_id, job.pk)
    return redirect("my-work", job.project_id)


@project_page(Role.ANNOTATOR)
def take_part(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    study = get_object_or_404(participation.open_to(member), pk=pk)
    position = participation.arrive(study, member)
    if position.job and "go" in request.GET:
        return _to_study(study, position)
    places = ["invited"] * bool(study.consent) + participation.phases_of(study)
    here = len(places) if position.place == "finished" else [*places, position.place].index(position.place)
    agreed = study.consents.filter(worker=member, answer="agreed").order_by("pk").last()
    context = {
        "study": study,
        "position": position,
        "steps": [participation.PHASES.get(place, "Consent") for place in places],
        "here": here if position.place in (*places, "finished") else -1,
        "consent": markdown(study.consent),
        "agreed": agreed,
        "agreed_text": markdown(agreed.text) if agreed else "",
    }
    if study.coaching and position.practice:
        taught = position.place == "coaching" or position.practice.state == "passed"
        context |= _coaching_context(study.coaching, position.practice) if taught else {}
    return TemplateResponse(request, "studies/take_part.html", context)


@project_page(Role.ANNOTATOR)
def learn(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    coaching = get_object_or_404(open_to(member), pk=pk)
    practice = practice_of(coaching, member)
    record(coaching, member, practice)
    if practice.state == "practising" and "go" in request.GET:
        return _to_coaching(coaching, practice)
    return TemplateResponse(request, "studies/learn.html", _coaching_context(coaching, practice))


def _coaching_context(coaching: Coaching, practice: Practice) -> dict[str, Any]:
    return {
        "coaching": coaching,
        "practice": practice,
        "lessons": lessons() if coaching.lessons else [],
        "has_practice": coaching.tries.exists(),
        "tries_left": coaching.most_tries - len(practice.percents),
    }


def _barrier(job: Job, worker: Worker) -> tuple[Coaching, Practice] | None:
    """The coaching that still keeps the worker out of the job. Whoever has passed, or need not, is admitted."""
    requirement = Requirement.objects.filter(job=job).select_related("coaching").first() if job.gated else None
    if requirement is None or job.enrolments.filter(worker=worker, admitted=True).exists():
        return None
    practice = practice_of(requirement.coaching, worker)
    record(requirement.coaching, worker, practice)
    if practice.state != "passed" and not worker.can_review:
        return requirement.coaching, practice
    jobs.admit(job, worker)
    return None


def _to_study(study: Study, position: participation.Position) -> HttpResponse:
    if position.job:
        return redirect("work", study.project_id, position.job)
    return redirect("take-part", study.project_id, study.pk)


def _to_coaching(coaching: Coaching, practice: Practice) -> HttpResponse:
    if practice.state == "practising":
        return redirect("work", coaching.project_id, practice.job)
    return redirect("learn", coaching.project_id, coaching.pk)
