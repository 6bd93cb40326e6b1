"""A spaCy component, `nlp.add_pipe("wikirel")`. It needs the extra `wikirel[spacy]`."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

import relatedness
from relatedness.core.results import Link

UNKNOWN = "NIL"  # spaCy's own id for an entity that its knowledge base lacks

Span.set_extension("link", default=None, force=True)


@Language.factory(
    "wikirel", default_config={"wiki": None, "names_only": True}, assigns=["doc.ents", "token.ent_kb_id"]
)
class WikiLinker:
    """Makes the linker's mentions entities. `ent.kb_id_` is the title, and `ent.id_` the Wikidata id.

    `ent._.link` has all that `wikirel link --json` gives. An entity that an earlier component found stays,
    unless a mention overlaps it; that mention then takes its label.

    Args:
        nlp: The pipeline.
        name: The component's name in it.
        wiki: What `relatedness.open` takes. By default, the largest wiki.
        names_only: Leave out common nouns.
    """

    def __init__(self, nlp: Language, name: str, wiki: str | None, names_only: bool) -> None:
        self.wiki = relatedness.open(wiki)  # noqa: TID251
        self.names_only = names_only

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(
                _with_entities, batch, self.wiki.link([doc.text for doc in batch], self.names_only)
            )


def _with_entities(doc: Doc, links: list[Link]) -> Doc:
    found = {}
    for link in links:
        # spaCy's tokens may be wider than a mention, as "U.S.-led" is.
        if span := doc.char_span(link.start, link.end, alignment_mode="expand"):
            label = span[-1].ent_type_ or ("NAME" if link.is_name else "TERM")
            found[
                Span(
                    doc, span.start, span.end, label, kb_id=link.title or UNKNOWN, span_id=link.wikidata or ""
                )
            ] = link
    entities = filter_spans(found)
    taken = {token.i for entity in entities for token in entity}
    doc.ents = [
        *entities,
        *(earlier for earlier in doc.ents if taken.isdisjoint(range(earlier.start, earlier.end))),
    ]
    for entity in entities:
        entity._.link = found[entity].as_json()
    return doc
