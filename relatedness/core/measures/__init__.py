"""The measures of relatedness, and their one registry."""

from functools import cache

from relatedness.core.errors import NotFound
from relatedness.core.measures import (
    ensemble,
    esa,
    fwlvsm,
    hybrid,
    lsa,
    matching,
    overlap,
    paths,
    plugins,
    ridge,
    vectors,
    visiting_probability,
    wikirelate,
    wikiwalk,
    wlm,
    wlvm,
)
from relatedness.core.measures.measure import Kind, Measure
from relatedness.core.storage.manifest import Manifest

REGISTRY = (
    hybrid.MEASURE,
    ensemble.MEASURE,
    fwlvsm.MIXED,
    fwlvsm.IN,
    fwlvsm.OUT,
    wlvm.MEASURE,
    wlm.MEASURE,
    paths.FSPL,
    paths.BSPL,
    paths.ASPL,
    wikirelate.MEASURE,
    wikiwalk.MEASURE,
    visiting_probability.MEASURE,
    matching.on(paths.ASPL),
    overlap.MEASURE,
    esa.MEASURE,
    lsa.MEASURE,
    vectors.MEASURE,
)


@cache
def _plugins() -> list[Measure]:
    return plugins.installed(taken={"ridge", *(measure.name for measure in REGISTRY)})


def measures_of(kind: Kind) -> dict[str, Measure]:
    return {measure.name: measure for measure in (*REGISTRY, *_plugins()) if kind in measure.kinds}


def matchable() -> dict[str, Measure]:
    """The measures by which `matching` can pair terms."""
    return {"ridge": ridge.MEASURE, **measures_of("terms")}


def measure_named(name: str, kind: Kind = "terms") -> Measure:
    """A registered measure, or for texts a variant such as "matching:wlm" or "matching:ridge"."""
    for measure in REGISTRY:  # without the search for plug-ins
        if measure.name == name and kind in measure.kinds:
            return measure
    family, _, variant = name.partition(":")
    if kind == "texts" and family == "matching" and variant:
        return matching.on(_chosen(matchable(), variant, "Terms cannot be matched on"))
    return _chosen(measures_of(kind), name, f"There is no {'text ' * (kind == 'texts')}measure named")


def variants() -> list[Measure]:
    """`matching` on each measure but its usual one."""
    return [matching.on(words) for words in matchable().values() if words.name != matching.USUAL]


def default_measure(manifest: Manifest) -> str:
    return "hybrid" if "encoder" in manifest.components else "ensemble"


def _chosen(measures: dict[str, Measure], name: str, refusal: str) -> Measure:
    if name not in measures:
        raise NotFound(f"{refusal} {name[:64]!r}; choose from {', '.join(measures)}.")
    return measures[name]
