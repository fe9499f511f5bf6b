from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from annotations.models import Job, Template, Worker


class Workflow(models.Model):
    """Turns one job's results into the next job's units."""

    source = models.ForeignKey(Job, models.CASCADE, related_name="workflows")
    template = models.ForeignKey(Template, models.RESTRICT, help_text="What the next job asks.")
    question = models.CharField(max_length=50, blank=True, help_text="The choice whose result decides what goes on.")
    labels = models.JSONField(default=list, blank=True, help_text="The options that let a unit go on.")
    field = models.SlugField(blank=True, help_text="If set, a unit goes on once per option, with it in this field.")
    threshold = models.FloatField(
        default=0.5,
        validators=[MinValueValidator(0.01), MaxValueValidator(1)],
        help_text="The share of workers who must have picked an option or marked a word.",
    )
    chain = models.BooleanField(default=True, help_text="Give the next job its own usual workflow too.")
    creator = models.ForeignKey(Worker, models.RESTRICT)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    passed = models.PositiveIntegerField(default=0, help_text="How many units it has passed on.")
    fingerprint = models.CharField(max_length=100, blank=True, help_text="Of the results that it last looked at.")
