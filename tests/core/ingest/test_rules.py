import numpy as np
import pytest

from relatedness import Refusal
from tests.wikis import RULES, edges, write_dump


def titles(wiki, articles):
    split = wiki.manifest.articles
    return set(wiki.index.titles(np.arange(split) if articles else np.arange(split, wiki.manifest.terms)))


def test_the_link_rules_give_exactly_the_links_that_mediawiki_finds(rules):
    assert edges(rules) == sorted((RULES / "links.tsv").read_text().splitlines())
    assert (rules.manifest.articles, rules.manifest.links) == (71, 119)


def test_a_repeated_link_is_one_edge_with_a_count_and_every_label(rules):
    source, graph = rules.senses("Link duplicate counts once")[0].id, rules.index.graph
    assert graph.counts[graph.links.starts[source] : graph.links.ends[source]].tolist() == [5]
    assert {"again", "heavy block", "anvil"} <= dict(rules.describe("Anvil").labels).keys()


def test_a_wanted_term_needs_two_articles_and_must_be_a_possible_article(build_wiki):
    both = "[[Ghost]] [[Alien: Covenant]] [[de:Geist]] [[fr: Fantôme]] [[WP:RS]] [[List of x]] [[Via]]"
    wiki = build_wiki(
        {
            "A": f"{both} [[Once]] [[Once]] [[X (disambiguation)]]",
            "B": f"{both} [[X (disambiguation)]]",
            "List of y": "[[Once]]",
            "Via": "#REDIRECT [[Behind a redirect]]",
        }
    )
    assert titles(wiki, articles=False) == {"Ghost", "Alien: Covenant", "Behind a redirect"}


def test_usual_template_names_count_unless_the_dump_shows_otherwise(build_wiki):
    old = {"A": "{{Disambig}}", "B": "{{dab}}", "C": "{{dablink|x}}", "Template:Dab": "A dab of paint."}
    assert titles(build_wiki(old), articles=True) == {"C"}
    assert titles(build_wiki(old | {"D": "__DISAMBIG__"}), articles=True) == {"B", "C"}


def test_lists_are_known_in_the_wikis_language(build_wiki):
    pages = {"Liste der Berge": "[[Berg]]", "Berg": "Hoch."}
    assert titles(build_wiki(pages, language="de"), articles=True) == {"Berg"}


def test_a_film_that_is_named_like_a_list_is_an_article(build_wiki):
    film = "«Список Шиндлера» — фильм 1993 года.\n== В ролях ==\n* [[Лиам Нисон]]\n* [[Бен Кингсли]]"
    pages = {
        "Список Шиндлера": film,
        "Список рек": "Это список рек.\n* [[Ока]]",
        "Список Героев": "* [[Ока]]",
    }
    assert titles(build_wiki(pages, language="ru"), articles=True) == {"Список Шиндлера"}
    assert titles(build_wiki({"川": "水。", "川の一覧": "* [[川]]"}, language="ja"), articles=True) == {"川"}


def test_a_switch_under_a_condition_or_in_a_module_needs_a_page_of_entries(build_wiki):
    entries = "\n* [[X]]\n* [[Y]]"
    pages = {
        "Template:Box": "{{#ifeq:{{{type}}}|disambig|__DISAMBIG__}}",
        "Template:Ship index": "{{Box|type=setindex}}",
        "Template:Airports": "{{Box | type = disambig}}",
        "Template:Scripted": "{{#invoke:Senses|main}}",
        "Template:Alias": "#REDIRECT [[Template:Scripted]]",
        "Module:Senses": "return '__DISAMBIG__'",
        "Ships": "{{Ship index}}" + entries,
        "Prose": "It only asks [[X]] a question. {{Scripted}}",
    } | {f"By {name}": f"{{{{{name}}}}}{entries}" for name in ("Box", "Airports", "Scripted", "Alias")}
    assert titles(build_wiki(pages), articles=True) == {"Ships", "Prose"}


def test_the_senses_of_a_disambiguation_page_are_its_entries(build_wiki):
    lines = [
        "* [[Mercury (planet)]], nearest to the [[Sun]]",
        "* Mercury, a village in [[France]]",
        "* A [[car]] by Ford",
        "* ''[[Quicksilver]]'', a [[metal]]",
        "* The singer [[Freddie Mercury]]",
        "* In [[Rome]], the god [[Hermes|Mercury]]",
        "== See also ==\n* [[Venus]]\n* [[Mars]]",
    ]
    senses = {"Mercury (planet)", "Quicksilver", "Freddie Mercury", "Hermes"}
    others = ["Sun", "France", "Car", "Metal", "Rome", "Venus", "Mars"]
    wiki = build_wiki(
        dict.fromkeys([*senses, *others], "A page.") | {"Mercury": "\n".join([*lines, "{{dab}}"])}
    )
    assert {sense.title for sense in wiki.senses("mercury")} == senses
    assert wiki.index.names.uses.min() == 1


def test_topics_are_not_taken_for_housekeeping(build_wiki):
    topics = ["Articles of Confederation", "Wikipedia", "Yellow pages"]
    chores = [
        "Articles with dead links",
        "All orphaned articles",
        "Pages needing attention",
        "Wikipedia style",
    ]
    wiki = build_wiki({"A": "".join(f"[[Category:{name}]]" for name in topics + chores)})
    assert sorted(wiki.describe("A").categories) == topics


def test_a_file_under_an_unknown_alias_is_no_wanted_term(build_wiki):
    assert not titles(build_wiki(dict.fromkeys("AB", "[[Imatge: x.jpg]]"), language="ca"), articles=False)


def test_housekeeping_categories_are_left_out(build_wiki):
    wiki = build_wiki(
        {
            "A": "[[Category:Tools|key]] [[category:tool_stubs]] [[Category:Unseen]] [[:Category:Named]]",
            "Category:Unseen": "{{Hidden category}}",
            "Template:Hidden category": "__HIDDENCAT__",
        }
    )
    assert wiki.describe("A").categories == ["Tools"]


def test_a_part_given_twice_counts_once(ingested, rules):
    twice = ingested(RULES / "dump.xml", RULES / "dump.xml")
    assert twice.describe("Anvil") == rules.describe("Anvil")


def test_parts_of_different_wikis_are_refused(ingested, tmp_path):
    with pytest.raises(Refusal, match="different wikis"):
        ingested(RULES / "dump.xml", write_dump(tmp_path / "other.xml", {"A": "a"}))


def test_simple_english_has_its_known_size(simple):
    assert simple.manifest.articles == pytest.approx(14_814, rel=0.005)
    assert simple.manifest.links == pytest.approx(207_245, rel=0.005)


def test_the_greek_parts_give_the_graph_of_the_whole(ingested, shared):
    whole = ingested(shared / "wikis/small/elwikivoyage-pages-articles.xml.bz2")
    parts = ingested(*(shared / "wikis/small/elwikivoyage-parts").iterdir())
    assert edges(parts) == edges(whole) != []
    assert np.array_equal(parts.index.graph.links.ids, whole.index.graph.links.ids)


@pytest.mark.parametrize(
    ("dump", "term"),
    [
        ("enwiki-200603-excerpt.xml.bz2", "Anarchism"),
        ("small/enwiki-2016-excerpt.xml.bz2", "Anarchism"),
        ("small/furwiki-pages-articles.xml.gz", "Udin"),
        ("small/elwikivoyage-excerpt-multistream.xml.bz2", "Ζηλανδία (επαρχία)"),
    ],
)
def test_real_dumps_load(dump, term, ingested, shared):
    assert ingested(shared / "wikis" / dump).describe(term.upper()).term.title == term
