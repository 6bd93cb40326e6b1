def test_shows_what_the_wiki_knows(ask, prose):
    response = ask("/term/", title="Automobile")
    page = prose(response)
    assert "people drive it on a road. Redirected from “Automobile”" in page
    assert "Linked from 3 articles" in page and "Links to 3 terms" in page
    assert "Redirects Automobile" in page and "Categories Transport" in page
    assert 'href="https://wiki.example/wiki/Car"' in response.text


def test_lists_the_senses(ask, prose):
    page = prose(ask("/term/", title="Jaguar"))
    assert "likeliest first Jaguar The jaguar is a big" in page and "Jaguar Cars Jaguar Cars makes" in page


def test_a_wanted_term_has_no_article_to_read(ask, prose):
    page = prose(ask("/term/", title="Jungle"))
    assert "no such article, but 2 of its articles link to it" in page and "Read the article" not in page


def test_a_typo_gets_suggestions(ask):
    assert ask("/term/", 404, title="chesee").context["suggestions"][0].title == "Cheese"


def test_a_plain_word_has_a_map(ask):
    assert "Related terms" in ask("/term/", title="food").text
    assert ask("/term/related/", title="food").context["places"]


def test_the_map_gives_each_related_term_a_row_of_its_own(ask, wiki):
    places = ask("/term/related/", title="Cat", measure="fwlvsm").context["places"]
    assert {place.term for place in places} == set(wiki.related("Cat", "fwlvsm", 24))
    assert len({(place.x > 0, place.height) for place in places}) == len(places) > 4


def test_a_term_with_no_relatives_says_so(ask, prose):
    assert "finds nothing related to Hermit" in prose(ask("/term/related/", title="Hermit", measure="fwlvsm"))


def test_only_a_measure_with_no_search_is_said_to_have_none(ask):
    assert "no search of its own" not in ask("/term/related/", title="Cat").text
    assert "no search of its own" in ask("/term/related/", title="Cat", measure="aspl").text
