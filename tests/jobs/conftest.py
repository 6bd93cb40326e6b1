import pytest

from relatedness.jobs import ingest, sources
from tests.ingests import NAME, in_parts, library_of_one_test  # noqa: F401


@pytest.fixture
def parts(tmp_path):
    return in_parts(tmp_path, 3)


@pytest.fixture
def draft(parts, library_of_one_test):  # noqa: F811
    """Gives an ingest of the tiny wiki in three parts, or of other files."""
    return lambda paths=parts, links_only=True, replace=False: ingest.draft(
        NAME, sources.files(paths), links_only, choices={"encoder": None}, replace=replace
    )
