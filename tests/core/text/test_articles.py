import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest import pipeline, reader
from relatedness.core.storage.index import Index
from relatedness.core.text.articles import ArticleTexts
from relatedness.core.text.sentences import definition, sentences
from tests.wikis import write_dump


@pytest.mark.parametrize(
    "marked",
    [
        'George W. Bush left the U.S. in May.| He said "No."| Was it 3.5 km?',
        "St. Louis (pop. 300,000. Or so) is big, e.g. for Missouri.| It lost World War I.| Then it grew.",
        "「猫だ。」と言った。|犬だ。",
        "No stop\n|Київ — місто.| Воно велике.",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    assert sentences(marked.replace("|", "")) == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize(
    "note", ["For other meanings see canon.", "Java is also an island. See Java for more."]
)
def test_a_note_to_the_reader_is_no_definition(note):
    assert definition(f"{note}\nJava … (1995) is a language. It runs.") == "Java is a language."


@given(st.text('aB .!?\n"()。「」'))
def test_sentences_lose_only_spaces(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.lists(st.tuples(st.text("aé猫 ", max_size=9), st.integers(0, 5000)), max_size=8))
def test_texts_come_back_from_their_blocks(repeated):
    texts = [piece * times for piece, times in repeated]
    packed = ArticleTexts.of(Strings.of(texts))
    assert [packed.text(term) for term in range(len(texts))] == texts
    assert packed.take(np.arange(len(texts), -2, -1)).texts() == ["", *texts[::-1], ""]


def test_a_wiki_keeps_its_text(tiny, rules):
    cat, jungle = (tiny.senses(title)[0].id for title in ("Cat", "Jungle"))
    assert tiny.index.texts.sentences(cat)[1:] == [
        "Cats hunt the mouse, and drink milk.",
        "The tiger is a big cat.",
    ]
    assert tiny.index.definition(cat) == "A cat is a small animal and a pet."
    assert tiny.index.definition(jungle) is rules.index.definition(0) is None


def test_a_page_that_opens_with_a_list_has_no_definition(build_wiki):
    event = "The Normans win the Battle of Hastings."
    index = build_wiki({"1066": f"== Events ==\n* {event}"}, links_only=False).index
    assert (index.definition(0), index.texts.text(0)) == (None, event)


def test_a_large_wiki_keeps_whole_sentences_of_its_long_articles(tmp_path, monkeypatch):
    numbers = np.random.default_rng(0).integers(10**9, size=(12, 400))
    pages = {f"P{page}": " ".join(f"It is {n} long." for n in row) for page, row in enumerate(numbers)}
    pages["Short"] = "It is short. It stays whole."
    monkeypatch.setattr(reader, "HEAD_BYTES", 1000)
    monkeypatch.setattr(reader, "CHUNK_BYTES", 20_000)
    folder, choices = tmp_path / "build", {"text": {"most_bytes": 8000}}
    manifest = pipeline.build(
        [write_dump(tmp_path / "a.xml", pages)], folder, "a", False, choices=choices | {"encoder": None}
    )
    index = Index(folder, manifest)
    kept = {index.title(term): index.texts.text(term) for term in range(len(pages))}
    assert kept.pop("Short") == pages["Short"]
    assert all(pages[title].startswith(text) and text.endswith("long.") for title, text in kept.items())
    assert 6000 < len(index.texts.blocks) < 9500
