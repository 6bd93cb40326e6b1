import pytest


@pytest.fixture(scope="module")
def wiki(build_wiki):
    names = [
        "Mercury (planet)",
        "Mercury (element)",
        "Freddie Mercury",
        "Red Dwarf",
        "Red dwarf",
        "Mouse",
        "C",
    ]
    names += ["C Sharp", "Éclair", "AT&T", "Solar System", "Solar wind", "International Space Station"]
    return build_wiki(
        dict.fromkeys([*names, "International Space Year", "Αθήνα"], "Text.")
        | {
            "Mercury": "[[Freddie Mercury]] sang in a [[Sky]]. {{disambig}}",
            "Mouse": "[[Freddie Mercury|Queen's singer]] " * 5,
            "Quicksilver": "#REDIRECT [[Mercury (element)]]",
            "Sky": "[[Mercury (planet)|Mercury]] [[Mercury (planet)|mercury]] [[Solar wind]] [[C Sharp|C#]]",
        }
    )


def titles(terms):
    return [term.title for term in terms]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("mercury", ["Mercury (planet)", "Mercury (element)", "Freddie Mercury", "Sky"]),
        ("red Dwarf", ["Red Dwarf", "Red dwarf"]),
        (" red_dwarf ", ["Red dwarf", "Red Dwarf"]),
        ("QUICKSILVER", ["Mercury (element)"]),
        ("mice", ["Mouse"]),
        ("solar systems", ["Solar System"]),
        ("e\u0301clair", ["Éclair"]),
        ("C#", ["C Sharp"]),
        ("[[red dwarf#Size|dwarfs]]", ["Red dwarf"]),
        ("[[Quicksilver]]", ["Mercury (element)"]),
        ("https://en.wikipedia.org/wiki/%C3%89clair?action=view#History", ["Éclair"]),
        ("https://en.m.wikipedia.org/w/index.php?title=AT%26T&oldid=1", ["AT&T"]),
        ("[[Mercury]]", []),
        ("[[mice]]", []),
        ("solar system of doom", []),
        ("", []),
        ("\0\ud800", []),
    ],
)
def test_candidates_are_ranked(wiki, typed, expected):
    found = titles(wiki.senses(typed))
    assert found[:1] == expected[:1]
    assert found[-1:] == expected[-1:]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("SOL", ["Solar wind", "Solar System"]),
        ("ecl", ["Éclair"]),
        ("queen", ["Freddie Mercury"]),
        ("αθην", ["Αθήνα"]),
        ("quick", ["Mercury (element)"]),
        ("international space s", ["International Space Station"]),
        ("fredie merc", ["Freddie Mercury"]),
        ("zzzzzz", []),
        (" ", []),
    ],
)
def test_completion_forgives_and_puts_the_most_linked_first(wiki, typed, expected):
    assert titles(wiki.complete(typed)) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("omuse", "Mouse"), ("eclair", "Éclair"), ("soler sistem", "Solar System"), ("[[Mose]]", "Mouse")],
)
def test_a_typo_gets_suggestions(wiki, typed, meant):
    assert titles(wiki.suggest(typed))[0] == meant


def test_capitals_find_a_title_without_its_accents(build_wiki):
    titles = ["Αθήνα", "Αθήνα (πόλη)", "Ηνωμένο Βασίλειο", "Ηνωμένο Βασίλειο Α", "Rosé", "Rose"]
    index = build_wiki(dict.fromkeys(titles, "Text."), language="el").index
    found = index.look_up(["ΑΘΗΝΑ", "ΗΝΩΜΕΝΟ ΒΑΣΙΛΕΙΟ", "ROSE", "ROSÉ", "αθηνα", "ΑΘΗΝ"]).first
    assert index.titles(found[:4]) == ["Αθήνα", "Ηνωμένο Βασίλειο", "Rose", "Rosé"]
    assert found[4:].tolist() == [-1, -1]
