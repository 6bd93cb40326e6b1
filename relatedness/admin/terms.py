"""Browsing the record. Nothing here reads a whole table, which may have hundreds of millions of rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from relatedness.admin.base import ReadOnlyAdmin
from relatedness.core import limits
from relatedness.core.errors import NotFound
from relatedness.core.linking.lookup import look_up
from relatedness.core.storage import library
from relatedness.models.wikis import Build, Category, Link, Term

MOST_LISTED = 10_000


def _chosen_build(request: HttpRequest) -> Build | None:
    builds = Build.objects.published()
    if not (name := request.GET.get("wiki")):
        return builds.first()
    if build := builds.filter(name=library.spelling(name)).first():
        return build
    raise NotFound(f"There is no wiki named {name[:64]!r}.")


class WikiFilter(admin.SimpleListFilter):
    """One wiki at a time."""

    title = parameter_name = "wiki"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.build = _chosen_build(request)
        return [(build.name, build.name) for build in Build.objects.published()]

    def choices(self, changelist: Any) -> Iterator[Any]:
        for name, _ in self.lookup_choices:
            address = changelist.get_query_string({"wiki": name}, remove=[SourceFilter.parameter_name])
            yield {"selected": name == str(self.build), "query_string": address, "display": name}

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet:
        return queryset.of(self.build)


class KindFilter(admin.SimpleListFilter):
    """The wiki's own counts leave the wanted terms out, and these lists have them."""

    title, parameter_name, field = "kind of term", "kind", "pk"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("articles", "Articles"), ("wanted", "Wanted terms")]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet:
        if not (self.value() and (build := _chosen_build(request))):
            return queryset
        comparison = "gte" if self.value() == "wanted" else "lt"
        return queryset.filter(**{f"{self.field}__{comparison}": build.ids[build.manifest["articles"]]})


class TargetFilter(KindFilter):
    title, field = "kind of target", "target"


class SourceFilter(admin.SimpleListFilter):
    """Shown only while it applies. A search names the source too, and takes its place."""

    title = parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        pk = self.value() or ""
        terms = Term.objects.filter(pk=pk[:18]) if pk.isdecimal() and not request.GET.get("q") else []
        return [(pk, term.title) for term in terms]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet:
        return queryset.filter(source=self.value())


class FirstRowsPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return rows.order_by()[:MOST_LISTED].count()


class RecordAdmin(ReadOnlyAdmin):
    list_filter: ClassVar[tuple[Any, ...]] = (WikiFilter,)
    explanation = ""
    ordering = ["pk"]
    sortable_by = ()
    paginator = FirstRowsPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    search_fields = ("title",)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """No filter may apply unseen."""
        return lookup in {shown.parameter_name for shown in self.list_filter}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        if not (build := _chosen_build(request)):
            return super().changelist_view(request, {"title": title})
        explanation = f"{self.explanation.format_map(build.manifest)} At most {MOST_LISTED:,} are listed."
        return super().changelist_view(request, {"title": f"{title} of {build}", "subtitle": explanation})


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
    list_filter = (WikiFilter, KindFilter)
    search_help_text = "A title, redirect or link label."
    explanation = "{articles:,} articles, and {wanted:,} wanted terms: missing pages that articles link to."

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
        return _categories(term.build, term.categories)


@admin.register(Link)
class LinkAdmin(LookUpAdmin):
    list_display = ("source", "target", "count")
    list_display_links = None
    list_select_related = ()
    ordering = ["source_id"]
    term_field = "source"
    list_filter = (WikiFilter, SourceFilter, TargetFilter)
    search_help_text = "The article that the links are in."
    explanation = "{links:,} links lead to articles, and the rest to wanted terms."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Link]:
        return super().get_queryset(request).prefetch_related("source", "target")

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> None:
        """A link has no page of its own: finding one by its id would read them all."""


@admin.register(Category)
class CategoryAdmin(RecordAdmin):
    list_display = ("title", "number")
    fields = ("title", "build", "number", "parent_categories")

    @admin.display(description="parents")
    def parent_categories(self, category: Category) -> str:
        return _categories(category.build, category.parents)


def _categories(build: Build, numbers: list[int]) -> str:
    return " · ".join(map(str, Category.objects.filter(pk__in=[build.ids[number] for number in numbers])))
