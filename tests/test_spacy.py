import pytest
import spacy
from spacy.tokens import DocBin

import relatedness.spacy  # noqa: F401 (an installed wikirel is found by its entry point)

TEXT = "😀 Zed Quux drove a Jaguar with an engine to the café for 5 days."


@pytest.fixture
def nlp(install, tiny):
    install(tiny)
    nlp = spacy.blank("en")
    nlp.add_pipe("wikirel", config={"wiki": "tiny", "names_only": False})
    return nlp


def entities(doc):
    return [(entity.text, entity.label_, entity.kb_id_) for entity in doc.ents]


def test_mentions_become_entities_with_ids(nlp, tiny):
    doc = nlp(TEXT)
    assert entities(doc)[:3] == [
        ("Zed Quux", "NAME", "NIL"),
        ("Jaguar", "NAME", "Jaguar Cars"),
        ("engine", "TERM", "Engine"),
    ]
    assert [entity._.link for entity in doc.ents] == [link.as_json() for link in tiny.link(TEXT)]
    assert list(map(entities, nlp.pipe([TEXT, "", TEXT], batch_size=2))) == [entities(doc), [], entities(doc)]


def test_earlier_entities_stay_or_lend_their_label(nlp):
    patterns = [{"label": "PERSON", "pattern": "Quux"}, {"label": "DATE", "pattern": "5 days"}]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    found = entities(nlp(TEXT))
    assert (found[0], found[-1]) == (("Zed Quux", "PERSON", "NIL"), ("5 days", "DATE", ""))


def test_a_pipeline_and_its_documents_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    saved = DocBin(store_user_data=True, docs=[spacy.load(tmp_path)(TEXT)]).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    assert entities(doc) == entities(nlp(TEXT))
    assert doc.ents[1]._.link["title"] == "Jaguar Cars"
