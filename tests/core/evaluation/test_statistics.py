import numpy as np
import pytest
from scipy import stats

from relatedness.core.evaluation.correlation import filled, pearson, spearman, why_undefined
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.runs import Scoring, against_others
from relatedness.core.evaluation.statistics import analysis, bootstrap
from relatedness.core.evaluation.statistics.analysis import curve

NAN = np.nan


def analyse(human, scores, seed=0, pairs=None):
    a, b = zip(*(pairs or [(f"a{i}", f"b{i}") for i in range(len(human))]), strict=True)
    scorings = {name: Scoring(values) for name, values in scores.items()}
    results, found = analysis.analyse(Judgements(list(a), list(b), human), scorings, seed)
    return found | {"results": results, "estimates": {name: each["views"] for name, each in results.items()}}


def judged(seed, pairs, *correlations):
    """Human scores, and measures that correlate with them as given."""
    human, *noises = np.random.default_rng(seed).normal(size=(len(correlations) + 1, pairs))
    return human, [
        r * human + np.sqrt(1 - r * r) * noise for r, noise in zip(correlations, noises, strict=True)
    ]


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_each_view_agrees_with_scipy(decimals):
    human, (a, b) = judged(decimals, 200, 0.7, 0.4)
    human, a, b = human.round(1), a.round(decimals), b.round(decimals)
    a[:40] = b[30:60] = NAN
    views = analyse(human, {"a": a, "b": b})["estimates"]["a"]
    expected = {
        "all": (human, np.r_[np.full(40, np.median(a[40:])), a[40:]]),
        "scored": (human[40:], a[40:]),
        "common": (human[60:], a[60:]),
    }
    for view, columns in expected.items():
        assert views[view]["pairs"] == len(columns[0])
        assert views[view]["spearman"] == pytest.approx(stats.spearmanr(*columns).statistic)
        assert views[view]["pearson"] == pytest.approx(stats.pearsonr(*columns).statistic)


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
@pytest.mark.parametrize("pairs", [3, 7, 60])
def test_the_kernel_equals_scipy_on_each_resample(pairs):
    random = np.random.default_rng(pairs)
    groups = np.array([random.permutation(pairs) % most for most in (5, 2, pairs)], np.int32)
    values, draws = groups**1.5, random.integers(pairs, size=(20, pairs), dtype=np.int32)
    expected = [
        [
            [statistic(values[0][draw], column[draw]).statistic for draw in draws]
            for statistic in (stats.spearmanr, stats.pearsonr)
        ]
        for column in values[1:]
    ]
    np.testing.assert_allclose(bootstrap.correlate_draws(draws, values, groups), expected, atol=1e-9)


def test_the_interval_is_scipys_percentile_interval():
    human, (scores,) = judged(1, 150, 0.6)
    theirs = stats.bootstrap(
        (human, scores),
        lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic,
        paired=True,
        method="percentile",
        rng=1,
    )
    ours = analyse(human, {"m": scores})["estimates"]["m"]["all"]["intervals"]["pearson"]
    assert ours == pytest.approx(list(theirs.confidence_interval), abs=0.015)


def test_intervals_cover_about_95_percent_and_the_test_holds_its_level(monkeypatch):
    """Three equally good measures, so that every significant difference is a false alarm."""
    monkeypatch.setattr(bootstrap, "MOST_RESAMPLES", 400)
    r, trials = 0.6, 500
    truth = {"pearson": r, "spearman": 6 / np.pi * np.arcsin(r / 2)}
    covered, alarms, uncorrected = ({statistic: [] for statistic in truth} for _ in range(3))
    for trial in range(trials):
        human, columns = judged(trial, 120, r, r, r)
        found = analyse(human, dict(zip("abc", columns, strict=True)), seed=trial)
        for statistic, value in truth.items():
            intervals = [views["all"]["intervals"][statistic] for views in found["estimates"].values()]
            tests = found["tests"]["all"][statistic]
            covered[statistic] += [low <= value <= high for low, high in intervals]
            alarms[statistic].append(any(test["significant"] for test in tests))
            uncorrected[statistic] += [test["p_uncorrected"] < 0.05 for test in tests]
    for statistic in truth:
        print(statistic, "covered", np.mean(covered[statistic]), "false alarms", np.mean(alarms[statistic]))
        assert 0.925 < np.mean(covered[statistic]) < 0.97
        assert 0.015 < np.mean(alarms[statistic]) < 0.065
        assert 0.03 < np.mean(uncorrected[statistic]) < 0.07


def test_a_real_difference_is_found_and_an_equal_measure_is_not_different():
    human, (good, poor) = judged(0, 300, 0.8, 0.5)
    tests = analyse(human, {"poor": poor, "good": good, "cubed": good**3})["tests"]["all"]["spearman"]
    same, worse = against_others("good", tests)
    assert (same["b"], same["p"], same["significant"]) == ("cubed", 1, False)
    assert (worse["b"], worse["significant"]) == ("poor", True)
    assert 0 < worse["interval"][0] < worse["difference"] < worse["interval"][1]
    assert worse["p"] == pytest.approx(3 * worse["p_uncorrected"], abs=0)


def test_intervals_depend_on_the_seed_and_not_on_the_other_measures():
    human, (a, b) = judged(0, 50, 0.5, 0.5)
    a[:5] = b[-5:] = NAN
    alone, together = analyse(human, {"a": a}), analyse(human, {"b": b, "a": a})
    for view in ("all", "scored"):
        assert alone["estimates"]["a"][view] == together["estimates"]["a"][view]
    assert analyse(human, {"a": a}, seed=1)["estimates"] != alone["estimates"]


@pytest.mark.parametrize(
    ("human", "scores", "words"),
    [
        ([1, 2, 3], [NAN, NAN, NAN], "No pair has a score"),
        ([1, 2, 3], [0.1, 0.2, NAN], "at least 3"),
        ([5, 5, 5, 1], [0.1, 0.2, 0.3, NAN], "People gave all"),
        ([1, 2, 3], [0.1, 0.1, 0.1], "The measure gave all"),
    ],
)
def test_an_undefined_correlation_is_explained(human, scores, words):
    human, scores = np.array(human, float), np.array(scores)
    assert words in why_undefined(human, scores)
    assert np.isnan([spearman(human, scores), pearson(human, scores)]).all()
    estimate = analyse(human, {"m": scores})["estimates"]["m"]["scored"]
    assert (estimate["spearman"], estimate["intervals"]) == (None, {})
    assert words in estimate["undefined"]


def test_a_measure_with_no_scores_does_not_empty_the_common_pairs():
    human, (a,) = judged(0, 20, 0.5)
    assert analyse(human, {"a": a, "none": a * NAN})["estimates"]["a"]["common"]["pairs"] == 20


def test_measures_with_no_pair_in_common_say_so():
    human, (a, b) = judged(0, 20, 0.5, 0.5)
    a[:10] = b[10:] = NAN
    found = analyse(human, {"a": a, "b": b})
    assert found["estimates"]["a"]["common"]["undefined"] == "No pair was scored by every measure."
    assert found["tests"]["common"]["spearman"] == []


@pytest.mark.parametrize("scale", [1e-300, 5e307])
def test_extreme_scales_change_nothing(scale):
    human, scores = np.array([1.0, 2, 3, 2.5, 1]), np.array([2.0, 2.5, 3, 3.5, NAN])
    extreme = analyse(human * scale, {"m": scores * scale})["estimates"]["m"]["all"]
    assert extreme["pearson"] == pytest.approx(pearson(human, filled(scores)))


def test_a_curve_is_thinned_and_keeps_its_ends():
    thinned = curve(np.r_[NAN, np.arange(10_001.0)[::-1]])
    assert (len(thinned), thinned[0], thinned[100], thinned[-1]) == (201, 0, 5000, 10_000)


def coverage(trials, sample, truth):
    """The share of intervals that hold the truth, and of sets in which two equal measures seem to differ."""
    covered, alarms = ({statistic: [] for statistic in truth} for _ in range(2))
    for trial in range(trials):
        human, columns, pairs = sample(trial)
        found = analyse(human, dict(zip("ab", columns, strict=True)), trial, pairs)
        for statistic, value in truth.items():
            intervals = [views["all"]["intervals"][statistic] for views in found["estimates"].values()]
            covered[statistic] += [low <= value <= high for low, high in intervals]
            alarms[statistic].append(any(test["significant"] for test in found["tests"]["all"][statistic]))
    shares = [
        [round(float(np.mean(each[statistic])), 3) for statistic in truth] for each in (covered, alarms)
    ]
    print("covered", shares[0], "false alarms", shares[1])
    return shares


TRUTH = {"spearman": 6 / np.pi * np.arcsin(0.6 / 2), "pearson": 0.6}


@pytest.mark.parametrize("pairs", [6, 12, 25])
def test_intervals_hold_for_few_pairs(monkeypatch, pairs):
    monkeypatch.setattr(bootstrap, "MOST_RESAMPLES", 400)
    covered, alarms = coverage(300, lambda trial: (*judged(trial, pairs, 0.6, 0.6), None), TRUTH)
    assert min(covered) > 0.94 and max(covered) < (0.99 if pairs > 20 else 1.01) and max(alarms) < 0.07


@pytest.mark.parametrize(("items", "share"), [(10, 0.5), (30, 0.1), (30, 0.6)])
def test_intervals_hold_where_a_few_items_make_up_all_pairs(monkeypatch, items, share):
    """`share` of the variance belongs to the items, and the rest to the pairs."""
    monkeypatch.setattr(bootstrap, "MOST_RESAMPLES", 200)
    a, b = np.triu_indices(items, 1)

    def sample(trial):
        own, of_items = (np.vstack(judged([trial, size], size, 0.6, 0.6)) for size in (len(a), items))
        human, *columns = np.sqrt(1 - share) * own + np.sqrt(share / 2) * (of_items[:, a] + of_items[:, b])
        return human, columns, list(zip(map(str, a), map(str, b), strict=True))

    covered, alarms = coverage(300, sample, TRUTH)
    assert 0.93 < min(covered) <= max(covered) < 0.99
    assert max(alarms) < 0.05 + 2.5 * np.sqrt(0.05 * 0.95 / 300)


def ranked(lists, length):
    return np.tile(np.arange(length, 0.0, -1), lists), [
        (f"seed {i // length}", str(i)) for i in range(lists * length)
    ]


def test_ranked_lists_are_judged_one_by_one():
    human, pairs = ranked(6, 8)
    human, pairs = human[3:], pairs[3:]
    scores = (human + np.random.default_rng(0).normal(0, 3, len(human))).round()
    scores[-8:], scores[0] = 2, NAN
    found = analyse(human, {"m": scores, "people": human}, pairs=pairs)
    lists = found["results"]["m"]["lists"]
    rows = list(zip(*(np.split(x, range(5, 45, 8)) for x in (human, filled(scores))), strict=True))
    rhos = [stats.spearmanr(*row).statistic for row in rows[:-1]] + [0]

    def ndcg(gains, values):
        """Tied items share their gains."""
        shared = [gains[values == value].mean() for value in sorted(values, reverse=True)]
        return np.divide(*(np.sum(x / np.log2(np.arange(len(x)) + 2)) for x in (shared, gains)))

    assert [each["spearman"] for each in lists["each"]] == pytest.approx(rhos)
    assert lists["spearman"] == pytest.approx(np.mean(rhos))
    assert lists["ndcg"] == pytest.approx(np.mean([ndcg(*row) for row in rows]))
    assert lists["intervals"]["spearman"] == pytest.approx(
        list(stats.ttest_1samp(rhos, 0).confidence_interval())
    )
    [test] = found["tests"]["lists"]["spearman"]
    assert test["p"] == pytest.approx(stats.ttest_rel(rhos, np.ones(6)).pvalue)
    assert "lists" not in analyse(human, {"m": scores})["results"]["m"]
