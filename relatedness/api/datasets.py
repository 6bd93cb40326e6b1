from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, Literal, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import BaseModel, BeforeValidator, create_model, model_validator

from relatedness import deleting
from relatedness.api.common import WRITING, Sharing, Slice, responses
from relatedness.core.evaluation.datasets import read_contents
from relatedness.core.evaluation.files.decoding import read_bytes
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.judgements import Kind, Rejected
from relatedness.models.datasets import CREDIT_LENGTH, NAME_LENGTH, Dataset, name_for
from relatedness.throttle import charge

REJECTED_LINES = 1_000

router = Router(tags=["datasets"])

# A form sends a field that was left blank as an empty string.
_BLANK_IS_NONE = BeforeValidator(lambda value: value or None)
# Without an example, the API's page fills a field with "string" or its first choice.
_READING: dict[str, Any] = {
    field.name: (Annotated[field.type, _BLANK_IS_NONE], Field(None, examples=[""]))
    for field in fields(Options)
}
Reading: Any = create_model("Reading", __base__=Schema, **_READING)


class NewDataset(Reading):
    name: str = Field("", max_length=NAME_LENGTH, description="By default, the file's name.")
    credit: str = Field("", max_length=CREDIT_LENGTH)
    shared: bool = False


class DatasetSummary(Schema):
    id: int
    name: str
    kind: Kind | Literal["mentions"]
    size: int
    shared: bool
    key: str
    credit: str
    checksum: str
    agreement: dict[str, int | float] | None
    created: datetime


class RejectedLine(Schema):
    line: int
    reason: str


class DatasetDetail(DatasetSummary):
    rejected_count: int
    rejected: list[RejectedLine] = Field(description=f"The first {REJECTED_LINES:,}; /rejected has them all.")

    @staticmethod
    def resolve_rejected(dataset: Dataset) -> list[Rejected]:
        return dataset.first_rejected(REJECTED_LINES)


class JudgedPair(BaseModel):
    a: str
    b: str
    human: float

    @model_validator(mode="before")
    @classmethod
    def from_row(cls, row: tuple[str, str, float]) -> dict[str, Any]:
        return dict(zip(cls.model_fields, row, strict=True))


@router.get("/datasets", response=responses(list[DatasetSummary]))
@paginate(Slice)
def list_datasets(request: HttpRequest) -> QuerySet[Dataset]:
    """The shared datasets, and with a token your own."""
    return Dataset.objects.visible_to(request.user)


@router.post("/datasets", response=responses(DatasetDetail, 201), auth=WRITING)
def upload_dataset(
    request: HttpRequest,
    form: Form[NewDataset],
    file: File[UploadedFile],
    gold: File[UploadedFile | None] = None,
) -> Status:
    """Keep a file of pairs or of marked texts. If it is ambiguous, the error names a field to add."""
    contents = read_contents(read_bytes(file), Options(**form.dict(include=set(_READING))), gold)
    name = form.name.strip() or name_for(contents, file.name or "")
    owner = cast(User, request.user)
    return Status(201, Dataset.objects.store(contents, name, owner, form.shared, form.credit))


@router.get("/datasets/{int:pk}", response=responses(DatasetDetail))
def get_dataset(request: HttpRequest, pk: int) -> Dataset:
    dataset = get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk)
    if dataset.rejected_count > REJECTED_LINES:
        charge(request, pairs=dataset.reading_cost)
    return dataset


@router.get("/datasets/{int:pk}/rejected", response=responses(list[RejectedLine]))
@paginate(Slice)
def get_rejected(request: HttpRequest, pk: int) -> list[Rejected]:
    """The lines that were left out, each with its reason."""
    return _read(request, pk).judgements(with_rejected=True).rejected


@router.get("/datasets/{int:pk}/pairs", response=responses(list[JudgedPair]))
@paginate(Slice)
def get_pairs(request: HttpRequest, pk: int) -> list[tuple[str, str, float]]:
    """The pairs as they were typed, in the file's order."""
    return list(_read(request, pk).judgements().rows())


@router.patch("/datasets/{int:pk}", response=responses(DatasetSummary), auth=WRITING)
def share_dataset(request: HttpRequest, pk: int, sharing: Sharing) -> Dataset:
    """Show a dataset to everyone, which shares no run; or hide it, and your results on it."""
    dataset = get_object_or_404(Dataset.objects.editable_by(request.user), pk=pk)
    dataset.share(sharing.shared, by=request.user.pk)
    return dataset


@router.delete("/datasets/{int:pk}", response=responses(None, 204), auth=WRITING)
def delete_dataset(request: HttpRequest, pk: int) -> Status:
    """Delete a dataset and your runs of it. Other people's runs keep their figures."""
    deleting.delete_dataset(get_object_or_404(Dataset.objects.editable_by(request.user), pk=pk))
    return Status(204, None)


def _read(request: HttpRequest, pk: int) -> Dataset:
    dataset = get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk)
    charge(request, pairs=dataset.reading_cost)
    return dataset
