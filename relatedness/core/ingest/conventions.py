"""The customs by which wikis mark lists, disambiguation pages and housekeeping categories.

They stand in for what a dump's companion files would say. No file says what is a list.
"""

import re

import numpy as np

from relatedness.core.arrays.kernels import Mask
from relatedness.core.arrays.strings import Strings

ENGLISH_LISTS = ["List of", "Lists of"]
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
    "sr": ["Списак"],
    "sv": ["Lista över"],
    "uk": ["Список"],
    "vi": ["Danh sách"],
}
LIST_SUFFIXES = {
    "ja": ["一覧"],
    "ko": ["목록"],
    "tr": [" listesi"],
    "hu": [" listája"],
    "zh": ["列表", "一覽", "一览"],
}
PROSE_LINE = re.compile(r"^(?![*#|!{:;= ]).*[.。].*", re.MULTILINE)
# The share of running text from which a page is an article, though its title is like a list's.
PROSE_OF_ARTICLE, PROSE_OF_NAMED_ARTICLE = 0.75, 0.15

DISAMBIGUATION_TEMPLATES = """
    Disambig Disambiguation Dab Disamb Disambig-cleanup Hndis Geodis Numberdis Roaddis Schooldis Mathdab
    Hospitaldis Place_name_disambiguation Human_name_disambiguation TLAdisambig TLA 2LCdisambig 2CC 3CC 4CC
    2LC 3LC 4LC 2LA 4LA Begriffsklärung Homonymie Desambiguación Desambig Desambiguação Disambigua
    Disambiguazion Dp Ujednoznacznienie Förgrening Täsmennyssivu Rozcestník Неоднозначность Αποσαφήνιση Aimai
    Многозначность Неоднозначність Вишезначна_одредница Desambiguació Trang_định_hướng Định_hướng 曖昧さ回避
    消歧义 消歧義 동음이의 Anlam_ayrımı توضيح ابهام‌زدایی
""".split()  # noqa: SIM905
DISAMBIGUATION_QUALIFIERS = {
    "ca": ["desambiguació"],
    "cs": ["rozcestník"],
    "de": ["Begriffsklärung"],
    "es": ["desambiguación"],
    "fr": ["homonymie"],
    "it": ["disambigua"],
    "ja": ["曖昧さ回避"],
    "nl": ["doorverwijspagina"],
    "pl": ["ujednoznacznienie"],
    "pt": ["desambiguação"],
    "ru": ["значения"],
    "uk": ["значення"],
    "vi": ["định hướng"],
    "zh": ["消歧义", "消歧義"],
}

# A category is for housekeeping if its name has one of these words, and matches the word's pattern.
STUBS = {"stub": r"\bstubs?\b"}
MAINTAINED = (
    r"\b(all|good|featured|protected|spoken|complex) .*\b(articles|pages)\b"
    r"|\b(articles|pages) (with|without|to|that|which|where|in need|for|from|by|[a-z]+(ing|ed|ly))\b"
)
HOUSEKEEPING = (
    STUBS
    | {word: rf"\b{word}s?\b" for word in ("wikiproject", "template", "redirects", "disambiguation")}
    | {
        word: rf"\b{word}\b"
        for word in ("cleanup", "cs1", "npov", "hidden categories", "tracking categories")
    }
    | {"wikipedia": "^wikipedia ", "articles": MAINTAINED, "pages": MAINTAINED}
)


def are_named_lists(titles: Strings, language: str) -> Mask:
    prefixes = ENGLISH_LISTS + LIST_PREFIXES.get(language, [])
    return np.logical_or.reduce(
        [titles.start_with(prefix if prefix.endswith("'") else f"{prefix} ") for prefix in prefixes]
        + [
            titles.end_with(suffix) | titles.contains(f"{suffix} (")
            for suffix in LIST_SUFFIXES.get(language, [])
        ]
    )


def are_lists(titles: Strings, texts: Strings, language: str) -> Mask:
    """Outside English, a film or a party may be named like a list: "Список Шиндлера" has running text."""
    found = are_named_lists(titles, language)
    for page in np.flatnonzero(found & ~are_named_lists(titles, "en")).tolist():
        text, words = texts.text(page), titles.text(page).split()
        names_someone = len(words) > 1 and words[1].istitle()
        least = PROSE_OF_NAMED_ARTICLE if names_someone else PROSE_OF_ARTICLE
        found[page] = sum(map(len, PROSE_LINE.findall(text))) <= least * len(text)
    return found


def are_named_disambiguation(titles: Strings, language: str) -> Mask:
    qualifiers = ["disambiguation", *DISAMBIGUATION_QUALIFIERS.get(language, [])]
    return np.logical_or.reduce([titles.end_with(f" ({qualifier})") for qualifier in qualifiers])


def are_housekeeping(folded: Strings, only_stubs: bool) -> Mask:
    """By a category's name alone: old dumps have no __HIDDENCAT__, and stub categories never do."""
    found = np.zeros(folded.size, np.bool_)
    for word, pattern in (STUBS if only_stubs else HOUSEKEEPING).items():
        likely = folded.contains(word) & ~found
        found[likely] = [bool(re.search(pattern, name)) for name in folded.take(likely).texts()]
    return found
