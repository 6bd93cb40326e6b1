"""From the odds that an editor would link a mention to the chance that a link is right."""

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.linking.linker.aliases import IS_VARIANT, OWN_NAME
from relatedness.core.linking.linker.features import Candidates
from relatedness.core.linking.linker.model import odds
from relatedness.core.linking.linker.spelling import LOWER

# Editors leave much unlinked that is right, and link the parts of compounds, so the wiki cannot teach these.
# bench.linker_weights fits them to marked texts: for names, and for other mentions.
CALIBRATION = np.array(
    [
        [0.1, 0.95],  # bias
        [1.0, 1.0],  # the log odds of a link
        [0.8, 0.4],  # the log of the candidate's share of it
        [0.0, 0.7],  # a noun on its own, and the term's own name
        [0.0, -0.9],  # part of a compound
        [0.0, -0.65],  # after another word
        [0.5, 0.4],  # its case fits the term
        [-0.1, -0.55],  # it is in doubt whether it is a name
    ]
).T
UNKNOWN_NAME = 0.9  # how often a name that matches nothing has no article indeed


def confidences(candidates: Candidates) -> Array:
    """The chance of each candidate. What is left of 1 for a mention is the chance that none is right."""
    own = odds(CALIBRATION, evidence(candidates), candidates.name_chance)
    return own / (1 + candidates.totals(own))


def evidence(candidates: Candidates) -> Array:
    """A row for each of the things that `CALIBRATION` weighs."""
    mentions, words, features = candidates.mentions, candidates.mentions.words, candidates.features()
    firsts, lasts = mentions.firsts[candidates.owners], mentions.ends[candidates.owners] - 1
    is_noun = candidates.linker.counts.is_noun[words.entries] & ~words.is_stop
    is_head = is_noun & (words.tokens.shapes == LOWER) & (words.name_chance < 0.5)
    is_modifier = is_head.copy()
    is_modifier[mentions.ends[mentions.phrases < 0] - 1] = True
    in_compound = words.tokens.after(is_modifier)[firsts] | words.tokens.before(is_head)[lasts]
    is_alone = (candidates.ways & (OWN_NAME | IS_VARIANT) > 0) & is_noun[lasts] & ~in_compound
    named = features["after a word"], features["case fits"]
    doubt = 4 * candidates.name_chance * (1 - candidates.name_chance)
    return np.array(
        [features["bias"], *np.log(candidates.chances(features)), is_alone, in_compound, *named, doubt]
    )
