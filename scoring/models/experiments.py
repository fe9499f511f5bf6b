from django.db import models

from annotations.models import Activity, Project, Task, Template


class Experiment(models.Model):
    """An analysis of the answers on one template's benchmarks. Unlike a run, it is kept as it came out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    template = models.ForeignKey(Template, models.CASCADE, related_name="experiments")
    kind = models.CharField(max_length=30)
    seed = models.PositiveIntegerField()
    parameters = models.JSONField(help_text="Its own, and the constants of the formulas when it was started.")
    task = models.ForeignKey(Task, models.SET_NULL, null=True)
    activity = models.ForeignKey(Activity, models.RESTRICT)
    created = models.DateTimeField(auto_now_add=True)

    summary = models.TextField(blank=True, help_text="What was found or, with too little data, what is needed.")
    judgments = models.PositiveIntegerField(null=True, help_text="How many answers on benchmarks there were.")
    too_little = models.BooleanField(default=False)
    tables = models.JSONField(default=dict, help_text="By name, each with its `columns` and its rows as `data`.")

    @property
    def state(self) -> str:
        if self.summary:
            return "too little data" if self.too_little else "done"
        return self.task.state if self.task else Task.State.FAILED
