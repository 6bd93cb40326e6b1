import math
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from relatedness import jobs
from relatedness.admin.forms import IngestForm, StartForm
from relatedness.admin.wiki_files import WikiFilesAdmin
from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.ingest import estimate
from relatedness.jobs import delete, ingest, sources
from relatedness.models.jobs import Job, State
from relatedness.models.runs import Run
from relatedness.models.wikis import Build


@admin.register(Build)
class WikiAdmin(WikiFilesAdmin):
    list_display = ("name", "site", "articles", "links", "words", "dump_date", "files")
    fields = (*list_display, "checksum", "key", "created")
    actions = (
        "delete_selected",
        "rebuild",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Build]:
        return Build.objects.published()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def get_urls(self) -> list[URLPattern]:
        start = self.admin_site.admin_view(self.start_view)
        return [path("start/<int:object_id>/", start, name="relatedness_build_start"), *super().get_urls()]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Adding a wiki is ingesting one. `?wiki=simplewiki` fills the form in."""
        if request.method != "POST":
            form = IngestForm(initial=request.GET.dict())
        elif (form := IngestForm(request.POST, request.FILES)).is_valid():
            try:
                return redirect("admin:relatedness_build_start", form.plan(request.user.pk).pk)
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return self._page(request, "ingest", "Ingest a wiki", form=form)

    @transaction.atomic
    def start_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        """Shows what a planned ingest will need, and starts it. The lock lets a double click start one."""
        job = get_object_or_404(Job.objects.select_for_update(), pk=object_id, kind="ingest")
        if job.can_retry and request.method == "POST" and "again" in request.POST:
            again = Job.objects.create(kind=job.kind, params=job.params, owner_id=request.user.pk)
            return redirect("admin:relatedness_build_start", again.pk)
        if job.state != State.DRAFT:
            return redirect(job)
        if "cancel" in request.POST:
            sources.discard_uploads(ingest.Ingestion(job).sources)
            job.delete()
            return redirect("admin:relatedness_build_changelist")
        form = StartForm(request.POST or None, initial=job.params)
        if form.is_valid():
            try:
                return redirect(form.start(job))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
                job.refresh_from_db()
        return self._page(request, "start", "Start the ingest", form=form, **_needs(ingest.Ingestion(job)))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        active = Job.objects.active().exclude(subject="")
        return super().changelist_view(request, {"title": "Wikis", "active_jobs": active})

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        build = self.get_object(request, object_id)
        return self.delete_selected(request, [build] if build else [])

    @admin.action(description="Delete the selected wikis")
    def delete_selected(self, request: HttpRequest, chosen: Iterable[Build]) -> HttpResponse:
        """In place of Django's own, which logs and announces a deletion before it is known to work."""
        if chosen and not request.POST.get("post"):
            wikis = [
                (build, ingest.busy_with(build.name), Run.objects.filter(wiki=build.name).count())
                for build in chosen
            ]
            return self._page(request, "delete", f"Delete {', '.join(map(str, chosen))}?", wikis=wikis)
        for build in chosen:
            try:
                jobs.run_here(delete.draft(build.name, request.user.pk))
            except Refusal as refusal:
                self.message_user(request, f"The wiki {build} was not deleted. {refusal}", messages.ERROR)
            else:
                self.log_deletions(request, [build])  # type: ignore[arg-type]
                self.message_user(request, f"The wiki {build} was deleted.", messages.SUCCESS)
        return redirect("admin:relatedness_build_changelist")

    def site(self, build: Build) -> str:
        return f"{build.manifest['sitename']} ({build.manifest['language']})"

    def articles(self, build: Build) -> str:
        return _link_to("term", build, build.manifest["articles"])

    @admin.display(description="links between articles")
    def links(self, build: Build) -> str:
        return _link_to("link", build, build.manifest["links"])

    def dump_date(self, build: Build) -> str:
        return build.manifest["dump_date"][:10]

    def checksum(self, build: Build) -> str:
        return build.manifest["checksum"]

    @admin.display(boolean=True)
    def words(self, build: Build) -> bool:
        return not build.manifest["links_only"]


def _needs(work: ingest.Ingestion) -> dict[str, Any]:
    needs = work.estimate()
    return {
        "work": work,
        "size": sum(source.size for source in work.sources),
        "date": work.dumps[0].date,
        "download": needs.download_bytes,
        "download_speed": estimate.DOWNLOAD_BYTES_A_SECOND,
        "disk": needs.download_bytes + needs.disk_bytes,
        "free": estimate.free_bytes(home()),
        "time": timedelta(minutes=math.ceil(needs.seconds / 60)),
    }


def _link_to(model: str, build: Build, count: int) -> str:
    url = reverse(f"admin:relatedness_{model}_changelist")
    return format_html('<a href="{}?wiki={}&amp;kind=articles">{}</a>', url, build.name, f"{count:,}")
