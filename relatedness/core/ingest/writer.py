"""Writing pages as a MediaWiki export, for the sample wiki and for made-up ones."""

from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape

HEAD = """\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.3/" version="0.3" xml:lang="{language}">
<siteinfo><sitename>{sitename}</sitename><base>{base}</base><case>first-letter</case></siteinfo>
"""
PAGE = """\
<page><title>{title}</title><id>{id}</id><revision><timestamp>{date}T00:00:00Z</timestamp>
<text xml:space="preserve">{text}</text></revision></page>
"""


def export(
    pages: Iterable[tuple[str, str]],
    sitename: str = "Made-up wiki",
    base: str = "",
    language: str = "en",
    date: str = "2025-01-01",
    ids: Mapping[str, int] | None = None,
) -> Iterator[bytes]:
    """The XML for some (title, wikitext) pairs, piece by piece. Without `ids`, pages count from 1."""
    yield HEAD.format(language=language, sitename=escape(sitename), base=escape(base)).encode()
    for number, (title, text) in enumerate(pages, 1):
        yield PAGE.format(
            title=escape(title), id=ids[title] if ids else number, date=date, text=escape(text)
        ).encode()
    yield b"</mediawiki>\n"
