"""What an ingest says of itself: the disk that it will need, and how far it has come."""

import bz2
import random
import shutil
from collections import defaultdict
from string import ascii_lowercase

import pytest
from django.db import connection

from relatedness import jobs
from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.ingest import estimate
from relatedness.jobs.ingest import Ingestion
from tests.wikis import write_dump

SHORT = ("Fitting", "Publishing")  # Their work has a small bound, whatever the wiki.


@pytest.fixture
def dense(tmp_path):
    """Nothing but links, and no two with the same label."""
    chance = random.Random(0)
    titles = ["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(4000)]

    def text():
        return "".join(f"[[{title}|{chance.randbytes(5).hex()}]]" for title in chance.sample(titles, 100))

    return write_dump(tmp_path / "dense.xml", {title.title(): text() for title in titles})


def disk_used():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        files = [path for folder in ("work", "wikis") for path in (home() / folder).rglob("*")]
        return cursor.fetchone()[0] + sum(path.stat().st_size for path in files)


def test_the_estimate_holds_for_a_dump_that_is_dense_in_links(draft, dense):
    job, before, used = draft([dense]), disk_used(), []
    needed = Ingestion(job).estimate().disk_bytes
    jobs.run_here(job, lambda stage, *_: stage.startswith("Publishing") and used.append(disk_used() - before))
    assert 3 * dense.stat().st_size < used[0] < needed < 2 * used[0]


def test_it_sees_through_compression_and_refuses_what_would_not_fit(draft, dense, monkeypatch):
    packed = dense.with_suffix(".bz2")
    packed.write_bytes(bz2.compress(dense.read_bytes()))
    needed = Ingestion(draft([dense])).estimate().disk_bytes
    assert Ingestion(draft([packed])).estimate().disk_bytes == pytest.approx(needed, rel=0.25)
    monkeypatch.setattr(estimate, "free_bytes", lambda folder: needed // 2)
    with pytest.raises(Refusal, match="not enough disk space"):
        jobs.run_here(draft([packed]))


def test_folders_on_one_disk_share_its_room(tmp_path):
    most = int(0.6 * shutil.disk_usage(tmp_path).free)
    estimate.check_space({tmp_path / "data": most})
    with pytest.raises(Refusal, match="not enough disk space"):
        estimate.check_space({tmp_path / "data": most, tmp_path / "dumps": most})


def test_every_long_stage_has_a_percent_that_never_falls(draft):
    shares = defaultdict(list)

    def report(stage, done=0, total=0, unit=""):
        shares[stage].append(done / total if total else None)

    jobs.run_here(draft(links_only=False), report)
    stages = {stage: seen for stage, seen in shares.items() if not stage.startswith(SHORT)}
    assert len(stages) > 10
    assert not [
        stage for stage, seen in stages.items() if None in seen or seen != sorted(seen) or seen[-1] > 1
    ]
