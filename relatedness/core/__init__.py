"""Everything that computes. It knows nothing of Django or Celery."""

from pathlib import Path

from relatedness.core.storage import manifest


def _from_format_1(wiki: Path) -> None:
    from relatedness.core.ingest import migration  # It imports all that builds a wiki.

    migration.convert(wiki)


manifest.CONVERTERS[1] = _from_format_1
