"""Linking texts to articles. These need only the data folder, and start no server."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click

import relatedness
from relatedness.core import limits
from relatedness.core.evaluation.files.decoding import encoding_of
from relatedness.core.evaluation.files.json_lines import is_json_lines, read_records
from relatedness.core.linking.topics import topics_of
from wikirel_site.commands.common import json_option, print_json, print_table, wiki_option

CHUNK = limits.MB

jsonl_option = click.option(
    "--jsonl", is_flag=True, help='Each line is {"text": …}. Such a file is also known without this option.'
)


@click.command()
@click.argument("file", default="-")
@click.option("--names-only", is_flag=True, help="Leave out common nouns.")
@jsonl_option
@wiki_option
@json_option
def link(file: str, names_only: bool, jsonl: bool, wiki: str | None, as_json: bool) -> None:
    """Find the mentions in FILE, or on standard input, and the article that each means.

    For JSON Lines it prints each object again, with "links" added, as soon as it has been read.

    \b
    Example:
      echo "Aristotle wrote on astronomy and ethics in Athens." | wikirel link
    """
    opened = relatedness.open(wiki)
    if (links := _answer(file, jsonl, "links", lambda texts: opened.link(texts, names_only))) is None:
        return None
    if as_json:
        return print_json([each.as_json() for each in links])
    rows = [
        (each.start, each.end, " ".join(each.text.split()), _title(each), each.confidence) for each in links
    ]
    print_table(["start", "end", "text", "article", "confidence"], rows)


@click.command()
@click.argument("file", default="-")
@jsonl_option
@wiki_option
@json_option
def topics(file: str, jsonl: bool, wiki: str | None, as_json: bool) -> None:
    """Find the articles that the text in FILE, or on standard input, is about.

    For JSON Lines it prints each object again, with "topics" added.

    \b
    Example:
      echo "Aristotle wrote on astronomy and ethics in Athens." | wikirel topics
    """
    opened = relatedness.open(wiki)
    if (
        found := _answer(file, jsonl, "topics", lambda texts: list(map(topics_of, opened.link(texts))))
    ) is None:
        return None
    if as_json:
        return print_json([topic.as_json() for topic in found])
    rows = [(_title(topic), topic.confidence, ", ".join(topic.phrases)) for topic in found]
    print_table(["title", "confidence", "written as"], rows)


def _answer(
    file: str, jsonl: bool, key: str, find: Callable[[list[str]], list[list[Any]]]
) -> list[Any] | None:
    """What is found in a file of one text. For JSON Lines it is printed instead, line by line."""
    with click.open_file(file, "rb") as stream:
        chunks: Iterator[bytes] = iter(partial(stream.read1, CHUNK), b"")  # type: ignore[attr-defined]
        head = next(chunks, b"")
        if not (jsonl or file.lower().endswith((".jsonl", ".ndjson")) or is_json_lines(head)):
            data = head + stream.read(limits.LINKED_CHARACTERS)
            limits.check(len(data), limits.LINKED_CHARACTERS, "bytes in one text")
            return find([data.decode(encoding_of(data), "replace")])[0]
        for records in read_records(head, chunks):
            lines = (
                json.dumps(record | {key: [each.as_json() for each in found]}) + "\n"
                for (_, record), found in zip(
                    records, find([record["text"] for _, record in records]), strict=True
                )
            )
            click.echo("".join(lines), nl=False)
    return None


def _title(found: Any) -> str:
    if found.title is None:
        return "(not in this wiki)"
    return found.title if found.has_article else f"{found.title} (no article)"
