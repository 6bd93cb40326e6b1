import json
from pathlib import Path

import pytest

import relatedness
from relatedness.models.runs import Run
from tests.benchmarks import PAIRS


@pytest.fixture
def file(transactional_db, install, tiny, tmp_path):
    install(tiny)
    path = tmp_path / "pets.tsv"
    path.write_text("".join(f"{a}\t{b}\t{human}\n" for a, b, human in [*PAIRS, ("cat", "pet", "unsure")]))
    return path


def test_it_prints_json_writes_exports_and_records_the_run(wikirel, file, tiny, tmp_path):
    options = ["--measure", "fwlvsm", "--measure", "aspl", "--latex", tmp_path / "table.tex", "--json"]
    printed = json.loads(wikirel("benchmark", file, "--wiki", "tiny", *options).stdout)
    scores = {measure: tiny.score([("cat", "dog")], measure)[0] for measure in ("fwlvsm", "aspl")}
    assert printed["pairs"][0] == {"a": "cat", "b": "dog", "human": 8, "scores": scores}
    assert [line["line"] for line in printed["rejected"]] == [14]
    assert printed["results"]["aspl"]["scored"] == 11
    assert f"{printed['results']['aspl']['spearman']:.3f}" in (tmp_path / "table.tex").read_text()
    run = Run.objects.get()
    assert (run.as_json(), run.job.state, run.shared) == (printed, "done", False)


def test_documents_with_a_matrix_give_a_readable_table(wikirel, file, tmp_path):
    (tmp_path / "documents.txt").write_text("A cat and a dog.\nA tiger is a cat.\nA car on a road.\n")
    (tmp_path / "matrix.txt").write_text("1 0.8 0.1\n0 1 0.2\n0 0 1\n")
    options = ["--gold", tmp_path / "matrix.txt", "--measure", "matching", "--wiki", "tiny"]
    printed = wikirel("benchmark", tmp_path / "documents.txt", *options).stdout
    assert f"{Run.objects.get().results['matching']['pearson']:.3f} [" in printed


def test_a_word_measure_for_texts_is_refused(wikirel, file):
    result = wikirel("benchmark", file, "--wiki", "tiny", "--texts", "--measure", "fwlvsm", check=False)
    assert result.returncode
    assert "no text measure named 'fwlvsm'" in result.stderr
    assert not Run.objects.exists()


def test_it_writes_over_its_own_files_only(wikirel, file, tmp_path):
    def write(output, *more):
        return wikirel("benchmark", file, "--wiki", "tiny", "--csv", output, *more, check=False)

    pairs, notes = file.read_text(), tmp_path / "notes.csv"
    (tmp_path / "link.tsv").symlink_to(file)
    notes.write_text("mine")
    assert "is an input" in write(tmp_path / "link.tsv", "--overwrite").stderr
    assert "--overwrite" in write(notes).stderr
    assert (file.read_text(), notes.read_text(), Run.objects.count()) == (pairs, "mine", 0)
    assert write(notes, "--overwrite").returncode == write(notes).returncode == 0
    assert notes.read_text().startswith("dataset,")


def test_several_datasets_with_ones_own_systems(wikirel, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(
        "size = len\ndef lengths(pairs):\n    print('busy')\n    return [size(a) for a, _ in pairs]"
    )
    Path("glove.txt").write_text("cat 1 0\ndog 1 1\ntiger 3 1\nengine -1 0\n")
    Path("lists.txt").write_text("cat\n\ttiger\n\tdog\n\troad\ncar\n\tengine\n\tmilk\n")
    Path("documents.txt").write_text("A cat and a dog.\nA tiger is a cat.\nA car on a road.\n")
    Path("matrix.txt").write_text("1 0.8 0.1\n0 1 0.2\n0 0 1\n")
    datasets = [file, "ws353", "lists.txt", "documents.txt", "--gold", "matrix.txt"]
    systems = ["--scorer", "mine.py:lengths", "--vectors", "GloVe=glove.txt", "--wiki", "tiny"]
    runs = json.loads(wikirel("benchmark", *datasets, *systems, "--csv", "all.csv", "--json").stdout)
    assert [run["dataset"]["name"] for run in runs] == ["pets", "WS-353", "lists", "documents"]
    assert all(set(run["results"]) == {"ensemble", "lengths", "GloVe"} for run in runs)
    assert runs == [run.as_json() for run in Run.objects.order_by("pk")]
    [alone] = relatedness.benchmark("lists.txt", wiki="tiny", vectors={"GloVe": "glove.txt"})
    assert alone["results"]["ensemble"]["lists"] == runs[2]["results"]["ensemble"]["lists"]
    assert alone["pairs"][0]["scores"]["GloVe"] == runs[2]["pairs"][0]["scores"]["GloVe"]
