"""The part of a benchmark job that runs the linker on marked texts."""

import time

import numpy as np
from django.db import transaction
from django.db.models.functions import Now

from relatedness.core.evaluation import linking
from relatedness.core.evaluation.results import Scoring
from relatedness.core.storage.progress import Report
from relatedness.jobs import builds
from relatedness.models.runs import Part, Run

MEASURE = "link"


def conclude(run: Run, report: Report) -> None:
    """The errors tell what the texts say, so they are kept in a part, which is erased with the dataset."""
    wiki, started = builds.open_recorded(run.manifest), time.perf_counter()
    texts, absent = linking.in_titles_of(wiki, run.dataset.marked_texts())
    judged = linking.judge_linker(wiki, texts, report)
    result = linking.summarise(judged, run.seed) | {
        "absent_titles": absent,
        "seconds": time.perf_counter() - started,
    }
    with transaction.atomic():
        Part.objects.store(run, MEASURE, Scoring(np.empty(0)))
        run.parts.update(titles=linking.errors(judged))
        Run.objects.filter(pk=run.pk, finished=None).update(results={MEASURE: result}, finished=Now())
