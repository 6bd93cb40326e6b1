"""What a reader sees of wikitext: as words, and as sentences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.hidden import without_hidden
from relatedness.core.ingest.paragraphs import readable
from relatedness.core.ingest.plain_text import plain_text
from relatedness.core.ingest.site import Site
from relatedness.core.text.tokens import split_words

MARKUP = [
    *[
        "[[",
        "]]",
        "[",
        "]",
        "{{",
        "}}",
        "{|",
        "|}",
        "|",
        ":",
        "://",
        "<",
        ">",
        "/",
        "<ref>",
        "</ref>",
        "<ref/>",
        "''",
        "__",
        "&",
        ";",
        "http",
        "a",
        "B",
        "é",
        "-{",
        "}-",
        "(",
        ")",
        "（",
        "）",
        ".",
        ",",
        "*",
        "=",
        "'''",
        "{{convert|",
        "{{lang|",
        "{{snd",
        "to",
        "&lt;",
        "&#x1F600;",
        "[1]",
        "<br>",
        "<math>x</math>",
        "words_enough_to_be_kept.",
    ],
    " ",
    "\n",
]


def plain(*wikitexts):
    everything = np.ones(len(wikitexts), np.bool_)
    return plain_text(without_hidden(Strings.of(wikitexts), ~everything), everything, Site())


def words_of(wikitext):
    return " ".join(split_words(plain(wikitext))[0].texts())


@pytest.mark.parametrize(
    ("wikitext", "words"),
    [
        ("[[cello]]s and [[Barge|boat]]s", "cellos and boats"),
        ("[[Star Trek: Voyager]]", "Star Trek Voyager"),
        ("a[[File:X.png|thumb|a [[cat]] sleeps]]b", "a b"),
        ("a [[Category: Pets|key]] [[de:Katze]] [[Thể loại:Mèo]]", "a"),
        ("a {{box|x={{y|[[z]]}}|}} b", "a b"),
        ("a\n{| class=x\n| {{y}} || z\n|}\nb", "a b"),
        ('a<ref name="x">Grove, {{cite}}</ref> b<ref name=x /> c<references/> d', "a b c d"),
        ("<gallery>\nX.png|cat\n</gallery>a<br>b <span style='x'>c</span>", "a b c"),
        ("see [https://x.example/a the site] or https://x.example/b?c=d now", "see the site or now"),
        ("* [https://x.example Official site]", ""),
        ("[[Alien: Covenant]] [[wikt:odd|odd]] [[:Category:A|pets]]", "Alien Covenant odd pets"),
        ("{{lang|fr|le chat}} {{Nowrap|a b}} {{lang-el|γάτα|lit=cat}}", "le chat a b γάτα"),
        ("-{zh-cn:one;zh-tw:two}- -{H|zh-cn:x;zh-tw:y}- -{kept}-", "one kept"),
        ("'''B'''old l'été __NOTOC__ caf&eacute;&nbsp;au", "Bold l été café au"),
        ("== History ==\n* one", "History one"),
        ("1 < 2 and 3 > 2", "1 2 and 3 2"),
        ("a {{never closed [[b", "a never closed b"),
        ("{{a [[b}} c", "c"),
        ("a ]] }} </ref> b", "a b"),
    ],
)
def test_only_what_a_reader_sees_is_kept(wikitext, words):
    assert words_of(wikitext) == words


def test_markup_does_not_reach_into_the_next_page():
    assert split_words(plain("a {{b", "c}} d"))[0].texts() == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "piece", ["{{", "[[", "<ref>", "<a ", "[http://", "}}", "[[a:", "{{lang|", "-{", "(\n", "''\n"]
)
def test_a_page_of_unclosed_markup_is_read(piece):
    assert words_of(piece * 200_000 + " end").endswith("end")


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("A cello<ref>Grove</ref>, or ''cello''.{{fact}} It is big.[1]", "A cello, or cello. It is big."),
        (
            "== History ==\nIt is very old.\n=== Later ===\nIt is still old.",
            "It is very old.\nIt is still old.",
        ),
        ("A line that is\nwrapped by hand.", "A line that is wrapped by hand."),
        ("'''History'''\nThe town is old.", "The town is old."),
        ("A view of the Andes.\n\nThe '''Andes''' are high.", "The Andes are high."),
        (":''For the band, see X.''\n''See also the film.''\nA cat is a pet.", "A cat is a pet."),
        ("''Alien'' is a film, like ''Dune''.", "Alien is a film, like Dune."),
        ("<div style='float:right'>A cat asleep.</div>A cat is a pet.", "A cat is a pet."),
        ("[[File:A.png|thumb|A [[cat]] asleep.]]A cat is a pet.", "A cat is a pet."),
        ("Kant ({{IPA|k}}; 1724{{snd}}1804) wrote.", "Kant (1724 – 1804) wrote."),
        ("Paris ({{IPA|p}}) is a city.", "Paris is a city."),
        ("It is {{convert|5|to|7|km|mi|abbr=on}} long.", "It is 5 to 7 km long."),
        ("The area is <math>r^2</math> in all.", "The area is … in all."),
        ("H<sub>2</sub>O has 10<sup>6</sup>&nbsp;uses &amp; more.", "H2O has 10^6 uses & more."),
        ("[[Епоха великих географічних відкриттів]] " * 3, ""),
        ("แมวเป็นสัตว์เลี้ยงลูกด้วยนม", "แมวเป็นสัตว์เลี้ยงลูกด้วยนม"),
        ("A cat is a pet.\n== Young ==\nA '''kitten''' is small.", "A cat is a pet.\nA kitten is small."),
        ("'''''Turkey''' is also a bird.''\n\n'''Turkey''' is a country.", "Turkey is a country."),
        ("{{Infobox\n| name = A name that is never closed.", ""),
        (
            "It has parts.\n* Viola\n* The bow is made from the hair of horses.",
            "It has parts.\nThe bow is made from the hair of horses.",
        ),
        ("It has books.\n* Grove, G. The cello and its makers. London, 1900.", "It has books."),
    ],
)
def test_text_is_kept_as_sentences(wikitext, text):
    assert readable(plain(wikitext)).text(0) == text


@given(st.lists(st.lists(st.sampled_from(MARKUP), max_size=40).map("".join), max_size=3))
def test_each_page_gives_clean_text_of_its_own(wikitexts):
    stripped = plain(*wikitexts)
    assert (stripped.lengths() <= Strings.of(wikitexts).lengths()).all()
    texts = readable(stripped).texts()
    assert texts == [readable(plain(wikitext)).text(0) for wikitext in wikitexts]
    assert not set("".join(texts)) & set("\x01\x02\x0c\x7f\ufffd{}|")
