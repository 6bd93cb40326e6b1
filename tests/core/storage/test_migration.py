import itertools
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import relatedness
from relatedness.core.storage import library

SAVED = Path(__file__).parents[2] / "data" / "format-1"
PAIRS = [("cat", "dog"), ("AUTOMOBILE", "jaguar"), ("cheeses", "café")]
SCORES = json.loads((SAVED / "contents.json").read_text())["scores"]["fwlvsm"]


class Killed(BaseException):
    pass


def unpack(home):
    with zipfile.ZipFile(SAVED / "backup.zip") as backup:
        backup.extractall(home)
    return next(home.glob("wikis/saved/*/"))


def scores():
    return relatedness.open("saved").score(PAIRS, "fwlvsm").round(6).tolist()


def test_many_readers_at_once_migrate_it_once_and_it_stays_the_same_build(home):
    folder = unpack(home)
    with ThreadPoolExecutor(4) as pool:
        assert [each.result() for each in [pool.submit(scores) for _ in range(4)]] == [SCORES] * 4
    assert library.manifest_of("saved").build == folder.name
    assert not list(folder.glob("*.npy")) and not library.verify(library.manifest_of("saved"))


@pytest.mark.parametrize(("step", "every"), [("hardlink_to", 12), ("rename", 1), ("replace", 1)])
def test_a_migration_that_is_stopped_anywhere_loses_nothing(tmp_path, monkeypatch, step, every):
    real = getattr(Path, step)
    for stop in itertools.count(0, every):
        monkeypatch.setenv("WIKIREL_HOME", str(home := tmp_path / str(stop)))
        unpack(home)
        calls = itertools.count(-stop)

        def stopping(path, other, calls=calls):
            if not next(calls):
                raise Killed
            return real(path, other)

        with monkeypatch.context() as patch:
            patch.setattr(Path, step, stopping)
            try:
                library.manifest_of("saved")
                break
            except Killed:
                pass
        assert scores() == SCORES
        assert "vectors" in relatedness.open("saved").measures and not library.problem("saved")
    assert stop


def test_an_array_that_was_lost_before_is_named_and_the_others_are_kept(home):
    folder = unpack(home)
    (folder / "meanings.words.codes.npy").unlink()
    assert scores() == SCORES
    assert "words (embeddings.words.codes.npy)" in library.problem("saved")
    assert (folder / "words/embeddings.latent.codes.npy").exists()


def test_the_old_manifest_from_postgresql_finds_a_migrated_build_whole(home):
    folder = unpack(home)
    old = (folder.parent / library.MANIFEST).read_text()
    migrated = library.manifest_of("saved")
    (folder.parent / library.MANIFEST).write_text(old)
    assert library.manifest_of("saved") == migrated
