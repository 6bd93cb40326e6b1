import shutil

import pytest

import relatedness


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIREL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def copy(tiny, home):
    """The tiny wiki in a data folder of its own, to be harmed."""
    shutil.copytree(tiny.index.folder.parent, home / "wikis/tiny")
    return relatedness.open("tiny")
