"""Titles of years and dates. They are among the most linked articles of any wiki, and relate nothing."""

import re

_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY, _YEAR = r"(?:[012]?\d|3[01])", r"\d{1,4}"
_ERA = r"(?: (?:BCE?|AD|CE|v\. Chr\.|av\. J\.-C\.|a\. ?C\.|до н\. э\.))?"
_CENTURY = "(?:century|millennium|Jahrhundert|siècle|secolo|eeuw|wiek|век|століття)"
_DATE = re.compile(
    "|".join(
        [
            rf"(?:AD )?{_YEAR}(?:s|er|-е| год| годы| рік|年代?|년대?)?{_ERA}",
            rf"(?:\d\d?(?:st|nd|rd|th|e|\.)|[IVX]+e?)[ -]{_CENTURY}{_ERA}|\d\d?世[紀纪]",
            rf"(?:{_DAY} )?{_MONTH}(?: {_DAY},?)?(?: {_YEAR})?|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day",
            # Most other languages write a month with a small letter, or a day with a full stop.
            rf"{_DAY}(?:er)? (?:de |di )?[a-zà-ÿа-яіїє]{{3,}}|{_DAY}\. \w{{3,}}|{_DAY} tháng \d\d?",
            r"(?:\d{1,4}[年년] ?)?\d\d?[月월](?: ?\d\d?[日일])?",
        ]
    )
)


def is_date(title: str) -> bool:
    """Whether a title is a year, decade, century or day; in English also a month or a weekday.

    >>> all(map(is_date, ["1999", "44 BC", "1960s", "19th century", "March 5", "May", "Friday", "July 2004"]))
    True
    >>> all(map(is_date, ["5. März", "5 de marzo", "5 марта", "1999 год", "3月5日", "1999年"]))
    True
    >>> any(map(is_date, ["Apollo 11", "12 Monkeys", "50 Cent", "3M", "May Day", "2004 Summer Olympics"]))
    False
    """
    return _DATE.fullmatch(title) is not None
