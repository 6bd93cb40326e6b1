"""The record of each wiki in PostgreSQL. docs/ingestion.md describes the tables for those who write SQL."""

from __future__ import annotations

import dataclasses

from django.contrib.postgres.fields import ArrayField
from django.db import models

from relatedness.core.storage.manifest import Manifest

# A term's or category's id is its build's id times this, plus its number. Each build is then one range of
# ids, which is one partition, and one index serves both ways of naming a row.
IDS_A_BUILD = 10**10


class BuildQuerySet(models.QuerySet["Build"]):
    def published(self) -> BuildQuerySet:
        return self.filter(is_published=True)

    def of_same_ingest(self, manifest: Manifest) -> BuildQuerySet:
        """A repair or an upgrade makes a new build, which keeps the rows."""
        return self.published().filter(name=manifest.name, manifest__built=manifest.built)

    def mark_published(self, manifest: Manifest) -> None:
        self.update(is_published=True, key=manifest.build, manifest=dataclasses.asdict(manifest))


class Build(models.Model):
    """One ingest of a wiki. It is marked as published after its manifest has been renamed into place."""

    name = models.CharField(max_length=100)
    key = models.CharField("build", max_length=100, help_text="The name of its folder of arrays.")
    manifest = models.JSONField()
    is_published = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = BuildQuerySet.as_manager()

    class Meta:
        verbose_name = "wiki"
        ordering = ("name", "-pk")
        constraints = (models.UniqueConstraint(fields=["name", "key"], name="one_build_a_key"),)

    def __str__(self) -> str:
        return self.name

    @property
    def ids(self) -> range:
        return range(self.pk * IDS_A_BUILD, (self.pk + 1) * IDS_A_BUILD)


class NumberedQuerySet(models.QuerySet):
    def of(self, build: Build) -> NumberedQuerySet:
        return self.filter(pk__gte=build.ids.start, pk__lt=build.ids.stop)


class Numbered(models.Model):
    """A row that has a place in its build's arrays. Other rows' arrays name it by that number."""

    id = models.BigIntegerField(primary_key=True)
    build = models.ForeignKey(Build, models.DO_NOTHING, db_constraint=False, related_name="+")
    number = models.IntegerField()
    title = models.TextField()

    objects = NumberedQuerySet.as_manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title


class Term(Numbered):
    """An article, or a wanted term."""

    has_article = models.BooleanField()
    links = ArrayField(models.IntegerField())
    link_counts = ArrayField(models.SmallIntegerField())
    names = ArrayField(models.TextField())
    name_kinds = ArrayField(models.SmallIntegerField())
    name_uses = ArrayField(models.IntegerField())
    categories = ArrayField(models.IntegerField())
    page_id = models.BigIntegerField(help_text="MediaWiki's, or 0.")
    wikidata = models.IntegerField(help_text="The number in its Wikidata id, or 0.")
    description = models.TextField()

    class Meta:
        managed = False  # Partitioned, which Django cannot say.


class Category(Numbered):
    parents = ArrayField(models.IntegerField())

    class Meta:
        managed = False
        verbose_name_plural = "categories"


class LinkQuerySet(models.QuerySet["Link"]):
    def of(self, build: Build) -> LinkQuerySet:
        return self.filter(source__gte=build.ids.start, source__lt=build.ids.stop)


class Link(models.Model):
    """A view that unnests the terms' arrays. A table with a row a link would be ten times their size."""

    id = models.TextField(primary_key=True)
    build = models.ForeignKey(Build, models.DO_NOTHING, db_constraint=False, related_name="+")
    source = models.ForeignKey(Term, models.DO_NOTHING, db_constraint=False, related_name="links_out")
    target = models.ForeignKey(Term, models.DO_NOTHING, db_constraint=False, related_name="links_in")
    count = models.IntegerField()

    objects = LinkQuerySet.as_manager()

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"
