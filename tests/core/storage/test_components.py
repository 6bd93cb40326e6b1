"""The runner, with components made for the purpose."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import relatedness
from relatedness import Refusal
from relatedness.core.ingest import pipeline, rebuilding
from relatedness.core.storage import library
from relatedness.core.storage.components import Component, NoParameters
from tests.wikis import a_file_of, flip


@dataclass(frozen=True)
class Scaling:
    factor: int = 2


def _scale(work):
    if work.parameters.factor < 0:
        raise Refusal("The factor is negative.")
    work.save("degrees", work.index.graph.out.lengths() * work.parameters.factor)


def _add_up(work):
    (work.folder / "total.txt").write_text(str(work.index.array("degrees").sum()))


DEGREES = Component("degrees", 1, _scale, Scaling(), optional=True)
TOTAL = Component("total", 1, _add_up, NoParameters(), needs=("degrees",), optional=True)
TOTAL = replace(TOTAL, suits=lambda manifest, _: "degrees" in manifest.components)


@pytest.fixture
def upgrade(copy, monkeypatch):
    own = tuple(each for each in pipeline.COMPONENTS if copy.index.has(each.name))

    def upgraded(*components, **choices):
        monkeypatch.setattr(pipeline, "COMPONENTS", (*own, *components))
        rebuilding.upgrade(library.manifest_of("tiny"), "20300101-000000-1", choices)
        library.remove_other_builds("tiny")
        return relatedness.open("tiny").index

    return upgraded


def total(index):
    index.require("total")
    return int((index.folder / "total/total.txt").read_text())


def test_an_upgrade_is_a_new_build_that_shares_the_files(copy, upgrade):
    assert "run `wikirel wikis upgrade tiny`" in copy.index.why_missing("total")
    inodes = {file: (copy.index.folder / file).stat().st_ino for file in copy.manifest.files}
    index = upgrade(DEGREES, TOTAL)
    assert total(index) == 2 * copy.manifest.links
    assert index.folder != copy.index.folder and not copy.index.folder.exists()
    assert {file: (index.folder / file).stat().st_ino for file in inodes} == inodes
    assert not rebuilding.upgrades(index)
    assert upgrade(DEGREES, TOTAL).manifest == index.manifest


def test_parameters_are_recorded_and_a_change_reaches_what_needs_it(copy, upgrade):
    upgrade(DEGREES, TOTAL)
    assert total(upgrade(DEGREES, TOTAL, degrees=Scaling(3))) == 3 * copy.manifest.links
    assert DEGREES.parameters(upgrade(DEGREES, TOTAL).manifest) == Scaling(3)
    for choices, cause in (
        ({"degrees": {"size": 1}}, "no parameter size"),
        ({"x": {}}, "no component named x"),
    ):
        with pytest.raises(Refusal, match=cause):
            upgrade(DEGREES, **choices)


def test_a_newer_version_is_built_again(upgrade):
    upgrade(DEGREES)
    newer = replace(DEGREES, version=2, build=lambda work: work.save("degrees", np.arange(3)))
    assert upgrade(newer).array("degrees").tolist() == [0, 1, 2]


def test_an_optional_component_that_fails_leaves_a_notice_and_what_there_was(copy, upgrade):
    index = upgrade(DEGREES, degrees={"factor": -1})
    assert not index.has("degrees") and "The factor is negative." in index.manifest.notices[0]
    upgrade(DEGREES, TOTAL)
    assert total(upgrade(DEGREES, TOTAL, degrees={"factor": -1})) == 2 * copy.manifest.links


def test_a_repair_adds_nothing_that_was_left_out(upgrade):
    before = upgrade(DEGREES, TOTAL, total=None)
    flip(a_file_of(relatedness.open("tiny"), "degrees"), unseen=True)
    assert rebuilding.repair(before.manifest, "20300101-000000-2", None) == before.manifest
    assert not library.verify(before.manifest)
