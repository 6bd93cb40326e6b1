"""Deleting someone's things without harming anyone else's."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from relatedness import jobs
from relatedness.models.datasets import Dataset, DatasetContent, Draft
from relatedness.models.jobs import WANTED, Job
from relatedness.models.papers import Experiment
from relatedness.models.runs import Part, Run

# Ingests and repairs are the site's work, whoever started them.
PERSONAL_JOBS = ("benchmark", "papers")


@transaction.atomic
def delete_dataset(dataset: Dataset) -> None:
    """Its owner's runs of it go too. Other people's runs, and all Papers results, keep their figures."""
    Dataset.objects.filter(pk=dataset.pk).update(deleted=True, shared=False)
    Draft.objects.filter(saved_as=dataset).delete()
    dataset.runs.filter(owner=dataset.owner_id).delete()
    purge()


def delete_run(run: Run) -> None:
    """Its job stops if that leaves it nothing to do."""
    run.delete()
    if run.job and not run.job.runs.exists():
        jobs.cancel(run.job)
    purge()


def delete_papers(job: Job) -> None:
    job.delete()
    purge()


@receiver(pre_delete, sender=User)
def delete_belongings(instance: User, **_: Any) -> None:
    """Left without an owner, these would pass to staff."""
    Run.objects.filter(owner=instance).delete()
    Job.objects.filter(owner=instance, kind__in=PERSONAL_JOBS).delete()
    for dataset in Dataset.objects.filter(owner=instance):
        delete_dataset(dataset)
    purge()


@transaction.atomic
def purge() -> None:
    """Erase the pairs of deleted datasets. Those that a job has yet to score are erased when it ends."""
    runs = Run.objects.filter(finished=None, job__state__in=WANTED)
    experiments = Experiment.objects.on_datasets().filter(findings={}, job__state__in=WANTED)
    needed = Q(pk__in=runs.values("dataset")) | Q(pk__in=experiments.values("dataset"))
    erased = list(Dataset.with_deleted.filter(deleted=True, content__isnull=False).exclude(needed))
    Part.objects.filter(run__dataset__in=erased).update(titles=[], senses=b"", unknown={})
    DatasetContent.objects.filter(dataset__in=erased).delete()
    Dataset.with_deleted.filter(deleted=True, runs=None, experiments=None).delete()
