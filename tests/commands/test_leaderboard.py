import json

from tests.benchmarks import run_here, store


def test_it_writes_the_table_of_the_runs_that_an_account_sees(
    wikirel, transactional_db, install, tiny, django_user_model, tmp_path
):
    install(tiny)
    assert "No run on tiny" in wikirel("leaderboard", "--wiki", "tiny", check=False).stderr
    ann = django_user_model.objects.create_user("ann")
    run = run_here(store("From the shell"))
    run_here(store("Unpublished", owner=ann), owner=ann)

    files = ["--table", tmp_path / "table.md", "--figure", tmp_path / "figure.svg"]
    printed = wikirel(
        "leaderboard", "--wiki", "tiny", "--row", "aspl", "--statistic", "pearson", *files
    ).stdout
    assert printed == (tmp_path / "table.md").read_text()
    assert f"**{run.results['aspl']['pearson']:.3f}**" in printed
    assert "Unpublished" not in printed and "fwlvsm" not in printed
    assert "<svg" in (tmp_path / "figure.svg").read_text()
    entries = json.loads(wikirel("leaderboard", "--wiki", "tiny", "--user", "ann", "--json").stdout)
    assert {entry["dataset"] for entry in entries} == {"Unpublished"}
