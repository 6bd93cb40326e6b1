import pytest

import relatedness
from relatedness.core.storage import library
from tests.wikis import publish, write_dump


@pytest.fixture
def ingest(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIREL_HOME", str(tmp_path))
    return lambda name, pages: publish([write_dump(tmp_path / "dump.xml", pages)], name, links_only=True)


def test_the_default_wiki_is_the_largest(ingest):
    with pytest.raises(relatedness.NotFound, match="No wiki is loaded"):
        relatedness.open()
    ingest("a", {"A": "a"})
    ingest("b", {"A": "a", "B": "b"})
    assert relatedness.open().name == "b"
    with pytest.raises(relatedness.NotFound, match="are b, a"):
        library.open_index("../a")


def test_an_open_wiki_outlives_its_replacement(ingest):
    ingest("w", {"A": "[[B]]", "B": "b"})
    old = relatedness.open("w")
    ingest("w", {"A": "a", "B": "b"})
    assert not old.index.folder.exists()
    assert old.paths("A", "B").forward.length == 1
    assert relatedness.open("w").paths("A", "B").forward is None


def test_a_failed_ingest_leaves_the_earlier_build(ingest):
    first = ingest("w", {"A": "a"})
    with pytest.raises(relatedness.Refusal):
        ingest("w", {"Talk:A": "a"})
    assert {path.name for path in library.wiki_folder("w").iterdir()} == {first.build, library.MANIFEST}


def test_lost_arrays_are_noticed(ingest):
    manifest = ingest("w", {"A": "a"})
    (library.build_folder("w", manifest.build) / "graph/graph.into.ids.npy").write_bytes(b"")
    with pytest.raises(relatedness.Refusal, match=r"graph \(graph.into.ids.npy\)"):
        relatedness.open("w")


def test_an_unreadable_manifest_is_named_and_hides_no_other_wiki(ingest):
    for name in ("whole", "cut", "newer"):
        ingest(name, {"A": "a"})
    (library.wiki_folder("cut") / library.MANIFEST).write_text("{")
    (library.wiki_folder("newer") / library.MANIFEST).write_text('{"format": 99}')
    assert library.names() == ["cut", "newer", "whole"]
    for name, cause in (("cut", "damaged"), ("newer", "newer wikirel")):
        with pytest.raises(relatedness.Refusal, match=cause):
            relatedness.open(name)
