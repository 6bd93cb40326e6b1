"""What a user may say about a pair file, and how the reader asks when it cannot tell."""

from dataclasses import dataclass
from typing import Literal

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.judgements import Kind

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
MEAN = "mean"


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the reader. A column is given by its heading, or its number from 1."""

    a_column: str | None = None
    b_column: str | None = None
    a_wiki: str | None = None  # the name or language of the wiki in which a column's terms are looked up
    b_wiki: str | None = None
    score_column: str | None = None
    kind: Kind | None = None
    header: bool | None = None
    suffixes: bool | None = None
    separator: str | None = None
    decimal: Literal["point", "comma"] | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rejected: bool | None = None  # use the other rows, however many are rejected


class Question(Refusal):
    """The file can be read in several ways. `choices` maps values of `option` to their labels."""

    def __init__(self, cause: str, option: str, choices: dict[str, str] | None = None) -> None:
        self.cause, self.option, self.choices = cause, option, choices or {}
        super().__init__(self.sentence(f"--{option.replace('_', '-')}"))

    def sentence(self, option: str) -> str:
        listed = [value if value == label else f"{value} ({label})" for value, label in self.choices.items()]
        shown = ", ".join(listed[:8]) + (", …" if len(listed) > 8 else "")
        if not listed:
            return f"{self.cause}: give that file with {option}."
        if self.option == "skip_rejected":
            return f"{self.cause}: check the columns, or give {option} to {self.choices['true']}."
        return f"{self.cause}: give {option} with one of {shown}."
