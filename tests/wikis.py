"""Wikis for tests. Each is built by the real ingestion, in a data folder apart from the tests' own."""

import itertools
import os
import shutil
import uuid
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import relatedness
from relatedness.core.ingest import pipeline
from relatedness.core.ingest.writer import export
from relatedness.core.storage import library

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

RULES = Path(__file__).parent / "data" / "link-rules"

TINY = {
    "Cat": "A cat is a small [[animal]] and a [[pet]]. Cats hunt the [[mouse]], and drink [[milk]]. "
    "The [[tiger]] is a big cat. [[Category:Felines]] [[Category:Pets]]",
    "Dog": "A dog is an [[animal]] and a [[pet]]. Dogs bark, and chase [[cat]]s. [[Category:Pets]]",
    "Tiger": "The tiger is a big wild [[cat]] that hunts in the [[jungle]], like the [[jaguar]]. "
    "It is an [[animal]] with stripes. [[Category:Felines]]",
    "Jaguar": "The jaguar is a big wild [[cat]] that hunts in the [[jungle]], like the [[tiger]]. "
    "It is an [[animal]] with spots. [[Category:Felines]]",
    "Mouse": "A mouse is a small [[animal]] that eats [[cheese]] and hides from [[cat]]s. "
    "[[Category:Animals]]",
    "Animal": "An animal is alive and eats food. The [[cat]], the [[dog]] and the [[tiger]] are animals. "
    "[[Category:Animals]]",
    "Pet": "A pet is an [[animal]] that lives with people, such as a [[dog]] or a [[cat]]. [[Category:Pets]]",
    "Milk": "Milk is a white food from an [[animal]]. People drink milk, and make [[cheese]]. "
    "[[Category:Food]]",
    "Cheese": "Cheese is a food made from [[milk]]. People eat cheese with [[bread]]. [[Category:Food]]",
    "Bread": "Bread is a baked food. People eat bread with [[cheese]] in a [[café]]. [[Category:Food]]",
    "Café": "A café sells food, and coffee with [[milk]] and [[bread]], often beside a [[road]].",
    "Car": "A car has an [[engine]] and wheels, and people drive it on a [[road]]. "
    "[[Jaguar Cars|Jaguar]] makes fast cars. [[Category:Transport]]",
    "Jaguar Cars": "Jaguar Cars makes fast [[car]]s with a big [[engine]] for the [[road]]. "
    "[[Category:Transport]]",
    "Engine": "An engine burns fuel to drive the wheels of a [[car]], such as a [[Jaguar Cars|Jaguar]]. "
    "[[Category:Transport]]",
    "Road": "People drive [[automobile]]s on a road, past a [[café]]. [[Category:Transport]]",
    "Hermit": "A hermit lives alone.",
    "Automobile": "#REDIRECT [[Car]]",
    "Jaguar (disambiguation)": "* [[Jaguar]]\n* [[Jaguar Cars]]",
    "Category:Felines": "[[Category:Animals]]",
    "Category:Pets": "[[Category:Animals]]",
    "Category:Animals": "[[Category:Everything]]",
    "Category:Food": "[[Category:Everything]]",
    "Category:Transport": "[[Category:Everything]]",
}
"""16 articles. Jungle is a wanted term, Hermit has no links, Automobile redirects, jaguar is ambiguous."""


def write_dump(path, pages, **site):
    path.write_bytes(b"".join(export(pages.items(), base="https://wiki.example/wiki/Main_Page", **site)))
    return path


def publish(paths, name, links_only, encoder=False, choices=None):
    """Build and publish a wiki with no database behind it."""
    folder = library.build_folder(name, uuid.uuid4().hex)
    choices = {"encoder": {} if encoder else None} | (choices or {})
    manifest = library.publish(pipeline.build(paths, folder, name, links_only, choices=choices))
    library.remove_other_builds(name)
    return manifest


def edges(wiki):
    """The links from article to article, as sorted `source<TAB>target` lines."""
    ends = map(wiki.index.titles, wiki.index.graph.out.pairs(np.arange(wiki.manifest.articles)))
    return sorted(map("\t".join, zip(*ends, strict=True)))


@pytest.fixture(scope="session")
def ingested(tmp_path_factory):
    """Gives the Wiki of some dump files."""

    def ingest(*paths, name="wiki", links_only=True, encoder=False, choices=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WIKIREL_HOME", str(tmp_path_factory.mktemp("home")))
            publish(paths, name, links_only, encoder, choices)
            return relatedness.open(name)

    return ingest


@pytest.fixture(scope="session")
def build_wiki(ingested, tmp_path_factory):
    """Gives the Wiki of a {title: wikitext} dictionary."""
    folder, numbers = tmp_path_factory.mktemp("dumps"), itertools.count()

    def build(pages, name="wiki", links_only=True, encoder=False, choices=None, **site):
        return ingested(
            write_dump(folder / f"{next(numbers)}.xml", pages, **site),
            name=name,
            links_only=links_only,
            encoder=encoder,
            choices=choices,
        )

    return build


@pytest.fixture(scope="session")
def tiny(build_wiki):
    return build_wiki(TINY, name="tiny", links_only=False)


@pytest.fixture(scope="session")
def encoded(build_wiki):
    """The tiny wiki with the pretrained encoder, so that its default measure is `hybrid`."""
    return build_wiki(TINY, name="encoded", links_only=False, encoder=True)


@pytest.fixture(scope="session")
def rules(ingested):
    return ingested(RULES / "dump.xml", name="rules")


@pytest.fixture(scope="session")
def simple(ingested, shared):
    return ingested(
        shared / "wikis/simplewiki-200704-pages-articles.xml.bz2", name="simple", links_only=False
    )


@pytest.fixture
def install():
    """Copies a Wiki into the tests' data folder for one test, where pages, workers and commands find it."""
    names = []

    def copy(wiki):
        names.append(wiki.name)
        shutil.copytree(wiki.index.folder.parent, library.wiki_folder(wiki.name))
        return wiki

    yield copy
    for name in names:
        library.remove(name)


def flip(path, unseen=False):
    """Change a file's last byte. A failing disk does so `unseen`: the file keeps its time."""
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        last = file.read(1)[0]
        file.seek(-1, os.SEEK_END)
        file.write(bytes([last ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (not unseen)))


def a_file_of(wiki, component):
    return wiki.index.folder / component / max(wiki.manifest.components[component].files)
