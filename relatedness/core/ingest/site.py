"""What the head of a dump says about its wiki."""

from dataclasses import dataclass, field
from string import ascii_lowercase
from xml.etree import ElementTree

from relatedness.core.text.alphabet import Alphabet, alphabet

MAIN, TEMPLATE, CATEGORY, MODULE, ELSEWHERE = 0, 10, 14, 28, -1
NAMESPACES = {0: MAIN, 10: TEMPLATE, 14: CATEGORY, 828: MODULE}  # the pages of the others are skipped
# Behaviour switches are recorded as calls of these keys, since templates pass both on alike.
DISAMBIG, HIDDENCAT, PERHAPS_DISAMBIG = 1, 2, 3
LAST_TRAILING = 0x2100  # no later character joins a link's label

# Every wiki accepts these beside the names in its own language. `msg` is an old way to call a template.
CANONICAL_NAMESPACES = """
    Media Special Talk User User_talk Project Project_talk Wikipedia Wikipedia_talk File File_talk Image
    Image_talk MediaWiki MediaWiki_talk Template_talk Help Help_talk Category_talk
"""
SISTER_PROJECTS = """
    Commons Meta Simple Wikibooks Wikidata Wikinews Wikiquote Wikisource Wikispecies Wikiversity Wikivoyage
    Wikt Wiktionary
"""
OTHER_LANGUAGES = """
    af als an ar ast az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gl he hi hr hu hy ia
    id io is it ja ka ko ku la lb li lt lv mk ms nds nl nn no oc pl pt ro ru scn sh sk sl sq sr sv ta th tl
    tr uk ur vi wa zh zh-min-nan
"""
COMMON_PREFIXES = dict.fromkeys((CANONICAL_NAMESPACES + SISTER_PROJECTS + OTHER_LANGUAGES).split(), ELSEWHERE)
COMMON_PREFIXES |= {"Template": TEMPLATE, "msg": TEMPLATE, "Category": CATEGORY, "Module": MODULE}

# What the site information would say, for a dump that comes without it.
USUAL_ALIASES = {
    "es": {"CAT": CATEGORY},
    "ja": {"カテゴリ": CATEGORY, "テンプレート": TEMPLATE},
    "ru": {"К": CATEGORY, "Ш": TEMPLATE, "T": TEMPLATE},
    "sr": {"Kategorija": CATEGORY, "Šablon": TEMPLATE},
    "tr": {"KAT": CATEGORY, "Ş": TEMPLATE},
    "uk": {"Категория": CATEGORY},
    "vi": {"Hình": ELSEWHERE},
    "zh": {"分类": CATEGORY, "CAT": CATEGORY, "模板": TEMPLATE, "T": TEMPLATE, "分類": CATEGORY},
}
SWITCHES = {"__DISAMBIG__": DISAMBIG, "__HIDDENCAT__": HIDDENCAT}
USUAL_SWITCHES = {
    "ca": {"__CATAMAGADA__": HIDDENCAT},
    "de": {"__VERSTECKTE_KATEGORIE__": HIDDENCAT, "__WARTUNGSKATEGORIE__": HIDDENCAT},
    "es": {"__DISAMBIGUACION__": DISAMBIG, "__CATEGORÍAOCULTA__": HIDDENCAT},
    "fr": {"__CATCACHEE__": HIDDENCAT},
    "nl": {"__VERBORGENCAT__": HIDDENCAT},
    "ru": {"__СКРЫТАЯ_КАТЕГОРИЯ__": HIDDENCAT},
    "zh": {"__消除歧义__": DISAMBIG, "__隐藏分类__": HIDDENCAT, "__隱藏分類__": HIDDENCAT},
}
SMALL_LETTERS = "".join(filter(str.islower, map(chr, range(LAST_TRAILING))))


@dataclass(frozen=True)
class Site:
    sitename: str = ""
    language: str = "en"
    base: str = ""  # the address of the main page
    capitalises: bool = True
    prefixes: dict[str, int] = field(default_factory=COMMON_PREFIXES.copy)  # the namespace of each
    switches: dict[str, int] = field(default_factory=SWITCHES.copy)
    trail: str = ascii_lowercase  # the letters that join a label after its brackets, as in [[cello]]s
    dbname: str = ""  # its name on the dump site

    @property
    def alphabet(self) -> Alphabet:
        return alphabet(self.language, self.capitalises)


def namespace_of(number: int) -> int:
    return NAMESPACES.get(number, ELSEWHERE)


def read_site(head: bytes) -> Site | None:
    """The site, from everything before the first page. None if that is not the head of an export."""
    try:
        root = ElementTree.fromstring(head + b"</mediawiki>")
        namespaces = {entry.text: int(entry.get("key", "")) for entry in root.iterfind(".//{*}namespace")}
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "en")
    return Site(
        sitename=root.findtext(".//{*}sitename", ""),
        language=language,
        base=root.findtext(".//{*}base", ""),
        dbname=root.findtext(".//{*}dbname", "").strip(),
        capitalises=root.findtext(".//{*}case") != "case-sensitive",
        prefixes=COMMON_PREFIXES
        | USUAL_ALIASES.get(language, {})
        | {name: namespace_of(key) for name, key in namespaces.items() if name and key},
        switches=SWITCHES | USUAL_SWITCHES.get(language, {}),
        trail=ascii_lowercase if language.partition("-")[0] == "en" else SMALL_LETTERS,
    )
