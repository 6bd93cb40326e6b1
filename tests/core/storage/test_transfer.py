import json
import multiprocessing
import pickle
import random
import shutil
import zipfile
from concurrent.futures import ProcessPoolExecutor

import pytest

import relatedness
from relatedness import Refusal
from relatedness.core.storage import library, transfer
from relatedness.core.wiki import open_wiki
from tests.wikis import TINY, a_file_of, flip, publish, write_dump

PAIRS = [("cat", "dog"), ("jaguar", "car"), ("milk", "bread")]


def scores(wiki):
    return {measure: wiki.score(PAIRS, measure).tolist() for measure in wiki.measures}


@pytest.fixture(scope="module")
def exported(tiny, tmp_path_factory):
    tiny.save(path := tmp_path_factory.mktemp("exported") / "tiny.wikirel")
    return path


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        members = {name: old.read(name) for name in old.namelist()}
        for name, content in (members | change(members)).items():
            if content is not None:
                new.writestr(name, content)
    return target


def with_fields(**fields):
    return lambda members: {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | fields)}


def test_a_path_opens_the_same_wiki_but_not_for_a_request(tiny, exported, home, monkeypatch):
    folder = tiny.index.folder.parent
    monkeypatch.chdir(exported.parent)
    for path in (exported, str(exported), exported.name, folder, str(folder), folder.parent.parent):
        assert scores(relatedness.open(path)) == scores(tiny)
        with pytest.raises(relatedness.NotFound):
            open_wiki(str(path))
    with pytest.raises(relatedness.NotFound, match="no wiki in"):
        relatedness.open(home / "nothing")


def test_the_file_names_its_source_and_licence_and_no_path_of_the_machine(tiny, exported):
    with zipfile.ZipFile(exported) as archive:
        assert set(archive.namelist()) == {"manifest.json", "README.txt", *tiny.manifest.files}
        note, manifest = (archive.read(name).decode() for name in ("README.txt", "manifest.json"))
    assert tiny.manifest.checksum in note and tiny.manifest.base in note and "ShareAlike" in note
    assert '"/' not in manifest


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: {"../outside.npy": b"x"}, "outside"),
        (lambda _: {"/tmp/outside.npy": b"x"}, "outside"),
        (lambda _: {"record/record.counts.npy": bytes(400_000_000)}, "far too much"),
        (lambda _: {"record/record.counts.npy": b"other"}, r"record \(record.counts.npy\)"),
        (lambda _: {"record/record.counts.npy": None}, "not a whole file"),
        (lambda _: {"manifest.json": b"[]"}, "not a whole file"),
        (with_fields(build="../.."), "not a whole file"),
        (with_fields(articles="many"), "not a whole file"),
        (with_fields(articles=1000), "not a whole file"),
        (with_fields(components={}), "not a whole file"),
        (with_fields(format=99), "newer wikirel"),
    ],
)
def test_a_bad_file_is_refused(exported, tmp_path, change, cause):
    bad = rewritten(exported, tmp_path / "bad.wikirel", change)
    with pytest.raises(Refusal, match=cause):
        transfer.unpack(bad, tmp_path / "wikis/bad/build", "bad")
    assert not list(tmp_path.rglob("outside*"))


def test_a_file_that_is_cut_or_changed_anywhere_is_refused_or_the_same(tiny, exported, tmp_path):
    whole, chance, refused = exported.read_bytes(), random.Random(0), 0
    for number in range(40):
        at = chance.choice([chance.randrange(len(whole)), -chance.randrange(2, 9000), chance.randrange(3000)])
        rest = bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] if number % 4 else b""
        (bad := tmp_path / "bad").write_bytes(whole[:at] + rest)
        try:
            assert transfer.unpack(bad, tmp_path / str(number), "tiny").files == tiny.manifest.files
        except Refusal:
            refused += 1
    assert refused > 20


def test_saving_replaces_only_an_export_and_only_with_a_whole_one(copy, exported, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Refusal, match="not an exported wiki"):
        copy.save(notes)
    copy.save(earlier := shutil.copy(exported, tmp_path))
    flip(a_file_of(copy, "words"), unseen=True)
    with pytest.raises(Refusal, match="damaged files in its words"):
        copy.save(earlier)
    assert transfer.described(earlier).files == copy.manifest.files
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "notes.txt", "tiny.wikirel"]


def test_a_wiki_pickles_as_its_place_and_build(copy, tmp_path):
    pickled = pickle.dumps(copy)
    assert len(pickled) < 400
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(copy.score, PAIRS, "wlm").result().tolist() == copy.score(PAIRS, "wlm").tolist()
    publish([write_dump(tmp_path / "dump.xml", TINY)], "tiny", links_only=True)
    with pytest.raises(Refusal, match="built again"):
        pickle.loads(pickled)
    library.remove("tiny")
    with pytest.raises(relatedness.NotFound):
        pickle.loads(pickled)
