"""Questions about one term or two. They need only the data folder, and start no server."""

from dataclasses import asdict
from itertools import pairwise

import click

import relatedness
from relatedness import schemas
from relatedness.core.results import Reason, Route, Side
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_signals,
    print_table,
    printable,
    wiki_option,
)


@click.command()
@click.argument("a")
@click.argument("b")
@wiki_option
@measures_option
@json_option
def compare(a: str, b: str, wiki: str | None, measures: tuple[str, ...], as_json: bool) -> None:
    """Score how related two terms are, from 0 to 1.

    A term is a word or a phrase. [[Title]] or an article's address pins that article.

    \b
    Example:
      wikirel compare Aristotle Athens --measure ensemble --measure fwlvsm
    """
    comparison = relatedness.open(wiki).compare(a, b, measures)
    if as_json:
        return print_json(comparison.as_json())
    results = comparison.results
    rows = [(name, r.score, r.a and r.a.title, r.b and r.b.title) for name, r in results.items()]
    print_table(["measure", "score", f"{a} as", f"{b} as"], rows)
    for name in ("hybrid", "ensemble"):
        if name in results and results[name].score != 1:
            print_signals(name, results[name].details)
    notes = [result.reason for result in results.values()] + [_note(comparison.a), _note(comparison.b)]
    for note in dict.fromkeys(filter(None, notes)):
        click.echo(printable(note))
    if comparison.result.score is not None:
        _print_reasons(comparison.reasons)


def _print_reasons(reasons: list[Reason]) -> None:
    click.echo("\nWhy:")
    for reason in reasons:
        click.echo(printable(f"- {reason.text}"))
        if reason.quote:
            click.echo(printable(f"  “{reason.quote}”" + (f" {reason.url}" if reason.url else "")))


def _note(side: Side) -> str | None:
    if side.suggestions:
        return f"For “{side.text}”, try: {', '.join(term.title for term in side.suggestions)}."
    if side.sense and not side.sense.has_article:
        return f"{side.title} has no article, and is known only by the links to it."
    return (
        f"“{side.text}” redirects to {side.title}." if side.sense and side.sense.via == "redirect" else None
    )


@click.command()
@click.argument("a")
@click.argument("b")
@wiki_option
@click.option("--limit", default=1, show_default=True, help="How many of the shortest paths to give.")
@json_option
def path(a: str, b: str, wiki: str | None, limit: int, as_json: bool) -> None:
    """Find the shortest chain of links from A to B, and from B to A.

    \b
    Example:
      wikirel path Aristotle "Albert Einstein" --limit 3
    """
    found = schemas.paths(relatedness.open(wiki), a, b, limit)
    if as_json:
        return print_json(asdict(found))
    rows = _route_rows("forward", found.details.forward) + _route_rows("backward", found.details.backward)
    print_table(["direction", "links", "paths", "path"], rows)
    steps = {
        (source, target): sentence
        for route in filter(None, [found.details.forward, found.details.backward])
        for titles, sentences in zip(route.paths, route.sentences, strict=True)
        for (source, target), sentence in zip(pairwise(titles), sentences, strict=True)
        if sentence
    }
    for (source, target), sentence in steps.items():
        click.echo(printable(f"{source} → {target}: “{sentence}”"))


def _route_rows(direction: str, route: Route | None) -> list[tuple[object, ...]]:
    if not route:
        return [(direction, None, 0, "no path")]
    return [(direction, route.length, f"{route.count:,}", " → ".join(titles)) for titles in route.paths]


@click.command()
@click.argument("terms", metavar="TERM...", nargs=-1, required=True)
@wiki_option
@measures_option
@click.option("--top", default=10, show_default=True, metavar="K", help="How many to give.")
@click.option(
    "--include",
    multiple=True,
    metavar="KIND",
    help="articles (the default), words, or names: the other names of the term. Can be repeated.",
)
@click.option("--dates", is_flag=True, help="Give years and dates too.")
@json_option
def related(
    terms: tuple[str, ...],
    wiki: str | None,
    measures: tuple[str, ...],
    top: int,
    include: tuple[str, ...],
    dates: bool,
    as_json: bool,
) -> None:
    """List what is most related to a term, or to several together, ranked by the first measure.

    \b
    Example:
      wikirel related Algebra --top 5
    """
    opened = relatedness.open(wiki)
    names = opened.or_default(measures)
    found = schemas.related(opened, terms, names, top, include, dates)
    if as_json:
        return print_json(list(map(asdict, found)))
    print_table(["title", *names], [(each.title, *each.scores.values()) for each in found])
    if not opened.measures[names[0]].candidates:
        click.echo(f"{names[0]} has no search of its own: it ranked the articles that other measures found.")


@click.command()
@click.argument("term")
@wiki_option
@json_option
def senses(term: str, wiki: str | None, as_json: bool) -> None:
    """List what a word or phrase may mean, likeliest first.

    \b
    Example:
      wikirel senses apple
    """
    found = relatedness.open(wiki).senses(term)
    if as_json:
        return print_json(list(map(asdict, found)))
    rows = [
        (
            f"{s.title} ({s.wikidata})" if s.wikidata else s.title,
            s.via,
            s.uses,
            s.in_links,
            "yes" if s.has_article else "no",
            s.definition,
        )
        for s in found
    ]
    if rows:
        print_table(["title", "matched as", "uses", "links in", "article", "definition"], rows)
    else:
        click.echo(printable(f"No title, redirect or link label in this wiki matches “{term}”."))
