import random
from collections import defaultdict

from annotations import benchmarks, jobs, membership
from annotations.models import Role, Task, User
from annotations.runner import finish
from cafed.demo.crowd import add_member, spread_over_days, work
from cafed.demo.curves import ZONE, import_curves
from cafed.demo.media import build_media
from cafed.demo.study import set_study_up, take_part
from scoring.badges.standings import contend
from scoring.methods.simulation import PROFILES
from scoring.runs.project import refresh_project

SEED = 7
BENCHMARKS = 30
EXPERTS = ("sim-expert-1", "sim-expert-2", "sim-expert-3")
ANNOTATORS = {
    "sim-strong-1": "strong",
    "sim-strong-2": "strong",
    "sim-average-1": "average",
    "sim-average-2": "average",
    "sim-weak": "weak",
    "sim-spammer": "random",
}
TURNS = 40


def build() -> None:
    """Fills an empty database. There is one account per role, named after it, for visitors."""
    random.seed(SEED)  # The dispatcher's draws.
    founder = User.objects.create_user(Role.ADMIN.value, is_superuser=True)
    admin = membership.create_project(
        founder,
        name="Simulated homes",
        timezone=ZONE,
        description="A demo. The readings and every worker whose name starts with “sim-” come from a seeded simulator.",
    )
    project = admin.project
    for role in (Role.RESEARCHER, Role.EXPERT, Role.ANNOTATOR):
        add_member(project, role.value, role)

    job, units, curves = import_curves(admin, SEED)
    jobs.change_job(job, name="Three simulated weeks")
    alike = defaultdict(list)
    for place in random.sample(range(len(units)), BENCHMARKS):
        alike[curves.days[place].difficulty, curves.days[place].note].append(units[place])
    for (difficulty, note), chosen in alike.items():
        benchmarks.mark(admin, job.template, chosen, difficulty=difficulty, note=note)

    experts = {add_member(project, name, Role.EXPERT): PROFILES["expert"] for name in EXPERTS}
    work(job, experts, units, curves, BENCHMARKS, SEED)
    refresh_project(project)
    crowd = {add_member(project, name): PROFILES[profile] for name, profile in ANNOTATORS.items()}
    work(job, crowd, units, curves, TURNS, SEED + 1)
    take_part(set_study_up(admin, job.template, units, curves), units, curves, SEED + 2)
    for worker in list(crowd)[::2]:
        contend(worker, listed=True)
    spread_over_days(project, days=6)
    build_media(founder)
    finish(Task.objects.all())
