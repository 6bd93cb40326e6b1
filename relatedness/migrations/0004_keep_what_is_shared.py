"""A run or a Papers result was public only together with its datasets. Now its own flag decides."""

from typing import Any

from django.db import migrations
from django.db.models import F, Func, IntegerField, OuterRef, Subquery


def keep_what_is_shared(apps: Any, schema_editor: Any) -> None:
    Job, Run = apps.get_model("relatedness", "Job"), apps.get_model("relatedness", "Run")
    Run.objects.filter(dataset__shared=False).update(shared=False)
    papers = Job.objects.filter(kind="papers")
    papers.update(public=False)
    papers.filter(experiments__dataset__shared=True).exclude(experiments__dataset__shared=False).update(public=True)


def hide_names_in_titles(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("relatedness", "Job").objects.filter(kind="benchmark")
    # One with no runs and no owner was left by a deleted account, and would pass to staff.
    jobs.exclude(owner=None, runs=None).update(private_title=F("title"))
    jobs.update(title="Benchmark")


def count_rejected_lines(apps: Any, schema_editor: Any) -> None:
    Dataset, Content = apps.get_model("relatedness", "Dataset"), apps.get_model("relatedness", "DatasetContent")
    length = Func(F("rejected"), function="jsonb_array_length", output_field=IntegerField())
    count = Subquery(Content.objects.filter(dataset=OuterRef("pk")).values_list(length))
    Dataset.objects.filter(content__isnull=False).update(rejected_count=count)


class Migration(migrations.Migration):
    dependencies = [("relatedness", "0003_sharing")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (keep_what_is_shared, hide_names_in_titles, count_rejected_lines)
    ]
