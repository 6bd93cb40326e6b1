"""Browsing the record. Nothing here reads a whole table, which may have hundreds of millions of rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from relatedness.admin.base import ReadOnlyAdmin
from relatedness.core import limits
from relatedness.core.linking.lookup import look_up
from relatedness.core.storage import library
from relatedness.models.wikis import Build, Category, Link, Term

MOST_LISTED = 10_000


def _chosen_build(request: HttpRequest) -> Build | None:
    builds = Build.objects.published()
    return builds.filter(name=request.GET.get("wiki")).first() or builds.first()


class WikiFilter(admin.SimpleListFilter):
    """One wiki at a time."""

    title = parameter_name = "wiki"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.build = _chosen_build(request)
        return [(build.name, build.name) for build in Build.objects.published()]

    def value(self) -> str | None:
        return self.build.name if self.build else None

    def choices(self, changelist: Any) -> Iterator[Any]:
        _all, *wikis = super().choices(changelist)
        yield from wikis

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet:
        return queryset.of(self.build)


class FirstRowsPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return rows.order_by()[:MOST_LISTED].count()


class RecordAdmin(ReadOnlyAdmin):
    list_filter = (WikiFilter,)
    ordering = ["pk"]
    sortable_by = ()
    paginator = FirstRowsPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    search_fields = ("title",)


class LookUpAdmin(RecordAdmin):
    """Its search goes through the wiki's own lexicon, which spares PostgreSQL an index of titles."""

    term_field = "pk"

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not search_term or not (build := _chosen_build(request)):
            return queryset, False
        senses = look_up(library.open_index(build.name), [search_term[: limits.TERM_CHARACTERS]]).senses
        ids = [build.ids[number] for number in senses.at(0)]
        return queryset.filter(**{f"{self.term_field}__in": ids}), False


@admin.register(Term)
class TermAdmin(LookUpAdmin):
    list_display = ("title", "number", "has_article", "links_out")
    fields = ("title", "build", "number", "has_article", "links_out", "other_names", "in_categories")
    search_help_text = f"A title, redirect or link label. At most {MOST_LISTED:,} terms are listed."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Term]:
        return super().get_queryset(request).prefetch_related("build")

    def links_out(self, term: Term) -> str:
        url = reverse("admin:relatedness_link_changelist")
        return format_html(
            '<a href="{}?wiki={}&amp;source={}">{}</a>', url, term.build, term.pk, len(term.links)
        )

    def other_names(self, term: Term) -> str:
        return " · ".join(dict.fromkeys(term.names[1:]))

    def in_categories(self, term: Term) -> str:
        categories = Category.objects.filter(pk__in=[term.build.ids[number] for number in term.categories])
        return " · ".join(map(str, categories))


@admin.register(Link)
class LinkAdmin(LookUpAdmin):
    list_display = ("source", "target", "count")
    list_display_links = None
    list_select_related = ()
    ordering = ["source_id"]
    term_field = "source"
    search_help_text = f"The article that the links are in. At most {MOST_LISTED:,} links are listed."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Link]:
        return super().get_queryset(request).prefetch_related("source", "target")

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> None:
        """A link has no page of its own: finding one by its id would read them all."""


@admin.register(Category)
class CategoryAdmin(RecordAdmin):
    list_display = ("title", "number")
    fields = ("title", "build", "number", "parents")
