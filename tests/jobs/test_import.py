import json

import relatedness
from relatedness.core.storage import library
from relatedness.models.wikis import Build, Link
from tests.ingests import NAME, leftovers
from tests.wikis import a_file_of, flip

PAIRS = [("cat", "dog"), ("jaguar", "car"), ("milk", "bread")]


def test_a_wiki_travels_whole_and_gets_its_rows(tiny, wikirel, tmp_path, library_of_one_test):
    file = tmp_path / "tiny.wikirel"
    wikirel("wikis", "export", "tiny", file, WIKIREL_HOME=tiny.index.folder.parents[2])
    loaded = json.loads(wikirel("wikis", "import", file, "--name", NAME, "--json").stdout)
    assert loaded == {"name": NAME, "articles": 16, "links": tiny.manifest.links}
    wiki = relatedness.open(NAME)
    for measure in tiny.measures:
        assert wiki.score(PAIRS, measure).tolist() == tiny.score(PAIRS, measure).tolist()
    rows = Link.objects.of(Build.objects.get(name=NAME)).filter(target__has_article=True)
    assert set(rows.values_list("source__title", "target__title", "count")) == set(tiny.edges())

    assert "already" in wikirel("wikis", "import", file, "--name", NAME.upper(), check=False).stderr
    flip(a_file_of(wiki, "words"))
    wikirel("wikis", "import", file, "--name", NAME, "--replace")
    assert not library.problem(NAME) and not leftovers()


def test_a_changed_file_leaves_nothing(tiny, wikirel, tmp_path, library_of_one_test):
    tiny.save(file := tmp_path / "tiny.wikirel")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert "not a whole file" in wikirel("wikis", "import", file, "--name", NAME, check=False).stderr
    assert NAME not in library.names() and not leftovers()
