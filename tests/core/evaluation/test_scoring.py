import numpy as np

from relatedness.core.evaluation import scoring
from relatedness.core.evaluation.judgements import Judgements, Kind


def test_a_title_that_the_wiki_lacks_is_unknown(tiny):
    titles = Judgements(["Jaguar", "Wild_stripes"], ["Engine", "Tiger"], np.array([1.0, 2.0]), Kind.TITLES)
    scored = scoring.score(tiny, titles, "ensemble")
    np.testing.assert_array_equal(scored.values, [tiny.score([("[[Jaguar]]", "[[Engine]]")])[0], np.nan])
    assert scored.unknown == {"Wild_stripes": "absent"}


def test_a_measure_that_cannot_be_fitted_gives_its_reason(rules):
    texts = Judgements(["An anvil."], ["A barge."], np.array([1.0]), Kind.TEXTS)
    assert "too few" in scoring.score(rules, texts, "matching:ridge").unavailable
