"""What a request asks to see. A choice that is not on offer falls back to the first that is."""

from collections.abc import Iterable
from typing import TypeVar

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from relatedness.core.errors import NotFound, Refusal
from relatedness.models.runs import Run

Option = TypeVar("Option", bound=str)


def pick(request: HttpRequest, name: str, options: Iterable[Option]) -> Option:
    offered = list(options)
    return next((option for option in offered if option == request.GET.get(name)), offered[0])


def visible_run(request: HttpRequest, pk: int) -> Run:
    return get_object_or_404(Run.objects.visible_to(request.user), pk=pk)


def run_with_pairs(request: HttpRequest, pk: int) -> Run:
    """For whatever shows, scores or matches the run's pairs."""
    if not (run := visible_run(request, pk)).shows_pairs:
        raise NotFound("The pairs of this run’s dataset are private, or have been deleted.")
    return run


def finished(run: Run) -> Run:
    if not run.finished:
        raise Refusal("This run has not finished.")
    return run
