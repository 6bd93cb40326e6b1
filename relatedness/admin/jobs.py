from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from relatedness import jobs
from relatedness.admin.base import ReadOnlyAdmin
from relatedness.core.errors import Refusal
from relatedness.models.jobs import Job


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ("title", "state", "owner", "created", "error")
    list_filter = ("state", "kind")
    list_select_related = ("owner",)
    actions = ("cancel", "retry")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.visible_to(request.user)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.get_object(request, object_id) or "admin:relatedness_job_changelist")

    @admin.action(description="Cancel the selected jobs")
    def cancel(self, request: HttpRequest, chosen: QuerySet[Job]) -> None:
        for job in chosen:
            if job.can_cancel:
                jobs.cancel(job)
            self.message_user(request, f"{job} is {job.get_state_display().lower()}.")

    @admin.action(description="Retry the selected jobs")
    def retry(self, request: HttpRequest, chosen: QuerySet[Job]) -> None:
        for job in chosen:
            try:
                jobs.retry(job)
            except Refusal as refusal:
                self.message_user(request, f"{job} was not retried. {refusal}", messages.ERROR)
            else:
                self.message_user(request, f"{job} is queued again.")
