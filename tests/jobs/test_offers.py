"""Pieces of an ingest that another worker or thread does."""

import pytest

from relatedness.core.ingest import pipeline
from relatedness.core.ingest.scan import scan_part
from relatedness.core.storage import offers
from relatedness.jobs import broker
from tests.ingests import until
from tests.wikis import TINY, write_dump


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Gives the checksums of a build with words, whose offers go only to `ask_workers`."""
    monkeypatch.setattr(pipeline, "CORES", 1)
    pages = {title: f"{text} The {title} is a thing that many people know." for title, text in TINY.items()}
    scan_part(write_dump(tmp_path / "dump.xml", pages), scanned := tmp_path / "scanned", links_only=False)

    def built(name, ask_workers):
        manifest = pipeline.resolve([scanned], tmp_path / name, "zoo", name)
        manifest = pipeline.complete(
            tmp_path / name, manifest, {"encoder": None}, [scanned], ask_workers=ask_workers
        )
        assert {path.name for path in (tmp_path / name).glob("*/")} == set(manifest.components)
        return manifest.files

    return built


def test_a_worker_does_each_piece_and_gives_the_same_files(workers, build):
    taken = []

    def wait_for_a_worker(offer):
        broker.send_offer(offer)
        until((offer / offers.DONE).exists, seconds=60)
        taken.append(offer.name)

    assert build("helped", wait_for_a_worker) == build("alone", lambda offer: None)
    assert sorted(taken) == sorted(piece.name for each in pipeline.COMPONENTS for piece in each.pieces)


def test_a_piece_that_was_taken_and_not_finished_is_done_again(build):
    def die_half_way(offer):
        (offer / offers.ORDER).unlink()
        (offer / f"{offer.name}.codes.npy").write_bytes(b"\x93NUM")

    assert build("let down", die_half_way) == build("alone", lambda offer: None)
