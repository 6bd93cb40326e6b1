"""A batch of benchmark runs: each measure's scores in parts, and then the statistics of each run."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now
from django.template.defaultfilters import pluralize
from django.urls import reverse

from relatedness import deleting, jobs
from relatedness.catalogue import load_bundled
from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation import marked_texts
from relatedness.core.evaluation.benchmark import Trial
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.evaluation.statistics.analysis import analyse
from relatedness.core.evaluation.statistics.bootstrap import SEED
from relatedness.core.evaluation.systems.measures import by_kind, recorded, score_with_measure
from relatedness.core.measures import default_measure
from relatedness.core.storage import library
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report
from relatedness.core.wiki import open_wiki
from relatedness.jobs import builds
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job
from relatedness.models.runs import Part, Run

PAIRS_A_PART = 25_000


class Benchmark(jobs.JobKind):
    queue = jobs.BENCHMARKS

    def parts(self, job: Job) -> list[Any]:
        return [
            {"run": run.pk, "measure": measure, "start": start}
            for run in job.runs.listed().reverse()
            for measure in run.measures
            if not (run.dataset.is_marked or run.parts.filter(name=measure).exists())
            for start in range(0, run.dataset.size, PAIRS_A_PART)
        ]

    def run_part(self, job: Job, part: Any, report: Report) -> None:
        if not (run := job.runs.filter(pk=part["run"]).first()):
            return
        wiki = builds.open_recorded(run.manifest)
        judgements = run.dataset.judgements(rows=slice(part["start"], part["start"] + PAIRS_A_PART))
        column = score_with_measure(wiki, judgements, part["measure"], report)
        Part.objects.store(run, part["measure"], column, part["start"])

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        for run in job.runs.filter(finished=None).reverse():
            (_test_linker if run.dataset.is_marked else _conclude)(run, report)
        deleting.purge()
        count = job.runs.count()
        return {"summary": f"Finished {count} run{pluralize(count)}.", "url": results_url(job)}

    def clean_up(self, job: Job) -> None:
        deleting.purge()


KIND = Benchmark()


def results_url(job: Job) -> str:
    runs = list(job.runs.values_list("pk", flat=True))
    return reverse("runs:detail", args=runs) if len(runs) == 1 else reverse("runs:batch", args=[job.pk])


@transaction.atomic
def draft(
    owner: User | None,
    datasets: Sequence[Dataset],
    wikis: Sequence[str | None],
    measures: Sequence[str] = (),
    seed: int = SEED,
    public: bool = False,
) -> Job:
    """A job with a run for each dataset on each wiki, to be submitted or run here."""
    manifests = {manifest.name: manifest for manifest in map(library.manifest_of, wikis or [None])}
    datasets = list(dict.fromkeys(datasets))
    if not datasets:
        raise Refusal("Choose at least one dataset.")
    limits.check(len(datasets) * len(manifests), limits.BATCH_RUNS, "runs in one batch")
    subject = f"Benchmark of {_some(map(str, datasets))} on {_some(manifests)}"
    job = _job(owner, _some(manifests), subject, public)
    for manifest in manifests.values():
        kinds = {dataset.texts for dataset in datasets if not dataset.is_marked}
        chosen = by_kind(measures or [default_measure(manifest)], kinds) if kinds else {}
        for dataset in datasets:
            names = [marked_texts.MEASURE] if dataset.is_marked else chosen[dataset.texts]
            _run(job, dataset, recorded(manifest), names, seed)
    return job


@transaction.atomic
def draft_trials(trials: Sequence[Trial], manifest: Manifest, seed: int) -> Job:
    """A job for the shell, which has already run the outside systems."""
    subject = f"Benchmark of {_some(trial.name for trial in trials)} on {manifest.name}"
    job = _job(None, manifest.name, subject)
    for trial in trials:
        dataset = Dataset.objects.store_once(trial.judgements, trial.name)
        run = _run(job, dataset, recorded(manifest), trial.measures, seed)
        for name, scores in trial.systems.items():
            Part.objects.store(run, name, scores)
    return job


@transaction.atomic
def start(
    owner: User,
    datasets: Sequence[Dataset],
    wikis: Sequence[str | None],
    measures: Sequence[str] = (),
    seed: int = SEED,
    systems: Iterable[Part] = (),
) -> Job:
    """Hand a batch to the workers. Each uploaded system joins the runs of its own dataset."""
    job = draft(owner, datasets, wikis, measures, seed)
    for system in systems:
        for run in job.runs.filter(dataset=system.run.dataset_id):
            _check_rows(run, system.name)
            Part.objects.store(run, system.name, system.column())
    return jobs.submit(job)


@transaction.atomic
def submit_public(wiki: str) -> Job:
    """Every measure that the wiki offers, on the bundled datasets, for all to see."""
    return jobs.submit(draft(None, load_bundled(), [wiki], list(open_wiki(wiki).measures), public=True))


def repeat(run: Run, owner: User) -> Job:
    """The same settings, on the wiki as it is now."""
    systems = run.parts.copyable_by(owner).filter(outside=True)
    return start(owner, [run.dataset], [run.wiki], run.measures, run.seed, systems)


@transaction.atomic
def with_system(run: Run, owner: User, name: str, scores: Scoring) -> Job:
    """A run never changes, so another system joins a copy of it. That needs no wiki."""
    _check_rows(run, name)
    job = _job(owner, run.wiki, f"Comparison of {name} with {run}")
    copy = _run(job, run.dataset, run.manifest, run.measures, run.seed, scored_by=run.version)
    run.parts.copyable_by(owner).copy_to(copy)
    Part.objects.store(copy, name, scores)
    return jobs.submit(job)


def _check_rows(run: Run, added: str) -> None:
    rows = {*run.measures, *run.parts.values_list("name", flat=True), added}
    limits.check(len(rows), limits.RUN_ROWS, "measures and systems in one run")


def _job(owner: User | None, wikis: str, private_title: str, public: bool = False) -> Job:
    titles = {"title": f"Benchmark on {wikis}", "private_title": private_title}
    return Job.objects.create(kind="benchmark", owner=owner, public=public, **titles)


def _run(
    job: Job, dataset: Dataset, manifest: dict[str, Any], measures: list[str], seed: int, scored_by: str = ""
) -> Run:
    return job.runs.create(
        dataset=dataset,
        owner=job.owner,
        shared=job.public,
        wiki=manifest["name"],
        manifest=manifest,
        measures=measures,
        seed=seed,
        version=scored_by or version("wikirel"),
    )


def _some(names: Iterable[str]) -> str:
    first, *rest = names
    return f"{first} and {len(rest)} more" if len(rest) > 1 else " and ".join([first, *rest])


def _conclude(run: Run, report: Report) -> None:
    scorings = {name: run.column(name) for name in run.scores()}
    results, analysis = analyse(run.dataset.judgements(), scorings, run.seed, report, run.manifest)
    Run.objects.filter(pk=run.pk, finished=None).update(results=results, analysis=analysis, finished=Now())


def _test_linker(run: Run, report: Report) -> None:
    """The errors tell what the texts say, so they are kept in a part, which is erased with the dataset."""
    wiki = builds.open_recorded(run.manifest)
    results, errors = marked_texts.evaluate(wiki, run.dataset.marked_texts(), run.seed, report)
    with transaction.atomic():
        Part.objects.store(run, marked_texts.MEASURE, Scoring(np.empty(0)))
        run.parts.update(titles=errors)
        Run.objects.filter(pk=run.pk, finished=None).update(results=results, finished=Now())
