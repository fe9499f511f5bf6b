from annotations.models.findings import Finding
from annotations.models.jobs import EVERYONE, Batch, Benchmark, Difficulty, Enrolment, Job, Slot, Suggestion, Template
from annotations.models.keys import Invitation, SignInLink, Token
from annotations.models.people import Identity, Project, Role, Standing, User, Worker
from annotations.models.provenance import Activity
from annotations.models.tallies import Tally
from annotations.models.tasks import Lane, Task
from annotations.models.units import Channel, Medium, Unit, Upload
from annotations.models.work import MEASURES, Assignment, Decision, Judgment

__all__ = [
    "EVERYONE",
    "MEASURES",
    "Activity",
    "Assignment",
    "Batch",
    "Benchmark",
    "Channel",
    "Decision",
    "Difficulty",
    "Enrolment",
    "Finding",
    "Identity",
    "Invitation",
    "Job",
    "Judgment",
    "Lane",
    "Medium",
    "Project",
    "Role",
    "SignInLink",
    "Slot",
    "Standing",
    "Suggestion",
    "Tally",
    "Task",
    "Template",
    "Token",
    "Unit",
    "Upload",
    "User",
    "Worker",
]
