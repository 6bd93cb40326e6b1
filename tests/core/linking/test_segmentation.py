import pytest

from relatedness.core.linking.segmentation import terms_of

TITLES = ["New York", "New York City", "York", "City", "The Who", "The Party", "Party", "The", "It", "A"]
TITLES += ["St. Louis", "AT&T", "Mouse", "1984", "20", "UK", "Stock market", "Market", "Hot spring"]


@pytest.fixture(scope="module")
def wiki(build_wiki):
    return build_wiki(dict.fromkeys(TITLES, "[[City|town]]") | {"NYC": "#REDIRECT [[New York City]]"})


def found(wiki, text):
    spans = sorted((span, term.id) for term in terms_of(wiki.index, text) for span in term.spans)
    return [(text[start:end], wiki.index.title(term)) for (start, end), term in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From New York City to York", [("New York City", "New York City"), ("York", "York")]),
        ("in new\nyork", [("new\nyork", "New York")]),
        ("New York; city", [("New York", "New York"), ("city", "City")]),
        ("St. Louis and AT&T", [("St. Louis", "St. Louis"), ("AT&T", "AT&T")]),
        ("Mice and stock markets", [("Mice", "Mouse"), ("stock markets", "Stock market")]),
        ("😀 NYC's town", [("NYC", "New York City")]),
        ("It is a party. The 20 of 1984.", [("party", "Party"), ("1984", "1984")]),
        ("We saw The Who at the party in the UK", [("The Who", "The Who"), ("party", "Party"), ("UK", "UK")]),
        ("", []),
    ],
)
def test_the_longest_title_wins_and_stop_words_need_evidence(wiki, text, expected):
    assert found(wiki, text) == expected


def test_a_redirect_counts_towards_its_article(wiki):
    terms = terms_of(wiki.index, "York, NYC and New York City")
    assert [(wiki.index.title(term.id), term.count) for term in terms] == [("New York City", 2), ("York", 1)]


def test_stop_words_and_lemmas_follow_the_language(build_wiki):
    wiki = build_wiki(dict.fromkeys(["Chat", "Cheval", "Dans"], "."), language="fr")
    assert found(wiki, "Les chevaux dans les chats") == [("chevaux", "Cheval"), ("chats", "Chat")]


def test_a_script_without_spaces_is_cut_by_its_titles(build_wiki):
    wiki = build_wiki(dict.fromkeys(["東京", "東京大学", "猫", "コーヒー"], "."), language="ja")
    assert [title for _, title in found(wiki, "東京大学の猫は東京でコーヒーを飲む。")] == [
        "東京大学",
        "猫",
        "東京",
        "コーヒー",
    ]
