"""Benchmark runs. A finished run never changes, and holds all that it shows, so it outlives its wiki."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from django.conf import settings
from django.db import models, transaction
from django.db.models.fields.json import KT
from django.urls import reverse

from relatedness.core import limits
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.runs import Record, Results, Scoring, best_first, pairs_as_json, record_of
from relatedness.models.datasets import MARKED_TEXTS, Dataset, OnDataset
from relatedness.models.jobs import Job
from relatedness.models.owned import OwnedQuerySet, owned_by

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User


class RunQuerySet(OwnedQuerySet["Run"]):
    def visible_to(self, user: User | AnonymousUser) -> Self:
        runs = self.filter(models.Q(shared=True) | owned_by(user))
        return runs.annotate(**Run.seen_by(user)).select_related("dataset", "owner")

    def finished(self) -> Self:
        return self.exclude(finished=None)

    def of_pairs(self) -> Self:
        """The finished runs that correlate measures, and not those of the linker."""
        return self.finished().exclude(dataset__kind=MARKED_TEXTS)

    def listed(self) -> Self:
        return (
            self.select_related("dataset", "job")
            .defer("analysis")
            .annotate(language_note=KT("analysis__language"))
        )

    def wikis(self) -> list[str]:
        return list(self.order_by("wiki").values_list("wiki", flat=True).distinct())

    def on_latest_build(self, wiki: str) -> Self:
        """The finished runs that one leaderboard may hold."""
        runs = self.of_pairs().filter(wiki=wiki)
        latest = runs.order_by("-manifest__built").values_list("manifest__build", flat=True).first()
        return runs.filter(manifest__build=latest) if latest else self.none()

    def datasets(self) -> models.QuerySet[Dataset]:
        """The well-known ones first, and the others by name."""
        is_other = models.ExpressionWrapper(models.Q(key=""), models.BooleanField())
        return Dataset.with_deleted.filter(pk__in=self.values("dataset")).order_by(is_other, "name", "pk")

    def records(self, datasets: Iterable[Dataset]) -> list[Record]:
        """For a leaderboard of these datasets: of any number of runs, each system's newest."""
        order = {dataset.pk: place for place, dataset in enumerate(datasets)}
        system = ["run__dataset_id", "name", "outside", "run__owner_id"]
        parts = Part.objects.filter(run__in=self.filter(dataset__in=order).values("pk"), unavailable="")
        newest = self.filter(pk__in=parts.order_by(*system, "-run_id").distinct(*system).values("run"))
        return [run.as_json(pairs=False) for run in sorted(newest, key=lambda run: order[run.dataset_id])]


class Run(OnDataset, models.Model):
    """Some measures on one dataset and one build of a wiki."""

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="runs")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="runs")
    shared = models.BooleanField(default=False)
    wiki = models.CharField(max_length=200, db_index=True)
    manifest = models.JSONField(help_text="The build of the wiki, with its dump's checksum.")
    measures = models.JSONField(help_text="The measures asked for. Uploaded systems are not among them.")
    seed = models.PositiveIntegerField()
    version = models.CharField(max_length=50)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    results = models.JSONField(default=dict, help_text="A Result for each measure and system.")
    analysis = models.JSONField(default=dict, help_text="Paired tests, and what the charts draw.")

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"{self.dataset_name} on {self.wiki}"

    def get_absolute_url(self) -> str:
        return reverse("runs:detail", args=[self.pk])

    def share(self, shared: bool) -> None:
        self.shared = shared
        Run.objects.filter(pk=self.pk).update(shared=shared)

    @property
    def ranked(self) -> Results:
        return self.results if self.dataset.is_marked else best_first(self.results)

    def linking_errors(self) -> list[Record]:
        return self.parts.values_list("titles", flat=True).first() or []

    def column(self, name: str) -> Scoring:
        whole, *rest = (part.column() for part in self.parts.filter(name=name))
        for part in rest:
            whole.extend(part)
        return whole

    def scores(self) -> dict[str, Floats]:
        """Each measure's scores, and then each uploaded system's."""
        stored: dict[str, bytes] = dict.fromkeys(self.measures, b"")
        for name, values in self.parts.values_list("name", "values"):
            stored[name] = stored.get(name, b"") + values
        return {name: np.frombuffer(values, "<f8") for name, values in stored.items()}

    def as_json(self, pairs: bool = True) -> Record:
        dataset = self.dataset
        about = self.about_dataset() | {
            "withheld": not self.shows_pairs,
            "kind": dataset.kind,
            "suffixes": dataset.suffixes,
            "pairs": dataset.size,
            "rater_agreement": dataset.agreement,
        }
        record = record_of(
            about, self.manifest, self.measures, self.seed, self.version, self.results, self.analysis
        )
        record |= {
            "id": self.pk,
            "job": self.job_id,
            "owner": self.owner and self.owner.username,
            "shared": self.shared,
            "created": self.created.isoformat(),
            "finished": self.finished and self.finished.isoformat(),
        }
        if pairs and dataset.is_marked:
            record["errors"] = self.linking_errors() if self.shows_pairs else []
        elif pairs and self.shows_pairs:
            record |= pairs_as_json(
                dataset.judgements(with_rejected=True), self.scores() if self.finished else {}
            )
        elif pairs:
            record |= {"pairs": [], "rejected": []}
        return record


class PartQuerySet(models.QuerySet["Part"]):
    def store(self, run: Run, name: str, column: Scoring, start: int = 0) -> None:
        """Storing a part again replaces it. Nothing is stored for a run that has been deleted."""
        stored = vars(column) | {
            "values": column.values.astype("<f8").tobytes(),
            "senses": column.senses.astype("<i4").tobytes(),
        }
        with transaction.atomic():
            if Run.objects.filter(pk=run.pk).select_for_update(no_key=True).exists():
                self.update_or_create(stored, run=run, name=name, start=start)

    def uploaded_by(self, user: User) -> Self:
        """The newest scores of each outside system in the user's runs, for each dataset."""
        newest = (
            self.filter(outside=True, run__owner=user, run__dataset__in=Dataset.objects.visible_to(user))
            .order_by("run__dataset_id", "name", "-pk")
            .distinct("run__dataset_id", "name")
        )
        return self.filter(pk__in=newest.values("pk")).select_related("run__dataset")

    def copyable_by(self, user: User) -> Self:
        """Someone else's system stays in their run, so that they can still take it back."""
        return self.filter(models.Q(outside=False) | owned_by(user, "run__owner"))

    def copy_to(self, run: Run) -> None:
        for part in self.iterator(chunk_size=1):
            Part.objects.store(run, part.name, part.column(), part.start)


class Part(models.Model):
    """One measure's scores for the pairs from `start` on: the fields of a `Scoring`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="parts")
    name = models.CharField(max_length=limits.SYSTEM_NAME)
    start = models.PositiveIntegerField()
    outside = models.BooleanField(help_text="Another system's scores, which were uploaded.")
    values = models.BinaryField()
    seconds = models.FloatField(null=True)
    titles = models.JSONField()
    senses = models.BinaryField()
    unknown = models.JSONField()
    unavailable = models.TextField(blank=True)
    source = models.TextField(blank=True, default="")
    read_as = models.JSONField(default=dict)

    objects = PartQuerySet.as_manager()

    class Meta:
        ordering = ("name", "start")
        constraints = (models.UniqueConstraint(fields=["run", "name", "start"], name="one_part_a_start"),)

    def __str__(self) -> str:
        return f"{self.name} on {self.run.dataset}"

    def column(self) -> Scoring:
        stored: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(Scoring)}
        values, senses = np.frombuffer(self.values, "<f8"), np.frombuffer(self.senses, "<i4").reshape(-1, 2)
        stored.update(values=values, senses=senses)
        return Scoring(**stored)
