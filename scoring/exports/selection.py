"""What one export covers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from annotations.errors import BadInput
from annotations.models import Job, Judgment, Medium, Project, Standing
from scoring.exports.registry import FORMATS, TABLES, Format, Table
from scoring.models import Run
from scoring.runs.publishing import latest


@dataclass
class Selection:
    project: Project
    table: str = "minutes"
    format: str = "csv"
    job: Job | None = None
    """Without one, all the project's labelling jobs."""
    question: str = ""
    labelled_only: bool = False
    real_names: bool = False
    with_banned: bool = False
    progress: Callable[[float], None] = lambda share: None

    @property
    def declared(self) -> Table:
        return TABLES[self.table]

    @property
    def written_as(self) -> Format:
        return self.declared.format or FORMATS[self.format]

    @cached_property
    def jobs(self) -> list[Job]:
        """Oldest first. For a table about curves, only those that ask its question."""
        jobs = self._all_jobs
        return [job for job in jobs if self.curve_question in _curve_questions(job)] if self.declared.curves else jobs

    @cached_property
    def _all_jobs(self) -> list[Job]:
        labelling = self.project.jobs.filter(purpose=Job.Purpose.LABELLING).select_related("template")
        return [self.job] if self.job else list(labelling.order_by("pk"))

    @cached_property
    def curve_question(self) -> str:
        asked = list(dict.fromkeys(name for job in self._all_jobs for name in _curve_questions(job)))
        if not asked:
            where = f"“{self.job}” does not ask" if self.job else "No job in this project asks"
            raise BadInput(f"{where} to mark power curves. Export the labels by unit, or the judgments.")
        if self.question and self.question not in asked:
            raise BadInput(f"There is no question “{self.question}” on curves. There is: {', '.join(asked)}.")
        return self.question or asked[0]

    @cached_property
    def runs(self) -> dict[Job, Run]:
        """Each job's latest consensus, fixed at the first look so that the rows and the card agree."""
        return {job: run for job in self.jobs if (run := latest("consensus", self.project, job))}

    def judgments(self) -> QuerySet[Judgment]:
        current = Judgment.objects.filter(job__in=self.jobs, current=True)
        return current if self.with_banned else current.exclude(worker__standing=Standing.BANNED)

    @cached_property
    def worker_names(self) -> dict[int, str]:
        """Real names that two workers share are told apart by their pseudonyms."""
        workers = list(self.project.workers.only("project", "name").order_by("pk"))
        if not self.real_names:
            return {worker.pk: worker.pseudonym for worker in workers}
        first = {worker.name: worker for worker in reversed(workers)}
        return {
            each.pk: each.name if first[each.name] is each else f"{each.name} ({each.pseudonym})" for each in workers
        }

    def in_parts[T](self, items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        """The items a part at a time, reporting progress. There is always a part, so that a header gets written."""
        for first in range(0, max(len(items), 1), size):
            self.progress(first / max(len(items), 1))
            yield items[first : first + size]


def _curve_questions(job: Job) -> list[str]:
    questions = job.template.questions if job.template.medium == Medium.CURVE else []
    return [question["name"] for question in questions if question["kind"] == "intervals"]
