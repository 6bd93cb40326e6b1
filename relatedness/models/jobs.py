"""Long work and how far it has come. These rows are the truth; the broker only carries reminders."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from relatedness.models.owned import owned_by

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User


class State(models.TextChoices):
    DRAFT = "draft"
    QUEUED = "queued"
    RUNNING = "running"
    STOPPING = "stopping"  # It has failed or been cancelled, and some part has yet to notice.
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


WANTED = (State.QUEUED, State.RUNNING)
ACTIVE = (*WANTED, State.STOPPING)
RETRYABLE = (State.FAILED, State.CANCELLED)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> JobQuerySet:
        return self.filter(state__in=ACTIVE)

    def wanted(self) -> JobQuerySet:
        """Jobs whose steps should go on."""
        return self.filter(state__in=WANTED)

    def open_to(self, user: User | AnonymousUser) -> JobQuerySet:
        """The jobs whose results the user may see."""
        return self.filter(models.Q(public=True) | owned_by(user))

    def visible_to(self, user: User | AnonymousUser) -> JobQuerySet:
        """Staff may watch and stop every job, but only its owner reads its private title."""
        jobs = (
            self.exclude(state=State.DRAFT)
            if user.is_staff
            else self.open_to(user).exclude(state=State.DRAFT)
        )
        private = models.When(owned_by(user) & ~models.Q(private_title=""), "private_title")
        return jobs.annotate(shown_title=models.Case(private, default="title"))  # type: ignore[no-redef]


class Job(models.Model):
    kind = models.CharField(max_length=30)
    title = models.TextField()
    private_title = models.TextField(blank=True, help_text="With the names of its datasets and systems.")
    params = models.JSONField(default=dict, blank=True)
    subject = models.CharField(
        max_length=200, blank=True, help_text="What the job changes. Only one job at a time may have it."
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="jobs"
    )
    public = models.BooleanField(default=False)
    in_shell = models.BooleanField(default=False, help_text="A command runs it, and no worker.")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict, blank=True)
    created = models.DateTimeField(default=timezone.now)
    sent = models.DateTimeField(default=timezone.now, help_text="When the broker was last told of it.")
    started = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["subject"],
                condition=models.Q(state__in=ACTIVE) & ~models.Q(subject=""),
                name="one_active_job_a_subject",
            ),
        )

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @cached_property
    def shown_title(self) -> str:
        """`visible_to` replaces this with what one user may read."""
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_cancel(self) -> bool:
        return self.state in WANTED

    @property
    def can_retry(self) -> bool:
        return self.state in RETRYABLE

    @property
    def duration(self) -> timedelta | None:
        return (self.finished or timezone.now()) - self.started if self.started else None

    def is_controlled_by(self, user: User | AnonymousUser) -> bool:
        return user.is_staff or (user.is_authenticated and self.owner_id == user.pk)

    def progress(self) -> Progress:
        steps = list(self.steps.defer("part"))
        running = [step for step in steps if step.stage and not step.is_finished]
        return Progress(len(steps) - 1, sum(step.is_finished for step in steps[:-1]), running)


class Progress(NamedTuple):
    parts: int
    finished_parts: int
    running: list[Step]


class Step(models.Model):
    """One part of a job, or the last step, which puts the parts together."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    is_last = models.BooleanField(default=False)
    part = models.JSONField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    is_finished = models.BooleanField(default=False)

    stage = models.TextField(blank=True)
    done = models.FloatField(default=0)
    total = models.FloatField(default=0)
    unit = models.CharField(max_length=30, blank=True)
    speed = models.FloatField(default=0, help_text="Units a second, in this stage.")

    class Meta:
        ordering = ("job_id", "number")
        constraints = (models.UniqueConstraint(fields=["job", "number"], name="one_step_a_number"),)

    def __str__(self) -> str:
        return "Last step" if self.is_last else f"Part {self.number}"

    @property
    def percent(self) -> float | None:
        return min(100.0, 100 * self.done / self.total) if self.total else None

    @property
    def time_left(self) -> timedelta | None:
        if self.speed <= 0 or self.total <= self.done:
            return None
        return timedelta(seconds=min((self.total - self.done) / self.speed, 1e9))
