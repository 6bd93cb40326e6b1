"""The papers' tables, with each published figure beside the measured one."""

from collections.abc import Sequence
from typing import NamedTuple

from relatedness.core.evaluation.catalogue import CATALOGUE, FIGURES, published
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
    note: str = ""  # why nothing was measured, in a word or two
    reason: str = ""  # and in full


class Group(NamedTuple):
    dataset: str
    rows: list[Row]


class PaperTable(NamedTuple):
    groups: list[Group]

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(row.reason for group in self.groups for row in group.rows if row.reason))


def tables(tested: Sequence[Tested]) -> dict[str, PaperTable]:
    """The papers' own datasets are always listed, so that their published figures show."""
    keys = {each.key for each in tested}
    absent = [
        Tested(CATALOGUE[key].name, key, key == "lee", {}) for key in PAPERS_DATASETS if key not in keys
    ]
    listed = in_order([*tested, *absent])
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
    datasets: list[Tested], systems: dict[str, str], part: str = "measures", quoted: bool = False
) -> PaperTable:
    groups = []
    for dataset in datasets:
        rows = [_row(dataset, part, name, title) for name, title in systems.items()]
        if quoted:
            others = [each for each in FIGURES if each.dataset == dataset.key and not each.measure]
            rows += [Row(each.system, each.value, None, "quoted only") for each in others]
        if dataset.findings or any(row.published for row in rows):
            groups.append(Group(dataset.name, rows))
    return PaperTable(groups)


def _row(dataset: Tested, part: str, name: str, title: str) -> Row:
    value = figure.value if (figure := published(name, dataset.key)) else None
    if not dataset.findings:
        return Row(title, value, None, "not run")
    measured = dataset.findings[part][name]
    if reason := measured.get("unavailable"):
        return Row(title, value, None, "unavailable", reason)
    return Row(title, value, measured)
