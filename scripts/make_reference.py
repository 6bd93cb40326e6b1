"""Make the Python reference from the docstrings.

python scripts/make_reference.py > docs/reference.md
"""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from typing import Any

import relatedness
from relatedness.core import results
from relatedness.core.ingest.pipeline import COMPONENTS
from relatedness.core.wiki import Wiki

INTRODUCTION = """# Python reference

This page is made from the docstrings by `scripts/make_reference.py`. [Python](python.md) introduces it."""
RESULTS = (
    "Comparison Side Result Reason Term Sense Description Paths Route Ranked ClosePair Cluster Link Topic"
)


def public() -> dict[str, Any]:
    """The functions of the package and the methods of a wiki, by the names that users call them."""
    functions = {f"relatedness.{name}": getattr(relatedness, name) for name in relatedness.__all__}
    methods = {f"wiki.{name}": each for name, each in vars(Wiki).items() if not name.startswith("_")}
    return {name: each for name, each in (functions | methods).items() if not inspect.isclass(each)}


def described(name: str, function: Any) -> Iterator[str]:
    if callable(function):
        signature = inspect.signature(function)
        bare = [
            each.replace(annotation=each.empty)
            for each in signature.parameters.values()
            if each.name != "self"
        ]
        name += str(inspect.Signature(bare))
    yield f"### `{name}`"
    for paragraph in (inspect.getdoc(function) or "").split("\n\n"):
        heading, _, rest = paragraph.partition("\n")
        if heading == "Args:":
            yield re.sub(r"(?m)^    (\w+):", r"- `\1`:", rest.replace("\n        ", " "))
        else:
            yield " ".join(paragraph.split())


def fields(kind: type) -> Iterator[tuple[str, str, str]]:
    """Each field's name and default, and the comment beside it."""
    yield from re.findall(
        r"(?m)^    (\w+): [^=#\n]+?(?: = ([^#\n]+?))?(?:  # (.*))?$", inspect.getsource(kind)
    )


def reference() -> Iterator[str]:
    yield INTRODUCTION
    yield "## Functions and methods"
    for name, function in public().items():
        yield from described(name, function)
    yield "## Results"
    for name in RESULTS.split():
        kind = getattr(results, name)
        listed = [f"`{field}`" + f" ({comment})" * bool(comment) for field, _, comment in fields(kind)]
        inherited = "those of `Term`, " * (kind is results.Sense)
        yield f"**`{name}`:** {inherited}{', '.join(listed)}."
    yield "## Parameters"
    yield "`relatedness.build` sets these, and a wiki's manifest records them."
    for component in COMPONENTS:
        if dataclasses.fields(component.defaults):
            yield f"### `{component.name}`"
            rows = ["| `{}` | {} | {} |".format(*field) for field in fields(type(component.defaults))]
            yield "\n".join(["| parameter | default | note |", "|---|---|---|", *rows])


if __name__ == "__main__":
    print("\n\n".join(reference()))
