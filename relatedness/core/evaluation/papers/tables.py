"""The papers' tables, with each published figure beside the measured one."""

from collections.abc import Sequence
from typing import NamedTuple

from relatedness.core.evaluation.catalogue import CATALOGUE, FIGURES
from relatedness.core.evaluation.papers.experiments import BASELINES, SYSTEMS, TEXT_SYSTEMS, VECTORS, Findings
from relatedness.core.measures import measure_named

PAPERS_DATASETS = ("ws353", "mturk287", "lee")
PUBLISHED_MEAN_PATH = 3.84
RIDGE_FEATURES = {"fspl": "FSPL", "bspl": "BSPL", "aspl": "ASPL", "both": "FSPL and BSPL as two features"}


class Tested(NamedTuple):
    """A dataset and what was found on it, which is nothing if it was not run."""

    name: str
    key: str
    texts: bool
    findings: Findings


class Row(NamedTuple):
    system: str
    published: float | None
    measured: Findings | None
    note: str  # shown where nothing was measured


def tables(tested: Sequence[Tested]) -> dict[str, Findings]:
    """The papers' own datasets are always listed, so that their published figures show."""
    absent = [key for key in PAPERS_DATASETS if key not in {each.key for each in tested}]
    listed = in_order([*tested, *(Tested(CATALOGUE[key].name, key, key == "lee", {}) for key in absent)])
    words, texts = [each for each in listed if not each.texts], [each for each in listed if each.texts]
    return {
        "vectors": _table(words, {name: measure_named(name).title for name in VECTORS}),
        "baselines": _table(words, {name: measure_named(name).title for name in BASELINES}),
        "ridge": _table(words, RIDGE_FEATURES, "ridge"),
        "systems": _table(words, {name: measure_named(name).title for name in SYSTEMS}, quoted=True),
        "texts": _table(texts, {name: measure_named(name, "texts").title for name in TEXT_SYSTEMS}),
    }


def in_order(tested: Sequence[Tested]) -> list[Tested]:
    """The papers' own datasets first."""
    places = {key: place for place, key in enumerate(PAPERS_DATASETS)}
    return sorted(tested, key=lambda each: places.get(each.key, len(places)))


def _table(
    datasets: list[Tested], titles: dict[str, str], part: str = "measures", quoted: bool = False
) -> Findings:
    """A group of rows for each dataset, and the reasons why some measures are unavailable."""
    groups, reasons = [], []
    for dataset in datasets:
        figures, rows = [figure for figure in FIGURES if figure.dataset == dataset.key], []
        for name, title in titles.items():
            value = next((figure.value for figure in figures if figure.measure == name), None)
            measured = dataset.findings.get(part, {}).get(name)
            if measured and measured.get("unavailable"):
                reasons.append(measured["unavailable"])
                rows.append(Row(title, value, None, "unavailable"))
            else:
                rows.append(Row(title, value, measured, "not run"))
        if quoted:
            rows += [
                Row(each.system, each.value, None, "quoted only") for each in figures if not each.measure
            ]
        if dataset.findings or any(row.published for row in rows):
            groups.append({"dataset": dataset.name, "rows": rows})
    return {"groups": groups, "reasons": list(dict.fromkeys(reasons))}
