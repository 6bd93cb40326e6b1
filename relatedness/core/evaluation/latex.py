"""The pieces of a `booktabs` table. It needs no other package."""

import re
from collections.abc import Sequence

_CONTROL = re.compile(r"[\x00-\x20\x7f-\x9f]+")
_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # options, if they follow \\ or a rule
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "ρ": r"$\rho$",
        "’": "'",
    }
)
_BEYOND_PDFLATEX = re.compile("[^ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-ž–—‘’“”]+")


def escape(text: str) -> str:
    """One line that prints as it stands. Other scripts need XeLaTeX or LuaLaTeX, and are ?? in pdfLaTeX."""
    line = _CONTROL.sub(" ", text).translate(_SPECIAL)
    return _BEYOND_PDFLATEX.sub(r"\\ifdefined\\Umathchar \g<0>\\else??\\fi{}", line)


def line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def number(value: float | None, bold: bool = False) -> str:
    if value is None:
        return "--"
    return rf"$\mathbf{{{value:z.3f}}}$" if bold else f"${value:z.3f}$"


def interval(bounds: Sequence[float] | None) -> str:
    return rf"{{\scriptsize $[{bounds[0]:z.3f}, {bounds[1]:z.3f}]$}}" if bounds else ""


def table(alignment: str, lines: list[str], caption: str, wide: bool = False) -> str:
    """A wide table spans both columns of a paper."""
    body = "".join(f"    {each}\n" for each in [r"\toprule", *lines, r"\bottomrule"])
    name = "table*" if wide else "table"
    return (
        f"% Needs \\usepackage{{booktabs}}\n\\begin{{{name}}}\n"
        "  \\centering\\small\\setlength{\\tabcolsep}{3pt}\n"
        f"  \\begin{{tabular}}{{{alignment}}}\n{body}  \\end{{tabular}}\n"
        f"  \\caption{{{caption}}}\n\\end{{{name}}}\n"
    )
