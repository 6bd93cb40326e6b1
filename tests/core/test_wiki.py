import json

import numpy as np
import pytest

from relatedness import NotFound, Refusal, TooLarge


def test_a_comparison_names_senses_lengths_and_reasons(tiny):
    found = tiny.compare("automobile", "jungle", ["fwlvsm", "fspl", "aspl"])
    assert (found.a.title, found.a.sense.via, found.b.senses[0].has_article) == ("Car", "redirect", False)
    assert found.results["fspl"].details == {"forward": tiny.paths("car", "jungle").forward.length}
    assert "“Jungle” has no article" in found.results["aspl"].reason
    assert json.loads(json.dumps(found.as_json(), allow_nan=False))["scores"]["aspl"] is None


def test_an_unknown_term_has_no_score_and_gets_suggestions(tiny):
    found = tiny.compare("cat", "tigre", ["fwlvsm"])
    assert found.results["fwlvsm"].reason == "“tigre” is not in this wiki."
    assert (found.b.title, found.b.suggestions[0].title) == (None, "Tiger")
    with pytest.raises(NotFound, match="try “Tiger”"):
        tiny.paths("cat", "tigre")


def test_a_links_only_wiki_says_why_a_measure_is_missing(rules):
    assert "only links" in rules.compare("anvil", "barge", ["esa"]).results["esa"].reason
    with pytest.raises(Refusal, match="only links"):
        rules.score([("anvil", "barge")], "esa")


def test_shared_links_put_the_least_linked_first(tiny):
    shared = tiny.shared_links("tiger", "jaguar")
    assert (shared.count, {term.title for term in shared.terms}) == (2, {"Cat", "Animal"})
    assert shared.terms[0].in_links < shared.terms[1].in_links


def test_related_and_matrix_give_the_scores_of_compare(tiny):
    terms = ["cat", "jaguar", "road", "nonesuch"]
    for measure in tiny.measures:
        related = tiny.related("cat", measure, top=3)
        scores = tiny.score([("cat", f"[[{found.title}]]") for found in related], measure)
        assert [found.score for found in related] == scores.tolist() != []
        pairs = [(a, b) for a in terms for b in terms]
        np.testing.assert_array_equal(tiny.matrix(terms, measure).ravel(), tiny.score(pairs, measure))
        assert tiny.score([], measure).shape == (0,)


@pytest.mark.parametrize(
    ("ask", "error"),
    [
        (lambda wiki: wiki.score(["ab", "cd"]), Refusal),
        (lambda wiki: wiki.score([("a", "b", "c")]), Refusal),
        (lambda wiki: wiki.score([("cat", 19.84)]), Refusal),
        (lambda wiki: wiki.score([("cat", "dog")], "nonesuch"), NotFound),
        (lambda wiki: wiki.score([("cat", "x" * 501)]), TooLarge),
        (lambda wiki: wiki.matrix(["cat"] * 100_000), TooLarge),
        (lambda wiki: wiki.matrix("cat"), Refusal),
        (lambda wiki: wiki.related("cat", top=0), Refusal),
        (lambda wiki: wiki.paths("cat", "dog", limit=101), TooLarge),
        (lambda wiki: wiki.compare_texts("cat", "x" * 100_001), TooLarge),
    ],
)
def test_bad_arguments_are_refused(tiny, ask, error):
    with pytest.raises(error):
        ask(tiny)
