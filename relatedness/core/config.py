"""Where the data folder is, and the parameters that shape the model. A build's manifest records them."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


def home() -> Path:
    if chosen := os.environ.get("WIKIREL_HOME"):
        return Path(chosen).expanduser().absolute()
    # PostgreSQL runs as an unprivileged user, who cannot enter root's home.
    if os.geteuid() == 0:
        return platformdirs.site_data_path("wikirel")
    return platformdirs.user_data_path("wikirel")


@dataclass(frozen=True)
class WordParameters:
    """Of the component "words". Where weights are added up, a word's own contexts weigh 1."""

    max_tokens: int = 50_000_000  # of running text; a larger wiki gives the openings of its articles
    min_opening: int = 300  # tokens; where that much of each is too much, ESA and LSA get the most linked
    max_texts: int = 1_000_000  # whose openings show which words go together
    max_lemmas: int = 200_000
    dimensions: int = 320
    context_words: int = 15_000  # the commonest words are the contexts, and the axes are fitted to them
    window: float = 17.0
    sentence_gap: float = 2.0  # the end of a sentence adds this to the distance between two words
    name_weight: float = 0.2  # of a use with a capital, which is probably part of a name
    name_context_weight: float = 0.5  # and of such a neighbour
    subsampling: float = 1e-4  # as in word2vec
    max_occurrences: int = 5_000  # of one word, read at even steps
    linear_association: float = 7.0  # up to this multiple of chance; beyond it, by its logarithm
    context_smoothing: float = 0.75  # or a rare neighbour would seem to tell too much
    damped_axes: int = 3  # the first axes tell only a word's broad kind; this one is halved
    frequency_power: float = 0.4  # a word shapes the axes by this power of its uses
    subword_weight: float = 0.3  # of the words that share runs of letters with it
    article_weight: float = 0.45  # of the articles that it names
    described_weight: float = 0.3  # of the names of the articles that it describes
    max_affixes: int = 100
    max_postings: int = 1_000  # articles for each word
    latent_dimensions: int = 300  # of LSA
    description_words: int = 32
    description_decay: float = 20.0  # a word this far into an article counts a quarter as much as the first
    category_weight: float = 1.0  # in a description, beside the article's text


@dataclass(frozen=True)
class ArticleParameters:
    """Of the component "articles"."""

    neighbour_weight: float = 0.6  # of its neighbours' descriptions, beside its own
    max_neighbours: int = 64
    text_under_word: float = 0.15  # beside a title of one word, whose vector has the article in it already
    text_under_phrase: float = 1.4  # beside a longer title
    related_namesake: float = 0.5  # the cosine from which two articles share more than their name


@dataclass(frozen=True)
class PhraseParameters:
    """Of the component "phrases"."""

    max_names: int = 400_000  # titles and labels that are read
    max_bytes: int = 20_000_000  # and text of the most linked articles
    modifier_share: float = 0.2  # a word that stands before another in this share of its uses goes with any
    name_modifier_share: float = 0.35  # the same, where one of the two usually has a capital
    coherence: float = 0.2  # and two words with this cosine go with each other


@dataclass(frozen=True)
class LinkerParameters:
    """Of the component "linker"."""

    opening: int = 1500  # bytes read of each sampled article
    names: int = 300_000  # titles and labels sampled, to learn how words are written
    paragraphs: int = 3000  # to which the weights are fitted
    stiffness: float = 30.0  # how strongly the weights are held to those that they start from


@dataclass(frozen=True)
class EnsembleParameters:
    """Of the component "calibration": how `ensemble` scores."""

    usage_weight: float = 1.0
    mention_weight: float = 0.3
    neighbour_weight: float = 0.25
    link_weight: float = 0.04
    links_only_link_weight: float = 0.1  # there, the neighbours weigh 1
    hubness_power: float = 0.2  # how much closeness is discounted among words that are close to many
    expansion_terms: int = 16  # the articles that use a text's words most join its own
    expansion_of_word: float = 2.0  # their weight, beside its own article
    expansion_of_phrase: float = 0.3
    articles_under_word: float = 0.4  # the weight of those articles' vectors, beside its words'
    articles_under_phrase: float = 1.4
    sibling_weight: float = 0.2  # of articles in the same categories, beside links, on a links-only wiki
    max_senses: int = 5
    sense_margin: float = 0.07  # how much better than the first a later sense must fit
    min_sense_fit: float = 0.5  # and how well in any case, on a wiki with words
    rare_sense_margin: float = 0.05  # and more for each e-fold that it is rarer
    bare_word_cost: float = 0.2  # so that an article which fits about as well is preferred, given words
    subject_weight: float = 0.3  # in texts, where the partners of words weigh the rest
    links_only_subject_weight: float = 0.5


@dataclass(frozen=True)
class EncoderParameters:
    """Of the component "encoder"."""

    model: str = ""  # a name on Hugging Face, or a folder; an English wiki needs none


@dataclass(frozen=True)
class EncodingParameters:
    """Of the component "encodings"."""

    template: str = "facts about {}"  # the default model reads a word better within a phrase
    other_template: str = "{}"  # for any other model or language, which a phrase may mislead
    article_tokens: int = 20  # of an article's title and definition
    damped_axes: int = 10
    # How many are encoded in advance. This sets the time of a build, and changes no score.
    words_per_article: float = 1.0
    max_words: int = 50_000
    max_articles: int = 100_000


@dataclass(frozen=True)
class HybridParameters:
    """Of the component "hybrid": how that measure scores."""

    encoder_share: float = 0.55  # of the spread of the evidence for terms
    links_only_encoder_share: float = 0.75
    article_weight: float = 0.4  # of the vector of a word's article, beside the word's own
    hubness_weight: float = 0.3  # the discount among things that are close to many, if the wiki lacks one
    linking_articles: int = 8  # that stand in for the article of a wanted term
    sense_margin: float = 0.05  # how much closer than the first a later sense must be
    # The wiki's share of the score of two texts rises with their length, since the model blurs long ones.
    short_text: int = 150  # characters
    long_text: int = 400
    short_text_share: float = 0.2
    long_text_share: float = 0.65
