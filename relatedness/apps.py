from django.apps import AppConfig


class RelatednessConfig(AppConfig):
    name = "relatedness"
    verbose_name = "wikirel"

    def ready(self) -> None:
        from relatedness import deleting  # noqa: F401 (it listens for the deletion of an account)
        from relatedness.jobs import benchmark, delete, importing, ingest, papers, repair, sample, upgrade
        from relatedness.jobs.kind import KINDS

        KINDS["import"] = importing.KIND
        KINDS.update(
            benchmark=benchmark.KIND,
            delete=delete.KIND,
            ingest=ingest.KIND,
            papers=papers.KIND,
            repair=repair.KIND,
            sample=sample.KIND,
            upgrade=upgrade.KIND,
        )
