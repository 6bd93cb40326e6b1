"""The admin site: ingesting and deleting wikis, and reading their terms and links."""

from django.contrib import admin

from relatedness.admin import accounts, jobs, terms, wikis

__all__ = ["accounts", "jobs", "terms", "wikis"]

admin.site.site_header = admin.site.site_title = "wikirel admin"
admin.site.index_title = "Administration"
