from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from relatedness import jobs
from relatedness.admin.base import ReadOnlyAdmin
from relatedness.admin.forms import IngestForm
from relatedness.core.errors import Refusal
from relatedness.core.storage import library
from relatedness.jobs import delete, repair
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build


@admin.register(Build)
class WikiAdmin(ReadOnlyAdmin):
    list_display = ("name", "site", "articles", "links", "words", "dump_date", "arrays_intact")
    fields = (*list_display, "checksum", "key", "created")
    actions = ("rebuild",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Build]:
        return Build.objects.published()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Adding a wiki is ingesting one. `?wiki=simplewiki` fills the form in."""
        if request.method != "POST":
            form = IngestForm(initial=request.GET.dict())
        elif (form := IngestForm(request.POST, request.FILES)).is_valid():
            try:
                return redirect(form.submit(request.user.pk))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        context = self.admin_site.each_context(request) | {"title": "Ingest a wiki", "opts": self.opts}
        return render(request, "admin/relatedness/build/ingest.html", context | {"form": form})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        active = Job.objects.active().exclude(subject="")
        return super().changelist_view(request, {"title": "Wikis", "active_jobs": active})

    def delete_model(self, request: HttpRequest, obj: Build) -> None:
        # The admin calls this inside a transaction, and the rows must be gone before the files are.
        transaction.on_commit(partial(jobs.run_here, delete.draft(obj.name, request.user.pk)))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Build]) -> None:
        for build in queryset:
            self.delete_model(request, build)

    @admin.action(description="Rebuild the arrays from PostgreSQL")
    def rebuild(self, request: HttpRequest, chosen: QuerySet[Build]) -> None:
        for build in chosen:
            try:
                jobs.submit(repair.draft(build.name, request.user.pk))
            except Refusal as refusal:
                self.message_user(request, str(refusal), messages.ERROR)

    def site(self, build: Build) -> str:
        return f"{build.manifest['sitename']} ({build.manifest['language']})"

    def articles(self, build: Build) -> str:
        return _link_to("term", build, build.manifest["articles"])

    def links(self, build: Build) -> str:
        return _link_to("link", build, build.manifest["links"])

    def dump_date(self, build: Build) -> str:
        return build.manifest["dump_date"][:10]

    def checksum(self, build: Build) -> str:
        return build.manifest["checksum"]

    @admin.display(boolean=True)
    def words(self, build: Build) -> bool:
        return not build.manifest["links_only"]

    @admin.display(boolean=True)
    def arrays_intact(self, build: Build) -> bool:
        return not library.problem(build.name)


def _link_to(model: str, build: Build, count: int) -> str:
    url = reverse(f"admin:relatedness_{model}_changelist")
    return format_html('<a href="{}?wiki={}">{}</a>', url, build.name, f"{count:,}")
