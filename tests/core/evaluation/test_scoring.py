import numpy as np

from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.systems.measures import score_with_measure


def test_a_title_that_the_wiki_lacks_is_unknown(tiny):
    titles = Judgements(["Jaguar", "Wild_stripes"], ["Engine", "Tiger"], np.array([1.0, 2.0]), Kind.TITLES)
    scored = score_with_measure(tiny, titles, "ensemble")
    np.testing.assert_array_equal(scored.values, [tiny.score([("[[Jaguar]]", "[[Engine]]")])[0], np.nan])
    assert scored.unknown == {"Wild_stripes": "absent"}


def test_a_measure_that_cannot_be_fitted_gives_its_reason(rules):
    texts = Judgements(["An anvil."], ["A barge."], np.array([1.0]), Kind.TEXTS)
    assert "too few" in score_with_measure(rules, texts, "matching:ridge").unavailable
