"""The scanner's kernels beside plain twins, and on arbitrary bytes."""

import html
import os
import re
import subprocess
import sys
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.hidden import without_hidden
from relatedness.core.ingest.scan import scan_chunk
from relatedness.core.ingest.site import read_site
from relatedness.core.ingest.wikitext import find_calls, find_links, start_as_redirects
from relatedness.core.ingest.xml_parser import Corrupt, read_pages

SITE = read_site(b"<mediawiki>")
MARKUP = [
    *(
        "[[",
        "]]",
        "[",
        "]",
        "|",
        "{{",
        "}}",
        "{",
        "{|",
        "|}",
        "\n",
        " ",
        "a",
        "Bc",
        "é",
        ":",
        "#",
        "''",
        "==",
    ),
    *("<!--", "-->", "<nowiki>", "</nowiki>", "<nowiki/>", "<pre ", "</PRE>", "<ref>", "</ref>", "<", ">"),
    *("&", "&#x41;", "&amp;", "%C3", "Category:", "File:", "#REDIRECT", "__DISAMBIG__", "http://"),
    *("* ", "The ", "a ", "See also", "{{#invoke:"),
]
XML = ["<page>", "</page>", "<title>", "</title>", "<text", "</text>", "<redirect", '"', "/>", "&#", "&lt;"]
wikitexts = st.lists(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join), max_size=3)


def as_chunk(raw):
    return np.frombuffer(bytearray(raw), np.uint8)


def page(text):
    return f"<page><title>T</title><text>{escape(text)}</text></page>".encode()


def plain_links(text):
    matches = (re.match(r"([^][{}<>|\n]+)(\|.+?)?]]", piece, re.DOTALL) for piece in text.split("[[")[1:])
    return [match[1] for match in matches if match]


def plain_without_hidden(text):
    hidden = r"(<!--.*?(?:-->|\Z))|<(nowiki|pre)(?=[\s/>])(?:[^>]*/>|[^>]*>.*?</\2(?=[\s/>])[^>]*>)"
    return re.sub(hidden, lambda match: "" if match[1] else "\x7f", text, flags=re.DOTALL | re.IGNORECASE)


@given(wikitexts)
def test_links_equal_the_plain_twins(texts):
    strings = Strings.of(texts)
    links = find_links(strings)
    found = list(zip(links.pages.tolist(), links.targets(strings).texts(), strict=True))
    assert found == [(number, link) for number, text in enumerate(texts) for link in plain_links(text)]


@given(wikitexts)
def test_calls_equal_the_plain_twins(texts):
    expected = [name for text in texts for name in re.findall(r"(?<!\{)\{\{([^][{}<>|]+)[|}]", text)]
    assert find_calls(Strings.of(texts))[1].texts() == expected


@given(wikitexts.filter(lambda texts: not any(re.search("<pre .*<pre ", t, re.DOTALL) for t in texts)))
def test_hiding_equals_the_plain_twins(texts):
    texts = [re.sub("(<nowiki>.*)<nowiki/>", r"\1", text, flags=re.DOTALL) for text in texts]
    found = without_hidden(Strings.of(texts), np.zeros(len(texts), np.bool_))
    assert found.texts() == [plain_without_hidden(text) for text in texts]


@given(st.lists(st.text(st.characters(min_codepoint=160, codec="utf-8") | st.sampled_from("&<>\"';#x1"))))
def test_texts_come_back_unescaped(texts):
    escaped = (html.escape(text).encode("ascii", "xmlcharrefreplace") for text in texts)
    chunk = b"".join(b"<page><title>T</title><text>%s</text></page>" % text for text in escaped)
    assert read_pages(as_chunk(chunk)).texts.texts() == texts


@given(
    st.lists(st.sampled_from([piece.encode() for piece in MARKUP + XML]) | st.binary(max_size=3)), wikitexts
)
def test_any_bytes_are_scanned_or_refused(pieces, texts):
    raw = b"".join(pieces)
    inside = b"<page><title>T</title><text>" + raw.replace(b"<", b"&lt;") + b"</text></page>"
    for chunk in (raw, inside, b"".join(map(page, texts))):
        try:
            links = scan_chunk(as_chunk(chunk), SITE, links_only=False).links
        except Corrupt:
            continue
        assert links.targets.names.size == links.labels.size > links.anchors.max(initial=-1)
        assert "[" not in links.targets.names.data.tobytes().decode()


@pytest.mark.parametrize(
    "piece", ["[[", "[[a|", "{{", "{{a", "<pre ", "<pre>", "<!-", "<ref>", "&#", "</", "{|"]
)
def test_megabytes_of_unclosed_markup_are_scanned(piece):
    # In quadratic time this would not end.
    segment = scan_chunk(as_chunk(page("[[Anvil]] " + piece * 1_000_000)), SITE, links_only=False)
    assert segment.links.targets.names.texts() == ["Anvil"]


@pytest.mark.parametrize(
    "note", ["''It is also a bird.''\n\n", "{{Box}}\n:For the bird, see X.\n:''Or Y.''\n"]
)
def test_the_words_of_an_opening_note_are_not_the_article_s(note):
    prose = scan_chunk(as_chunk(page(f"{note}''Turkey'' is a land.\n:Quoted")), SITE, links_only=False).prose
    assert prose.forms.take(prose.words).texts() == ["Turkey", "is", "a", "land", "Quoted"]


def test_talk_and_user_pages_are_skipped_and_the_others_keep_their_ids():
    pages = (
        f"<page><title>T{ns}</title><ns>{ns}</ns><id>{ns + 7}</id><revision><id>5</id><text>a</text></page>"
        for ns in (1, 0, 2, 14, 100)
    )
    read = read_pages(as_chunk("".join(pages).encode()))
    assert (read.titles.texts(), read.ids.tolist(), read.texts.texts()) == (
        ["T0", "T14"],
        [7, 21],
        ["a", "a"],
    )


def test_redirects_of_old_schemas_are_known_by_their_keyword():
    texts = [
        "\n#Redirect: [[A]]",
        "#WEITERLEITUNG [[A]]",
        "#ПЕРЕНАПРАВЛЕНИЕ[[A]]",
        "#See [[A]]",
        "#REDIRECT A",
    ]
    strings = Strings.of(texts)
    assert start_as_redirects(strings, np.ones(5, np.bool_)).tolist() == [True, True, True, False, False]
    assert start_as_redirects(strings, np.zeros(5, np.bool_)).tolist() == [True, False, False, False, False]


def test_these_properties_hold_with_bounds_checks_on(tmp_path):
    # An empty cache, because numba would otherwise load the kernels that it compiled without checks.
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        __file__,
        __file__.replace("_scanner.", "_prose."),
        "-k",
        "not bounds_checks",
    ]
    result = subprocess.run(command, env=checked, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
