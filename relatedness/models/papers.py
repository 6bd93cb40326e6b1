"""What the papers' experiments found. The job that ran them is what is owned and shared."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from django.db import models

from relatedness.models.datasets import Dataset, OnDataset
from relatedness.models.jobs import Job

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def seen_by(self, user: User | AnonymousUser) -> Self:
        return self.annotate(**Experiment.seen_by(user, "job__owner"))

    def on_datasets(self) -> Self:
        return self.exclude(dataset=None).select_related("dataset")

    def on_graph(self) -> Self:
        return self.filter(dataset=None)


class Experiment(OnDataset, models.Model):
    """Both papers' experiments on one dataset; with none, the sample of path lengths."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="experiments")
    dataset = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="experiments")
    findings = models.JSONField(default=dict)

    objects = ExperimentQuerySet.as_manager()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Experiments on {self.dataset or 'path lengths'}"
