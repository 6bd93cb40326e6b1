import shutil
from contextlib import suppress
from contextvars import copy_context

import numpy as np
import pytest

import relatedness
from relatedness import Refusal
from relatedness.core.storage import library
from tests.wikis import a_file_of, flip

PAIRS = [("cat", "dog"), ("jaguar", "car"), ("[[Jaguar]]", "Jungle")]


def test_a_change_to_any_file_is_refused_by_name_wherever_it_would_count(copy):
    for file in copy.manifest.files:
        component, _, name = file.partition("/")
        flip(copy.index.folder / file)
        assert f"{component} ({name})" in library.problem("tiny")
        with pytest.raises(Refusal, match=component):
            relatedness.open("tiny").index.require(component)
        flip(copy.index.folder / file)
    assert not library.problem("tiny")


def test_the_other_components_serve_on(copy, tiny):
    flip(a_file_of(copy, "words"))
    wiki = relatedness.open("tiny")
    for measure in ("ensemble", "esa", "vectors"):
        assert measure not in wiki.measures
        with pytest.raises(Refusal, match="damaged files in its words"):
            wiki.score(PAIRS, measure)
    results = wiki.compare("cat", "dog", ["wlm", "esa"]).results
    assert results["wlm"].score == tiny.score(PAIRS[:1], "wlm")[0]
    assert "wikis repair tiny" in results["esa"].reason


QUESTIONS = [
    lambda wiki: wiki.compare("cat", "dog").result.score,
    lambda wiki: wiki.score(PAIRS).tolist(),
    lambda wiki: wiki.related("jaguar"),
    lambda wiki: wiki.compare_texts("The cat drinks milk.", "A tiger hunts."),
    lambda wiki: wiki.topics("The jaguar hunts in the jungle."),
    lambda wiki: list(wiki.articles()),
]


def test_whichever_component_is_damaged_an_answer_is_the_same_or_refused(encoded, home):
    shutil.copytree(encoded.index.folder.parent, home / "wikis/copy")
    whole = relatedness.open("copy")
    answers = [ask(whole) for ask in QUESTIONS]
    scores = {name: whole.score(PAIRS, name).tolist() for name in whole.measures}
    for component in whole.manifest.components.keys() - {"record", "graph"}:
        flip(a_file_of(whole, component))
        wiki = relatedness.open("copy")
        assert wiki.compare("cat", "dog", ["wlm"]).result.score == scores["wlm"][0]
        for name in wiki.measures:
            with suppress(Refusal):
                np.testing.assert_array_equal(wiki.score(PAIRS, name), scores[name], f"{component} {name}")
        for number, (ask, answer) in enumerate(zip(QUESTIONS, answers, strict=True)):
            try:
                assert ask(wiki) in (answer, None), (component, number)
            except Refusal as refusal:
                assert f"its {component} (" in str(refusal)
        flip(a_file_of(whole, component))


def test_what_verifying_finds_is_refused_by_every_process_from_then_on(copy, wikirel, home):
    flip(a_file_of(copy, "words"), unseen=True)
    assert "esa" in relatedness.open("tiny").measures
    result = wikirel("wikis", "verify", check=False, WIKIREL_HOME=home)
    assert result.returncode and a_file_of(copy, "words").name in result.stderr
    assert "esa" not in relatedness.open("tiny").measures


@pytest.mark.parametrize("spare_is_cut", [False, True])
def test_no_other_wiki_answers_for_the_default_one_when_its_manifest_is_cut(copy, rules, home, spare_is_cut):
    shutil.copytree(rules.index.folder.parent, home / "wikis/rules")
    largest, other = library.names()
    for manifest in library.wiki_folder(largest).glob(
        "**/manifest.json" if spare_is_cut else "manifest.json"
    ):
        manifest.write_text(manifest.read_text()[:100])
    assert library.names() == [largest, other]
    with pytest.raises(Refusal, match=f"manifest of the wiki {largest} is damaged"):
        relatedness.open()
    assert relatedness.open(other).name == other


def test_a_cut_manifest_of_a_smaller_wiki_leaves_the_default_alone(copy, rules, home):
    shutil.copytree(rules.index.folder.parent, home / "wikis/rules")
    largest, other = library.names()
    (library.wiki_folder(other) / library.MANIFEST).unlink()
    assert (library.names(), relatedness.open().name) == ([largest, other], largest)


def test_only_builds_are_deleted(copy, home):
    for name in ("tiny/notes/draft.txt", "mine/manifest.json", "mine/pages/a.txt"):
        (path := home / "wikis" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")
    assert library.names() == ["tiny"]
    library.remove_other_builds("tiny")
    for name in ("tiny", "mine"):
        library.remove(name)
    assert not library.names()
    assert sorted(path.name for path in home.glob("wikis/**/*.*")) == ["a.txt", "draft.txt", "manifest.json"]


def test_only_a_caller_that_asks_for_it_trusts_an_earlier_look_at_the_files(copy):
    def trusting():
        library.TRUSTED_SECONDS.set(3600)
        return relatedness.open("tiny")

    relatedness.open("tiny")
    flip(a_file_of(copy, "words"))
    assert "esa" in copy_context().run(trusting).measures
    assert "esa" not in relatedness.open("tiny").measures
