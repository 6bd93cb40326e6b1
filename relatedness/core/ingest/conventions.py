"""The naming customs by which wikis mark lists, disambiguation pages and housekeeping categories."""

import numpy as np

from relatedness.core.arrays.kernels import Mask
from relatedness.core.arrays.strings import Strings

LIST_PREFIXES = {
    "ar": ["قائمة"],
    "ca": ["Llista de", "Llista d'"],
    "cs": ["Seznam"],
    "da": ["Liste over"],
    "de": ["Liste der", "Liste von", "Liste des"],
    "el": ["Κατάλογος"],
    "es": ["Lista de"],
    "fa": ["فهرست"],
    "fi": ["Luettelo"],
    "fr": ["Liste de", "Liste des", "Liste du", "Liste d'"],
    "fur": ["Liste di", "Liste dai", "Liste des"],
    "id": ["Daftar"],
    "it": ["Lista di", "Lista dei", "Lista degli", "Lista delle"],
    "nb": ["Liste over"],
    "nl": ["Lijst van"],
    "pl": ["Lista"],
    "pt": ["Lista de", "Lista dos", "Lista das"],
    "ru": ["Список"],
    "sv": ["Lista över"],
    "uk": ["Список"],
    "vi": ["Danh sách"],
}

DISAMBIGUATION_TEMPLATES = """
    Disambig Disambiguation Dab Disamb Disambig-cleanup Hndis Geodis Numberdis Roaddis Schooldis Mathdab
    Hospitaldis Place_name_disambiguation Human_name_disambiguation TLAdisambig TLA 2LCdisambig 2CC 3CC 4CC
    2LC 3LC 4LC 2LA 4LA Begriffsklärung Homonymie Desambiguación Desambig Desambiguação Disambigua
    Disambiguazion Dp Ujednoznacznienie Förgrening Täsmennyssivu Rozcestník Неоднозначность Αποσαφήνιση Aimai
""".split()  # noqa: SIM905

HOUSEKEEPING_WORDS = """
    stub stubs wikipedia wikiproject template templates redirects disambiguation cleanup articles pages cs1
    npov hidden_categories tracking_categories
"""


def are_lists(titles: Strings, language: str) -> Mask:
    prefixes = ["List of", "Lists of", *LIST_PREFIXES.get(language, [])]
    return np.logical_or.reduce([titles.start_with(p if p.endswith("'") else f"{p} ") for p in prefixes])


def are_named_disambiguation(titles: Strings) -> Mask:
    return titles.end_with(" (disambiguation)")


def are_housekeeping(folded: Strings) -> Mask:
    """By a category's name alone: old dumps have no __HIDDENCAT__, and stub categories never do."""
    found = np.zeros(folded.size, np.bool_)
    for word in (word.replace("_", " ") for word in HOUSEKEEPING_WORDS.split()):
        alone = folded.start_with(word) & (folded.lengths() == len(word))
        found |= (
            alone | folded.start_with(f"{word} ") | folded.contains(f" {word} ") | folded.end_with(f" {word}")
        )
    return found
