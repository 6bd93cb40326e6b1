"""Fit the numbers that the linker brings with it.

Its starting weights are learnt from WIKI, a whole wiki with its text, and from LINKS_ONLY, the same dump
ingested with --links-only, and are written to starting_weights.json. --marked prints its CALIBRATION.
"""

import json
from pathlib import Path

import click
import numpy as np

import relatedness
from relatedness.core.evaluation.marked_texts import read_marked_texts
from relatedness.core.linking.linker import confidence, links, training
from relatedness.core.linking.linker.model import Weights
from relatedness.core.linking.linker.short_forms import full_names
from relatedness.core.storage.progress import silent

PARAGRAPHS = 20_000
STIFFNESS = 5.0


def starting_weights(index, counted, paragraphs):
    """Fitted twice from nothing, since coherence rests on the weights of the other features."""
    linker = training.gather(index, counted, training.LinkerParameters(), silent)
    linker = linker._replace(weights=Weights(*np.zeros((2, 2, 100), np.float32)))
    names = list(training.examples(index, linker, paragraphs.sample(10)).features())
    nothing = Weights(*np.zeros((2, 2, len(names)), np.float32))
    guess = training.fitted(index, linker._replace(weights=nothing), paragraphs.sample(2000), STIFFNESS)
    weights = training.fitted(index, guess, paragraphs.sample(PARAGRAPHS), STIFFNESS).weights
    return dict(zip(names, np.concatenate(weights).T.astype(float).round(2).tolist(), strict=True))


def calibration(index, marked):
    """Fitted to the mentions that overlap a marked one."""
    candidates = links.read_candidates(index, [each.text for each in marked])
    mentions, evidence = candidates.mentions, confidence.evidence(candidates)
    meant = full_names(mentions, candidates.linker.phrases, candidates.linker.proper)
    examples = []
    spans = zip(mentions.text, *links.character_spans(mentions), strict=True)
    for mention, (text, start, end) in enumerate(spans):
        if titles := {mark.title for mark in marked[text].mentions if mark.start < end and start < mark.end}:
            own = range(*candidates.offsets[meant[mention] : meant[mention] + 2])
            right = next((each for each in own if index.title(candidates.terms[each]) in titles), None)
            examples += [(mention, each, each == right) for each in own]
    groups, chosen, are_right = np.array(examples).T
    name = candidates.name_chance[chosen]
    rows = np.concatenate([evidence[:, chosen] * name, evidence[:, chosen] * (1 - name)]).T.astype(np.float32)
    start = np.zeros((2, len(evidence)))
    start[:, 1:3] = 1
    return training.fit_logit(rows, groups, are_right > 0, start, 2, may_abstain=True, tolerance=0.01)


@click.command(help=__doc__)
@click.argument("wiki")
@click.argument("links_only", required=False)
@click.option("--marked", multiple=True, type=click.Path(exists=True, path_type=Path))
def main(wiki, links_only, marked):
    index = relatedness.open(wiki).index
    if marked:
        print(
            calibration(
                index, [text for path in marked for text in read_marked_texts(path.read_bytes())]
            ).T.round(2)
        )
    if links_only:
        paragraphs = training.read_paragraphs(index, training.LinkerParameters().opening)
        none = paragraphs.sample(0)
        cases = {
            "text": (index, paragraphs),
            "words": (index, none),
            "links": (relatedness.open(links_only).index, none),
        }
        blocks = []
        for data, case in cases.items():
            rows = (
                f'  "{name}": {json.dumps(row)}' for name, row in starting_weights(*case, paragraphs).items()
            )
            blocks.append(f' "{data}": {{\n' + ",\n".join(rows) + "\n }")
        training.STARTING_WEIGHTS.write_text("{\n" + ",\n".join(blocks) + "\n}\n")


if __name__ == "__main__":
    main()
