import json
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from wikirel_site.cli import main


@pytest.fixture
def run(tiny, install, tmp_path, monkeypatch):
    install(tiny)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cats.txt").write_text("The cat and the tiger drink milk in a café.", "cp1252")
    (tmp_path / "cars.txt").write_text("A car with an engine on the road.", "utf-16")

    def run(line, input=None):
        return CliRunner().invoke(main, [*shlex.split(line), "--wiki", "tiny"], input, catch_exceptions=False)

    return run


def test_compare(run, tiny):
    found = json.loads(run("compare automobile road --measure fwlvsm --measure aspl --json").stdout)
    assert (found["a"]["title"], found["b"]["title"]) == ("Car", "Road")
    assert found["scores"] == {"fwlvsm": tiny.score([("Car", "Road")], "fwlvsm")[0], "aspl": 0.5}
    assert json.loads(run("compare cat qqq --json").stdout)["scores"] == {"ensemble": None}
    assert "try: Tiger" in run("compare cat tigre").stdout


def test_the_ensemble_shows_what_its_score_is_made_of(run, tiny):
    usage = tiny.compare("cat", "dog").results["ensemble"].details["usage"]
    assert f"ensemble = usage {usage:.3f} + " in run("compare cat dog").stdout
    assert "ensemble =" not in run("compare cat qqq").stdout + run("compare cat dog --measure wlm").stdout
    found = json.loads(run("compare-texts cats.txt - --json", "dogs").stdout)
    assert sum(found["signals"].values()) == pytest.approx(found["scores"]["ensemble"])
    assert f"partners {found['signals']['partners']:.3f}" in run("compare-texts cats.txt -", "dogs").stdout


def test_path(run):
    found = json.loads(run("path Cat Jungle --json").stdout)
    assert (found["forward"], found["backward"]) == (["Cat", "Tiger", "Jungle"], None)
    table = run("path Cat Jungle").stdout
    assert "Cat → Tiger → Jungle" in table and "no path" in table


def test_related_ranks_by_the_first_measure(run, tiny):
    found = json.loads(run("related cat --measure fwlvsm --measure aspl --top 2 --json").stdout)
    assert [(each["title"], each["score"]) for each in found] == tiny.related("cat", "fwlvsm", 2)
    assert found[0]["scores"]["aspl"] == tiny.score([("cat", found[0]["title"])], "aspl")[0]


def test_senses(run):
    assert [sense["title"] for sense in json.loads(run("senses jaguar --json").stdout)] == [
        "Jaguar",
        "Jaguar Cars",
    ]
    assert "Jaguar Cars" in run("senses jaguar").stdout


@pytest.mark.parametrize(
    "pairs", ["Car\tRoad\ncat\tqqq", "Car Road\ncat qqq\n", ",word1,word2,x\n0,Car,Road,1\n1,cat,qqq,2"]
)
def test_score(run, pairs):
    assert run("score --measure aspl", pairs).stdout == "a\tb\taspl\nCar\tRoad\t0.500000\ncat\tqqq\t\n"
    found = json.loads(run("score --measure aspl --json", pairs).stdout)
    assert [pair["scores"]["aspl"] for pair in found] == [0.5, None]


def test_score_keeps_a_line_for_a_row_that_it_cannot_read(run):
    result = run("score --measure aspl", "#tag,dog\nWashington, D.C.,city\nCar,Road\n")
    assert result.stdout.splitlines()[1:] == [
        "#tag\tdog\t",
        "Washington | D.C. | city\t\t",
        "Car\tRoad\t0.500000",
    ]
    assert "Line 2 has no score: it has 3 cells" in result.stderr
    assert "3 cells" in json.loads(run("score --json", "a,b\nc,d,e").stdout)[1]["rejected"]


def test_score_answers_while_its_input_is_open_and_without_django(run):
    program = "import sys; sys.modules['django'] = None; from wikirel_site.cli import main; main()"
    command = [sys.executable, "-c", program, "score", "--wiki", "tiny", "--measure", "aspl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Car,Road", file=process.stdin, flush=True)
        assert [process.stdout.readline() for _ in range(2)] == ["a\tb\taspl\n", "Car\tRoad\t0.500000\n"]


def test_matrix(run):
    found = json.loads(run("matrix Car --file - --measure aspl --json", "Road\n\nqqq\n").stdout)
    assert found["scores"] == [[1, 0.5, None], [0.5, 1, None], [None] * 3]
    for asked, pasted in [("--file -", "1. Car\n2. Road"), ("--file -", "Car, Road"), ("'Car, Road'", None)]:
        assert json.loads(run(f"matrix {asked} --json", pasted).stdout)["terms"] == ["Car", "Road"]
    assert "\n=1" not in run("matrix Car =1 --csv").stdout
    assert "\x1b" not in run("matrix Car \x1b[2Jx").stdout


def test_texts(run, tiny):
    found = json.loads(run("compare-texts cats.txt - --measure overlap --json", "café cat").stdout)
    expected = tiny.compare_texts("The cat and the tiger drink milk in a café.", "café cat", "overlap")
    assert found == {"scores": {"overlap": expected}, "signals": {}, "measure": "overlap"} and expected > 0
    assert "matching" in run("compare-texts cats.txt cars.txt --measure matching").stdout
    assert {topic["title"] for topic in json.loads(run("topics cars.txt --json").stdout)} == {
        "Car",
        "Engine",
        "Road",
    }
    assert "Engine" in run("topics cars.txt").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare cat dog --measure nonsense", "no measure"),
        ("path cat qqq", "not in this wiki"),
        ("related cat --top 0", "at least one"),
        ("senses " + "x" * 501, "limit is 500"),
        ("score cars.txt --encoding utf-8", "--encoding"),
        ("matrix", "Give some terms"),
        ("topics missing.txt", "missing.txt"),
    ],
)
def test_a_refusal_is_one_sentence(run, line, cause):
    result = run(f"{line} --json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_link_gives_places_in_the_file_as_it_is(run, tmp_path):
    text = "Cafe\u0301\x07 and\r\na tiger, with Zed Quux."
    (tmp_path / "odd.txt").write_bytes(text.encode())
    found = json.loads(run("link odd.txt --json").stdout)
    assert [(text[each["start"] : each["end"]], each["title"]) for each in found] == [
        ("Cafe\u0301", "Café"),
        ("tiger", "Tiger"),
        ("Zed Quux", None),
    ]
    assert "not in this wiki" in run("link odd.txt --names-only").stdout
    assert json.loads(run("link --json", input="").stdout) == []


@pytest.mark.parametrize(
    ("command", "key"), [("link --jsonl", "links"), ("link", "links"), ("topics", "topics")]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_are_answered_line_by_line(run, command, key, encoding):
    lines = '{"id": 1, "text": "A tiger in a café"}\r\n\r\n{"text": ""}\r{"text": "a car"}'
    found = list(map(json.loads, run(command, input=lines.encode(encoding)).stdout.splitlines()))
    assert [[each["title"] for each in line.pop(key)] for line in found] in (
        [["Tiger", "Café"], [], ["Car"]],
        [["Café", "Tiger"], [], ["Car"]],
    )
    assert found == [{"id": 1, "text": "A tiger in a café"}, {"text": ""}, {"text": "a car"}]


@pytest.mark.parametrize(
    ("bad", "cause"), [(b"{", "not JSON"), (b'{"body": "x"}', 'no "text"'), (b'{"text": "\xe9"}', "UTF-8")]
)
def test_a_bad_line_is_named_after_those_before_it_are_answered(run, bad, cause):
    done = run("link --jsonl", input=b'{"text": "a car"}\n' + bad)
    assert (done.exit_code, len(done.stdout.splitlines())) == (1, 1)
    assert done.stderr.startswith("Line 2") and cause in done.stderr


def test_a_line_is_answered_before_the_next_comes(run):
    command = [sys.executable, "-m", "wikirel_site", "link", "--jsonl", "--wiki", "tiny"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"text": "a tiger"}\n')
        assert json.loads(process.stdout.readline())["links"][0]["title"] == "Tiger"


def test_a_file_named_as_json_lines_is_never_one_text(run, tmp_path):
    (tmp_path / "all.jsonl").write_text('[{"text": "a car"}]')
    assert 'Line 1 has no "text"' in run("topics all.jsonl").stderr
