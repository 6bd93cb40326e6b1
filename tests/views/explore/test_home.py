from relatedness.views.explore import examples

GREEK = ["Αθήνα", "Σπάρτη", "Θήβα", "Κόρινθος", "Άργος", "Δελφοί"]
RING = {title: f"[[{GREEK[at - 1]}]] [[{GREEK[at - 2]}]]" for at, title in enumerate(GREEK)}


def test_gives_the_size_of_the_wiki_and_examples_that_have_scores(ask, prose, wiki):
    response = ask("/")
    assert "Articles16" in prose(response)
    assert "old sample" not in prose(response)
    assert response.context["pairs"]
    for a, b in response.context["pairs"]:
        assert ask("/compare/", a=a, b=b).context["verdict"]


def test_examples_come_from_the_wiki_in_any_language(build_wiki):
    wiki = build_wiki(RING)
    assert examples.pairs(wiki)
    for pair in examples.pairs(wiki):
        paths = wiki.paths(*pair)
        assert paths.forward and paths.backward
    assert set(examples.matrix(wiki)["terms"].split()) <= set(GREEK)
    assert wiki.topics(examples.topics(wiki)["text"])


def test_a_wiki_with_no_links_has_no_examples(ask, install, build_wiki):
    install(build_wiki({"Alone": "Nothing links."}, name="bare"))
    assert not ask("/", wiki="bare").context["pairs"]
    for path in ["/matrix/", "/texts/", "/link/", "/topics/"]:
        assert "Try an example" not in ask(path, wiki="bare").text


def test_the_sample_says_what_it_is_and_offers_more(ask, admin_client, install, build_wiki):
    install(build_wiki(RING, name="sample"))
    stranger = ask("/", wiki="sample").text
    assert "small, old sample" in stranger and "Sign in to load Simple English Wikipedia" in stranger
    assert "small, old sample" in ask("/compare/", wiki="sample", a=GREEK[0], b=GREEK[1]).text
    assert 'name="wiki" value="simplewiki"' in admin_client.get("/?wiki=sample").text


def test_waits_for_the_first_wiki(db, client, install, tiny):
    poll = {"HX-Request": "true"}
    assert "No wiki is loaded yet" in client.get("/").text
    assert "HX-Refresh" not in client.get("/", headers=poll)
    install(tiny)
    assert client.get("/", headers=poll)["HX-Refresh"] == "true"


def test_the_chosen_wiki_is_carried_along(ask, prose):
    assert 'href="/matrix/?wiki=tiny"' in ask("/").text
    assert "no wiki named 'gone'" in prose(ask("/", 404, wiki="gone"))


def test_a_larger_wiki_takes_over_unless_a_smaller_was_chosen(ask, client, install, build_wiki):
    ask("/")
    install(build_wiki({f"Page {number}": "[[Page 0]]" for number in range(30)}, name="large"))
    assert client.get("/").context["wiki"].name == "large"
    ask("/")
    assert client.get("/").context["wiki"].name == "tiny"
    ask("/", wiki="large")
    assert client.get("/").context["wiki"].name == "large"
