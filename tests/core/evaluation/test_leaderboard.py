import csv
import io
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

import relatedness
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reports.exports import results_table
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.evaluation.statistics.analysis import analyse

HUMAN = np.random.default_rng(0).normal(size=200)
NOISE = {"good": 0.3, "close": 0.31, "poor": 3.0}
AWKWARD = r"R&D_100% {\x} #1 $a^2$ ~[b]* <i>|=猫 ąð ρ"


def record(name="Pets", noise=NOISE, key="", owner=None):
    scores = {
        system: Scoring(HUMAN + size * np.random.default_rng(round(size * 100)).normal(size=len(HUMAN)))
        for system, size in noise.items()
    }
    items = list(map(str, range(len(HUMAN))))
    results, analysis = analyse(Judgements(items, [f"{item}b" for item in items], HUMAN), scores)
    results = {system: result | {"outside": bool(owner)} for system, result in results.items()}
    dataset = {"name": name, "checksum": name, "key": key, "pairs": len(HUMAN)}
    return {"dataset": dataset, "wiki": None, "owner": owner, "results": results, "tests": analysis["tests"]}


def standings(table):
    return {row.label: row.cells[0].standing for row in table.rows}


def test_the_best_is_bold_and_only_what_a_test_found_worse_is_marked():
    table = relatedness.leaderboard([run := record()])
    best, second = sorted(["good", "close"], key=lambda name: -run["results"][name]["spearman"])
    assert list(standings(table).items()) == [(best, "best"), (second, "tied"), ("poor", "worse")]
    high, low = (f"{run['results'][name]['spearman']:.3f}" for name in (best, "poor"))
    assert f"**{high}**" in table.markdown() and f"{low}†" in table.markdown()
    assert rf"$\mathbf{{{high}}}$" in table.latex() and rf"${low}$\rlap{{$^\dagger$}}" in table.latex()
    rows = {row["system"]: row for row in csv.DictReader(io.StringIO(table.csv()))}
    assert (float(rows["poor"]["Pets"]), rows["poor"]["Pets standing"]) == (
        run["results"]["poor"]["spearman"],
        "worse",
    )


def test_a_test_counts_only_for_the_figures_that_it_was_made_on():
    rerun = record(noise={"good": 0.1})
    assert standings(relatedness.leaderboard([rerun, record()]))["poor"] == "untested"
    same_again = record(noise={"good": 0.3})
    table = relatedness.leaderboard([same_again, record()], systems=["poor", "good"])
    assert list(standings(table).items()) == [("poor", "worse"), ("good", "best")]


def test_two_people_s_systems_of_one_name_each_have_a_row():
    runs = [record(noise={"mine": 3.0}, owner="bob"), record(noise={"mine": 0.3}, owner="ann")]
    assert standings(relatedness.leaderboard(runs)) == {"mine (ann)": "best", "mine (bob)": "untested"}


def test_columns_intervals_and_published_figures_are_chosen():
    runs = [record(), record("WordSim", {"fwlvsm": 1.0}, "ws353")]
    plain = relatedness.leaderboard(runs).markdown()
    assert "[0." not in plain and "(0.65)" not in plain
    table = relatedness.leaderboard(runs, datasets=["ws353"], intervals=True, published=True).markdown()
    low, high = runs[1]["results"]["fwlvsm"]["views"]["all"]["intervals"]["spearman"]
    assert f"[{low:.3f}, {high:.3f}] (0.65)" in table and "Wikipedia Miner" in table
    assert "Pets" not in table and "poor" not in table
    with pytest.raises(NotFound, match="no system named god; they have good"):
        relatedness.leaderboard(runs, systems=["god"])


def test_the_figure_is_a_column_wide_at_300_dpi_and_dark_on_white(tmp_path):
    table = relatedness.leaderboard([record(), record("$a^ _b$", {"_mine": 1.0})], intervals=True)
    table.save(tmp_path / "figure.png")
    image = Image.open(tmp_path / "figure.png")
    assert (image.width, round(image.info["dpi"][0]), image.getpixel((0, 0))) == (1050, 300, (255,) * 4)
    assert "_mine" in [text.get_text() for text in table.figure().legends[0].texts]
    with pytest.raises(Refusal, match="should end in"):
        table.save(tmp_path / "figure.docx")


def compiled(table, folder, packages):
    """What pdflatex says of a paper with the table."""
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")
    table.save(folder / "table.tex")
    paper = r"\documentclass{article}\usepackage{%s}\begin{document}\input{table}\end{document}"
    (folder / "paper.tex").write_text(paper % packages)
    for _ in range(2):  # The second pass reads the captions back.
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1000:]
    return done.stdout


def test_pdflatex_compiles_the_table_whatever_the_names(tmp_path):
    latin = "".join(map(chr, range(0xA0, 0x180)))
    run = record(AWKWARD, {AWKWARD: 0.3, "[first]": 3.0, latin: 1.0, "fwlvsm": 1.0}, "ws353")
    runs = [run | {"dataset": run["dataset"] | {"checksum": copy}} for copy in range(9)]
    compiled(relatedness.leaderboard(runs, intervals=True, published=True), tmp_path, "booktabs")
    assert (tmp_path / "table.tex").read_text().count(r"\begin{tabular}") == 2


def test_a_wide_table_stays_on_the_page(tmp_path):
    table = relatedness.leaderboard([record(f"Dataset {number}") for number in range(8)], intervals=True)
    assert "Overfull" not in compiled(table, tmp_path, "booktabs,graphicx")


def test_one_run_s_table_has_the_marks_too():
    run = record() | {"wiki": {"name": "tiny", "checksum": ""}, "version": "", "id": 1, "seed": 0}
    lines = {line.split()[0]: line for line in results_table(run).splitlines()}
    assert [lines[name].count("dagger") for name in NOISE] == [0, 0, 4]
