"""The part of the wikis' admin that repairs, upgrades, exports and imports them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from relatedness import jobs
from relatedness.admin.base import ReadOnlyAdmin
from relatedness.core.errors import Refusal
from relatedness.core.ingest import rebuilding
from relatedness.core.storage import library, transfer
from relatedness.jobs import importing, ingest, repair, sources, upgrade
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build
from relatedness.views.attachments import exported_wiki


class ImportForm(forms.Form):
    upload = forms.FileField(
        label="Upload a wiki", required=False, help_text="A file that was exported from wikirel."
    )
    path = forms.ChoiceField(label="Or pick from the dumps folder", required=False)
    name = forms.CharField(required=False, max_length=64, help_text="By default, the one that it had.")
    replace = forms.BooleanField(required=False, help_text="Replace a loaded wiki of that name.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.available = sources.exports_on_offer()
        field: Any = self.fields["path"]
        field.choices = [("", "–"), *((name, name) for name in self.available)]
        field.help_text = f"The {transfer.SUFFIX} files in {settings.DUMPS_FOLDER}."

    def submit(self, owner_id: int | None) -> Job:
        upload, picked, name, replace = map(self.cleaned_data.get, ("upload", "path", "name", "replace"))
        if bool(upload) == bool(picked):
            raise Refusal("Give one file: an upload, or one from the folder.")
        source = sources.keep_uploads([upload])[0] if upload else sources.Source(self.available[str(picked)])
        try:
            exported = transfer.described(source.path)
            name = library.spelling(name or exported.name)
            if busy := ingest.busy_with(name):  # It would clear the upload away when it ends.
                raise jobs.already_taken(busy.subject)
            source = sources.hand_over(source, name)
            return jobs.submit(importing.draft(name, source, bool(replace), owner_id))
        except BaseException:
            sources.discard_uploads([source])
            raise


class WikiFilesAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        views: dict[str, tuple[str, Callable[..., Any]]] = {
            "import": ("import/", self.import_view),
            "export": ("<int:object_id>/export/", self.export_view),
            "repair": ("<int:object_id>/repair/", self._starter(repair.draft)),
            "upgrade": ("<int:object_id>/upgrade/", self._starter(upgrade.draft)),
        }
        own = [
            path(route, self.admin_site.admin_view(view), name=f"relatedness_build_{name}")
            for name, (route, view) in views.items()
        ]
        return [*own, *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            try:
                return redirect(form.submit(request.user.pk))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return self._page(request, "import", "Import a wiki", form=form)

    def export_view(self, request: HttpRequest, object_id: int) -> StreamingHttpResponse:
        return exported_wiki(get_object_or_404(self.get_queryset(request), pk=object_id).name)

    @admin.action(description="Check and repair the selected wikis")
    def rebuild(self, request: HttpRequest, chosen: QuerySet[Build]) -> None:
        for build in chosen:
            try:
                jobs.submit(repair.draft(build.name, request.user.pk))
            except Refusal as refusal:
                self.message_user(request, str(refusal), messages.ERROR)

    def files(self, build: Build) -> str:
        upgrades = []
        with suppress(Refusal):
            upgrades = rebuilding.upgrades(library.open_index(build.name))
        context = {"build": build, "problem": repair.problem(build.name), "upgrades": upgrades}
        return render_to_string("admin/relatedness/build/_files.html", context)

    def _starter(self, draft: Callable[[str, int | None], Job]) -> Callable[..., HttpResponse]:
        @require_POST
        def start(request: HttpRequest, object_id: int) -> HttpResponse:
            name = get_object_or_404(self.get_queryset(request), pk=object_id).name
            # A second click leads to the job that the first has started.
            return redirect(ingest.busy_with(name) or jobs.submit(draft(name, request.user.pk)))

        return start

    def _page(self, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"title": title, "opts": self.opts}
        return render(request, f"admin/relatedness/build/{template}.html", context)
