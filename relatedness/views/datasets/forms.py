from dataclasses import fields
from typing import Any

from django import forms

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.grid import Grid
from relatedness.core.evaluation.files.layout import Layout, choices, describe_columns
from relatedness.core.evaluation.files.options import MEAN, SEPARATORS, Options
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.storage import library
from relatedness.models.datasets import Dataset

KINDS = {Kind.WORDS: "words", Kind.TITLES: "article titles", Kind.TEXTS: "texts"}
ENCODINGS = [
    *("utf-8", "utf-16", "utf-16-le", "cp437", "cp850", "cp874", "mac-roman", "koi8-r", "koi8-u"),
    *(f"cp{page}" for page in range(1250, 1259)),
    *(f"iso-8859-{part}" for part in (1, 2, 5, 7, 9, 15)),
    *("gb18030", "big5", "shift_jis", "euc-jp", "euc-kr"),
]
YES_OR_NO = {"true": "yes", "false": "no"}


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Pairs and their scores",
        help_text="CSV, TSV, plain text or a workbook, just as you have it.",
        allow_empty_file=True,
    )
    gold = forms.FileField(
        label="Scores, if they are in a second file",
        help_text="One score a line; or a matrix, where the first file has one document a line.",
        required=False,
    )


class SaveForm(forms.ModelForm):
    class Meta:
        model = Dataset
        fields = ("name", "credit")
        help_texts = {"credit": "Who collected the judgements. Optional."}
        # What is being typed outlasts a new preview.
        widgets = {name: forms.TextInput({"hx-preserve": True}) for name in fields}


def _pick(label: str) -> forms.CharField:
    """The reader checks these itself, since what may be picked depends on the file."""
    return forms.CharField(label=label, required=False, widget=forms.Select, max_length=100, empty_value=None)


class ReadingForm(forms.Form):
    """One field for each of the reader's options. A blank one shows what the reader found."""

    a_column = _pick("First term")
    b_column = _pick("Second term")
    a_wiki = _pick("First terms are from")
    b_wiki = _pick("Second terms are from")
    score_column = _pick("Score")
    kind = forms.TypedChoiceField(
        label="The terms are", required=False, choices=KINDS, coerce=Kind, empty_value=None
    )
    header = forms.NullBooleanField(label="Header row", required=False, widget=forms.Select)
    suffixes = forms.NullBooleanField(label="Suffixes as in berry-n", required=False, widget=forms.Select)
    separator = _pick("Separator")
    decimal = forms.TypedChoiceField(
        label="Decimal mark", required=False, choices={"point": "point", "comma": "comma"}, empty_value=None
    )
    encoding = _pick("Encoding")
    sheet = _pick("Sheet")
    skip_rejected = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def options(self) -> Options:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self[name].label}: {errors[0]}")
        return Options(**{option.name: self.cleaned_data[option.name] for option in fields(Options)})

    def offer(self, table: Grid | None, layout: Layout | None) -> None:
        """Fill the lists with what this file has."""
        columns = choices(describe_columns(table)) if table else {}
        columns = {position: f"{position}: {label}" for position, label in columns.items()}
        separator = next(
            (name for name, mark in SEPARATORS.items() if table and mark == table.separator), None
        )
        self._offer("a_column", columns, layout and layout.a.label)
        self._offer("b_column", columns, layout and layout.b.label)
        score = layout and (layout.score.label if layout.score else "the raters' mean")
        self._offer("score_column", {**columns, MEAN: "the raters' mean"}, score)
        self._offer("kind", KINDS, layout and KINDS[layout.kind])
        self._offer("header", YES_OR_NO, table and ("yes" if table.headings else "no"))
        self._offer("suffixes", YES_OR_NO, layout and ("yes" if layout.suffixes else "no"))
        self._offer("separator", {name: name for name in SEPARATORS}, separator)
        self._offer("decimal", {"point": "point", "comma": "comma"}, None)
        self._offer("sheet", {name: name for name in table.sheets} if table else {}, table and table.sheet)
        self._offer("encoding", {name: name for name in ENCODINGS}, table and table.encoding)
        for name in ("separator", "encoding") if table and table.sheet else ("sheet",):
            del self.fields[name]
        joined = {wiki.name: wiki.name for wiki in library.manifests() if wiki.wikidata_ids}
        for name in ("a_wiki", "b_wiki"):
            self.fields[name].widget.choices = [("", "the wiki that scores them"), *joined.items()]
            if len(joined) < 2:
                del self.fields[name]

    def _offer(self, name: str, offered: dict[Any, str], found: object) -> None:
        automatic = f"{found} (found)" if found and not self.data.get(name) else "automatic"
        self.fields[name].widget.choices = [("", automatic), *offered.items()]
