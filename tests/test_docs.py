"""The manual's examples run, on the sample wiki.

Every `wikirel` line must at least parse. Those that would change the installation, or that need
a wiki or a file which only the reader has, are not run.
"""

import doctest
import inspect
import json
import re
import shlex
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from relatedness.core.evaluation.catalogue import DATA
from relatedness.models.accounts import ApiToken
from scripts.make_reference import public, reference
from wikirel_site.cli import MODULES, main

CHECKOUT = Path(__file__).parent.parent
PAGES = sorted([*CHECKOUT.glob("README.md"), *CHECKOUT.glob("docs/*.md")])
SAFE = {
    "compare",
    "path",
    "related",
    "senses",
    "score",
    "matrix",
    "rank",
    "embed",
    "closest-pairs",
    "cluster",
    "compare-texts",
    "topics",
    "link",
    "benchmark",
}
SITE = "http://127.0.0.1:8000"
COMMAND = re.compile(r"(?:(?P<feed>(?:echo|printf|cat) .*) \| )?(?:wikirel|\./run) (?P<rest>.*)", re.DOTALL)


@pytest.fixture(scope="module")
def sample(ingested):
    return ingested(DATA / "sample-wiki.xml.bz2", name="sample")


@pytest.fixture
def reader(sample, install, transactional_db, tmp_path, monkeypatch):
    """A new user's state: the sample is loaded, and the folder has the project's data files."""
    install(sample)
    (tmp_path / "relatedness").mkdir()
    (tmp_path / "relatedness/data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)


def bash(line):
    return subprocess.run(["bash", "-c", line], check=True, capture_output=True, text=True).stdout


def try_command(feed, rest):
    name, *arguments = shlex.split(re.split(r" [|>&]", rest)[0], comments=True) or ["serve"]
    if name in ("test", "set-up", "--help"):
        return
    assert name in MODULES, rest
    command = main.get_command(click.Context(main), name)
    if "--help" not in arguments:
        command.make_parser(click.Context(command)).parse_args(list(arguments))
    files = [word for word in arguments if re.search(r"\.(csv|tsv|txt|cor|xlsx|jsonl)$", word)]
    other_wiki = "--wiki" in arguments and arguments[arguments.index("--wiki") + 1] != "sample"
    if name in SAFE and not other_wiki and (not files or Path(files[0]).exists()):
        result = CliRunner().invoke(main, [name, *arguments], feed and bash(feed), catch_exceptions=False)
        assert result.exit_code == 0 and result.stdout, (rest, result.stderr)


def try_shell(block, request):
    for line in re.sub(r"^\$ |\\\n", "", block, flags=re.MULTILINE).splitlines():
        if command := COMMAND.fullmatch(line.strip()):
            try_command(**command.groupdict())
        elif line.startswith(("echo ", "printf ")) and re.search(r"> \w+\.\w+$", line):
            bash(line)
        elif line.startswith("curl ") and f"{SITE}/api/" in line:
            token = ApiToken.issue(request.getfixturevalue("admin_user"), name="docs")
            line = line.replace(SITE, request.getfixturevalue("live_server").url)
            answer = json.loads(bash(f"TOKEN={token}; {line}"))
            assert answer and "error" not in answer, line


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_of_a_page(page, reader, request):
    names = {}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if language in ("sh", "bash", "console"):
            try_shell(block, request)
        elif language == "python":
            exec(block, names)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            )
            names = example.globs


def test_every_command_shows_an_example(reader):
    for name in MODULES:
        examples = CliRunner().invoke(main, [name, "--help"]).stdout.partition("Example")[2]
        assert f"wikirel {name}" in examples
        try_shell(examples, None)


def test_the_reference_is_that_of_the_docstrings():
    assert (CHECKOUT / "docs/reference.md").read_text() == "\n\n".join(reference()) + "\n"


@pytest.mark.parametrize("name", public())
def test_a_public_function_describes_its_parameters(name):
    function = public()[name]
    parameters = inspect.signature(function).parameters.keys() - {"self"} if callable(function) else set()
    assert set(re.findall(r"(?m)^    ([a-z_]+): ", inspect.getdoc(function))) == parameters
