import csv
import io

import pytest

from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.reports.latex import escape


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", "  =1", "\r=1"])
def test_a_formula_stays_text(text):
    written = "".join(csv_chunks([[text, -1.5, float("nan"), 'say "a,b"']]))
    assert list(csv.reader(io.StringIO(written))) == [[f"'{text}", "-1.5", "", 'say "a,b"']]


def test_latex_markup_stays_text():
    assert escape("[1] \\input{x}\n\n50% a_b & $#^^5c~") == (
        r"{[}1{]} \textbackslash{}input\{x\} 50\% a\_b \& \$\#"
        r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"
    )
