from typing import Any

from django import forms

from relatedness.core import limits
from relatedness.core.evaluation.files.term_lists import read_terms
from relatedness.core.wiki import Wiki


class TextField(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        # Browsers send two characters for each line break, which would count against the limit.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WikiForm(forms.Form):
    """Its choice of measures is what the wiki has the data for."""

    def __init__(self, data: Any, wiki: Wiki) -> None:
        super().__init__(data, label_suffix="")
        self.wiki = wiki
        if isinstance(field := self.fields.get("measure"), forms.ChoiceField):
            field.choices = {name: each.title for name, each in wiki.measures.items()}
            field.initial = wiki.default_measure
            if self.is_bound and not data.get("measure"):
                self.data = dict(data.items()) | {"measure": field.initial}


class MatrixForm(WikiForm):
    terms = TextField(
        8, help_text=f"One on each line, or with commas between them; at most {limits.MATRIX_TERMS}."
    )
    measure = forms.ChoiceField()
    groups = forms.IntegerField(
        min_value=1,
        max_value=limits.MATRIX_TERMS,
        required=False,
        widget=forms.NumberInput({"placeholder": "As fits"}),
    )
    csv = forms.ChoiceField(choices={"1": "The scores", "groups": "The groups"}, required=False)

    def clean_terms(self) -> list[str]:
        terms = list(dict.fromkeys(read_terms(self.cleaned_data["terms"], self.wiki.senses)))
        if len(terms) < 2:
            raise forms.ValidationError("Give at least two different terms.")
        return terms


class TextsForm(WikiForm):
    a = TextField(7, label="First text")
    b = TextField(7, label="Second text")
    measure = forms.ChoiceField(label="Pair their terms by")


class TopicsForm(WikiForm):
    text = TextField(7)


class LinkForm(TopicsForm):
    names_only = forms.BooleanField(required=False)
