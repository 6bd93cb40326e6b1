"""Sets of human judgements, and uploads that wait in the preview."""

from datetime import timedelta
from pathlib import PurePath
from typing import Any, Self

import numpy as np
from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models, transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.datasets import Contents, describe, name_of
from relatedness.core.evaluation.judgements import Agreement, Judgements, Kind, Rejected
from relatedness.core.evaluation.marked_texts import KIND as MARKED_TEXTS
from relatedness.core.evaluation.marked_texts import Mark, MarkedText
from relatedness.models.jobs import Job
from relatedness.models.owned import OwnedQuerySet, owned_by

NAME_LENGTH = 120
CREDIT_LENGTH = 300
DRAFT_LIFETIME = timedelta(days=1)
DRAFTS_PER_USER = 5


def name_for(contents: Contents | None, filename: str) -> str:
    return name_of(contents, PurePath(filename).stem[:NAME_LENGTH])


class DatasetQuerySet(OwnedQuerySet["Dataset"]):
    def public(self) -> Self:
        return self.filter(shared=True)

    def visible_to(self, user: User | AnonymousUser) -> Self:
        return self.filter(Q(shared=True) | owned_by(user))

    @transaction.atomic
    def store(
        self, contents: Contents, name: str, owner: User | None = None, shared: bool = False, credit: str = ""
    ) -> "Dataset":
        facts = describe(contents)
        if isinstance(contents, list):
            stored: dict[str, Any] = {"items": contents, "ids": b"", "human": b"", "rejected": []}
        else:
            (items, ids), human = contents.numbered, contents.human.astype("<f8")
            stored = {
                "items": items,
                "ids": ids.tobytes(),
                "human": human.tobytes(),
                "rejected": contents.rejected,
            }
        dataset = self.create(
            name=name[:NAME_LENGTH],
            owner=owner,
            shared=shared,
            credit=credit or facts["credit"],
            size=facts["pairs"],
            rejected_count=len(stored["rejected"]),
            agreement=facts["rater_agreement"],
            **{field: facts[field] for field in ("key", "checksum", "kind", "suffixes")},
        )
        DatasetContent.objects.create(dataset=dataset, **stored)
        return dataset

    def store_once(self, contents: Contents, name: str, shared: bool = False) -> "Dataset":
        """A dataset with no owner. The same pairs given again are the same dataset."""
        same = self.filter(owner=None, checksum=describe(contents)["checksum"])
        return (same.public() if shared else same).first() or self.store(contents, name, shared=shared)


class UndeletedManager(models.Manager["Dataset"]):
    def get_queryset(self) -> models.QuerySet["Dataset"]:
        return super().get_queryset().filter(deleted=False)


DatasetManager = UndeletedManager.from_queryset(DatasetQuerySet)


class Dataset(models.Model):
    """Its pairs never change. They are in a row of their own, so that lists and joins stay light.

    A deleted dataset stays, without its pairs, for as long as results on it do: see `relatedness.deleting`.
    """

    name = models.CharField(max_length=NAME_LENGTH)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="datasets")
    shared = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    key = models.CharField(max_length=20, blank=True, help_text="Names a well-known set, such as ws353.")
    credit = models.CharField(max_length=CREDIT_LENGTH, blank=True)
    checksum = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=10, choices=[(str(kind), str(kind)) for kind in (*Kind, MARKED_TEXTS)])
    suffixes = models.BooleanField(default=False)
    size = models.PositiveIntegerField()
    rejected_count = models.PositiveIntegerField(default=0)
    agreement = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = DatasetManager()
    with_deleted = models.Manager["Dataset"]()

    class Meta:
        ordering = ("name", "pk")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:detail", args=[self.pk])

    @property
    def is_marked(self) -> bool:
        return self.kind == MARKED_TEXTS

    @property
    def texts(self) -> bool:
        return self.kind == Kind.TEXTS

    @property
    def reading_cost(self) -> int:
        """In pairs scored, for `throttle.charge`. Reading a stored line is about ten times quicker."""
        return (self.size + self.rejected_count) // 10

    @transaction.atomic
    def share(self, shared: bool, by: int | None = None) -> None:
        """Taking it back also hides the results on it of its owner, and of the user `by` who does so."""
        if self.shared and not shared:
            for owner in {self.owner_id, by or self.owner_id}:
                self.runs.filter(owner=owner).update(shared=False)
                Job.objects.filter(experiments__dataset=self, owner=owner).update(public=False)
        self.shared = shared
        Dataset.objects.filter(pk=self.pk).update(shared=shared)

    def first_rejected(self, count: int) -> list[Rejected]:
        """PostgreSQL cuts the list short, since it may hold a million lines."""
        path = models.Value(f"$[0 to {count - 1}]")
        first = models.Func(
            F("rejected"), path, function="jsonb_path_query_array", output_field=models.JSONField()
        )
        lines = DatasetContent.objects.filter(dataset=self).values_list(first, flat=True).first()
        return [Rejected(*line) for line in lines or []]

    def marked_texts(self) -> list[MarkedText]:
        return [MarkedText(text, [Mark(*mark) for mark in marks]) for text, marks in self._content().items]

    def judgements(self, with_rejected: bool = False, rows: slice = slice(None)) -> Judgements:
        if self.is_marked:
            raise Refusal("This dataset holds marked texts, not pairs.")
        ids = np.frombuffer((content := self._content()).ids, "<i4").reshape(2, -1)
        a, b = np.array(content.items, dtype=object)[ids[:, rows]].tolist()
        human = np.frombuffer(content.human, "<f8")[rows].copy()
        rejected = [Rejected(*line) for line in content.rejected] if with_rejected else []
        raters = Agreement(**self.agreement) if self.agreement else None
        return Judgements(a, b, human, Kind(self.kind), self.suffixes, rejected, raters)

    def _content(self) -> "DatasetContent":
        if not (content := DatasetContent.objects.filter(dataset=self).defer("rejected").first()):
            raise NotFound("The dataset has been deleted.")
        return content


class OnDataset:
    """A result on a dataset. It may be seen by someone who may not see the dataset itself.

    Querying with `seen_by` sets the two flags for one user. The shell and the workers see everything.
    """

    dataset: Any
    shows_pairs = shows_name = True

    @staticmethod
    def seen_by(user: User | AnonymousUser, owner: str = "owner") -> dict[str, Any]:
        """Annotations. Whoever shares a result on their own dataset shares its name, but no one else can."""
        visible = Q(dataset__in=Dataset.objects.visible_to(user))
        same_owner = Q(dataset__owner=F(owner)) | Q(
            dataset__owner=None, dataset__deleted=False, **{owner: None}
        )
        return {"shows_pairs": visible, "shows_name": visible | same_owner | owned_by(user, owner)}

    @property
    def dataset_name(self) -> str:
        return self.dataset.name if self.shows_name else f"Withdrawn dataset {self.dataset.pk}"

    def about_dataset(self) -> dict[str, Any]:
        dataset = self.dataset
        named = {
            field: getattr(dataset, field) if self.shows_name else ""
            for field in ("key", "credit", "checksum")
        }
        return {"id": dataset.pk, "name": self.dataset_name, **named}


class DatasetContent(models.Model):
    """Marked texts; or each distinct term or text once, and the pairs as `Judgements.numbered` has them."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="content")
    items = models.JSONField()
    ids = models.BinaryField()
    human = models.BinaryField()
    rejected = models.JSONField()

    def __str__(self) -> str:
        return f"Pairs of {self.dataset}"


class DraftQuerySet(models.QuerySet["Draft"]):
    def keep(self, owner: User | AnonymousUser, filename: str, data: bytes, gold: bytes | None) -> "Draft":
        """Each upload clears away abandoned ones, so that they cannot fill the disk."""
        self.filter(created__lt=timezone.now() - DRAFT_LIFETIME).delete()
        self.filter(pk__in=self.filter(owner_id=owner.pk).order_by("-pk")[DRAFTS_PER_USER - 1 :]).delete()
        return self.create(owner=owner, filename=filename, data=data, gold=gold)


class Draft(models.Model):
    """An uploaded file, kept until its owner accepts a reading of it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drafts")
    filename = models.CharField(max_length=255)
    data = models.BinaryField()
    gold = models.BinaryField(null=True)
    saved_as = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    objects = DraftQuerySet.as_manager()

    def __str__(self) -> str:
        return self.filename

    @transaction.atomic
    def save_as_dataset(self, contents: Contents, **fields: Any) -> Dataset:
        """Only the first of several requests makes one. The draft stays, emptied, to lead to it."""
        self.refresh_from_db(fields=["saved_as"], from_queryset=Draft.objects.select_for_update())
        if not self.saved_as:
            self.saved_as = Dataset.objects.store(contents, owner=self.owner, **fields)
            self.data, self.gold = b"", None
            self.save()
        return self.saved_as
