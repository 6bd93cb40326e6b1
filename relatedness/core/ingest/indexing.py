"""The components of a wiki's graph: its record, its pages' ids, and the indexes of its links and names."""

from functools import partial

from relatedness.core.graph.adjacency import build_graph
from relatedness.core.graph.lexicon import build_lexicon
from relatedness.core.graph.prefixes import build_prefixes
from relatedness.core.storage.components import Component, NoParameters, Work
from relatedness.core.text.alphabet import alphabet


def _derive(work: Work) -> None:
    manifest, record = work.index.manifest, work.index.record
    build_graph(work.folder, record.links, manifest.articles, partial(work.report, "Indexing links"))
    work.report("Indexing names", 0, 2)
    lexicon = build_lexicon(
        record.names, alphabet(manifest.language, manifest.capitalises, manifest.knows_scripts)
    )
    work.save("lexicon", lexicon)
    work.report("Indexing names", 1, 2)
    work.save("prefixes", build_prefixes(record.names, lexicon))


# The runner never builds it: an ingest resolves it from the dump, and a repair reads it from PostgreSQL.
RECORD = Component("record", 1, lambda work: None, NoParameters(), needs=())
PAGES = Component(
    "pages",
    1,
    lambda work: None,  # It is resolved, and kept in PostgreSQL, with the record.
    NoParameters(),
    needs=(),
    needs_dump=True,
    missing="The wiki {wiki} has no page ids or Wikidata ids; ingest its dump with the page_props file.",
)
GRAPH = Component("graph", 1, _derive, NoParameters(), needs=("record",))
