import pytest

from relatedness.core.linking.lookup import look_up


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
        ("mercury", ["Mercury (planet)", "Freddie Mercury", "Mercury (element)"]),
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


def test_a_title_is_found_without_its_accents_unless_another_has_none(build_wiki):
    titles = ["Αθήνα", "Αθήνα (πόλη)", "Ηνωμένο Βασίλειο", "Ηνωμένο Βασίλειο Α", "Rosé", "Rose"]
    index = build_wiki(dict.fromkeys(titles, "Text."), language="el").index
    found = look_up(index, ["ΑΘΗΝΑ", "ΗΝΩΜΕΝΟ ΒΑΣΙΛΕΙΟ", "ROSE", "ROSÉ", "αθηνα", "ΑΘΗΝ"]).first
    assert index.titles(found[:5]) == ["Αθήνα", "Ηνωμένο Βασίλειο", "Rose", "Rosé", "Αθήνα"]
    assert found[5] == -1


@pytest.fixture(scope="module")
def punctuated(build_wiki):
    titles = [
        "Monty Python’s Life of Brian",
        "Champs-Élysées",
        "Ice cream",
        "Albert Einstein",
        "Washington, D.C.",
    ]
    wanting = dict.fromkeys(["Rue", "Avenue"], "[[Champs-Elysees]] [[Elephant]] [[Element]]")
    return build_wiki(
        dict.fromkeys([*titles, "Rock 'n' roll", "5", "Elephant", "Element"], "[[Element]]") | wanting
    )


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Monty Python's Life of Brian", "Monty Python’s Life of Brian"),
        ("rock ’n’ roll", "Rock 'n' roll"),
        ("Champs-Elysees", "Champs-Élysées"),
        ("champs elysees", "Champs-Élysées"),
        ("[[Champs-Elysees]]", "Champs-Elysees"),
        ("[[Champs–Elysées]]", "Champs-Élysées"),
        ("ice-cream", "Ice cream"),
        ("“Washington, D.C.”", "Washington, D.C."),
        ("https://en.wikipedia.org/wiki/Washington,_D.C.", "Washington, D.C."),
        ("-5", None),
        *(
            (typed, "Albert Einstein")
            for typed in (
                '"Albert Einstein"',
                "«Albert Einstein».",
                "Albert Einstein.",
                "Albert%20Einstein",
                "Ａｌｂｅｒｔ　Ｅｉｎｓｔｅｉｎ",
                "[[Albert Einstein]].",
                "en.wikipedia.org/wiki/Albert_Einstein",
                "http://dbpedia.org/resource/Albert_Einstein",
                "<https://de.dbpedia.org/page/Albert_Einstein>",
            )
        ),
    ],
)
def test_punctuation_never_stands_between_a_text_and_its_title(punctuated, typed, title):
    assert titles(punctuated.senses(typed))[:1] == ([title] if title else [])


def test_of_equally_near_suggestions_the_one_with_the_most_letters_in_common_is_first(punctuated):
    assert titles(punctuated.suggest("elefant")) == ["Elephant", "Element"]
