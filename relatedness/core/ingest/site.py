"""What the head of a dump says about its wiki."""

from dataclasses import dataclass, field
from xml.etree import ElementTree

from relatedness.core.text.alphabet import Alphabet, alphabet

MAIN, TEMPLATE, CATEGORY, ELSEWHERE = 0, 10, 14, -1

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
COMMON_PREFIXES |= {"Template": TEMPLATE, "msg": TEMPLATE, "Category": CATEGORY}


@dataclass(frozen=True)
class Site:
    sitename: str = ""
    language: str = "en"
    base: str = ""  # the address of the main page
    capitalises: bool = True
    prefixes: dict[str, int] = field(default_factory=COMMON_PREFIXES.copy)  # the namespace of each

    @property
    def alphabet(self) -> Alphabet:
        return alphabet(self.language, self.capitalises)


def read_site(head: bytes) -> Site | None:
    """The site, from everything before the first page. None if that is not the head of an export."""
    try:
        root = ElementTree.fromstring(head + b"</mediawiki>")
        namespaces = {entry.text: int(entry.get("key", "")) for entry in root.iterfind(".//{*}namespace")}
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    return Site(
        sitename=root.findtext(".//{*}sitename", ""),
        language=root.get("{http://www.w3.org/XML/1998/namespace}lang", "en"),
        base=root.findtext(".//{*}base", ""),
        capitalises=root.findtext(".//{*}case") != "case-sensitive",
        prefixes=COMMON_PREFIXES
        | {
            name: key if key in (TEMPLATE, CATEGORY) else ELSEWHERE
            for name, key in namespaces.items()
            if name
        },
    )
