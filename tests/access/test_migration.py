"""What was public with 1.2.0 stays so, and nothing else becomes so."""

from itertools import product

from django.contrib.auth.models import AnonymousUser, User
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job
from relatedness.models.runs import Run

RELEASED = ("relatedness", "0002_record_tables")


def test_what_was_shared_stays_shared(transactional_db):
    owner = User.objects.create_user("owner")
    old = MigrationExecutor(connection).migrate([RELEASED]).apps.all_models["relatedness"]
    try:
        datasets = [
            old["dataset"].objects.create(size=3, shared=shared, owner_id=owner.pk)
            for shared in (True, False)
        ]
        old["datasetcontent"].objects.create(dataset=datasets[0], items=[], rejected=[[1, "why", ""]] * 2)
        for dataset, shared in product(datasets, (True, False)):
            fields = {"manifest": {}, "measures": [], "seed": 0, "wiki": f"{dataset.shared} {shared}"}
            old["run"].objects.create(dataset=dataset, shared=shared, **fields)
        fields = {"owner_id": owner.pk, "state": "done"}
        for title, used in {"public": datasets[:1], "mixed": datasets, "emptied": []}.items():
            job = old["job"].objects.create(kind="papers", title=title, public=title != "public", **fields)
            for dataset in [*used, None]:
                job.experiments.create(dataset=dataset)
        old["job"].objects.create(kind="benchmark", title="Benchmark of Secret on tiny", **fields)
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())

    assert [run.wiki for run in Run.objects.visible_to(AnonymousUser())] == ["True True"]
    assert [job.title for job in Job.objects.open_to(AnonymousUser())] == ["public"]
    assert Dataset.objects.visible_to(AnonymousUser()).get().rejected_count == 2
    staff = User.objects.create_superuser("staff")
    titles = [Job.objects.visible_to(user).first().shown_title for user in (owner, staff)]
    assert titles == ["Benchmark of Secret on tiny", "Benchmark"]
