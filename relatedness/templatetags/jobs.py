"""How a job's progress is worded."""

from datetime import timedelta
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from django import template
from django.template.defaultfilters import filesizeformat

from relatedness.core.storage import library
from relatedness.jobs.benchmark import results_url
from relatedness.jobs.kind import kind_of
from relatedness.models.jobs import Job

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User

register = template.Library()


@register.filter
def controlled_by(job: Job, user: "User | AnonymousUser") -> bool:
    return job.is_controlled_by(user)


@register.filter
def result_for(job: Job, user: "User | AnonymousUser") -> str:
    """The address of the job's result, if that is still there and the user may see it."""
    address = job.result.get("url", "")
    if address and job.kind == "benchmark":
        return results_url(job) if job.runs.visible_to(user).exists() else ""
    if wikis := parse_qs(urlsplit(address).query).get("wiki"):
        return address if wikis[0] in library.names() else ""
    return address if Job.objects.open_to(user).contains(job) else ""


@register.filter
def why_no_retry(job: Job) -> str:
    return kind_of(job).why_no_retry(job)


@register.filter
def amount(value: float, unit: str) -> str:
    return filesizeformat(value) if unit == "bytes" else f"{value:,.0f} {unit}".strip()


@register.filter
def span(time: timedelta | None) -> str:
    """A length of time in its two largest units, as in "2 h 5 min"."""
    if time is None:
        return ""
    minutes, seconds = divmod(max(1, round(time.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes} min"
    return " ".join(f"{count} {unit}" for count, unit in [(minutes, "min"), (seconds, "s")] if count)
