from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.options import Question
from relatedness.core.evaluation.statistics.bootstrap import SEED
from relatedness.core.evaluation.systems.measures import offered
from relatedness.core.evaluation.systems.outside import checked_name
from relatedness.core.storage import library
from relatedness.core.wiki import measures_of, variants
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Part

# The default, and the quick measures that papers usually compare with.
SUGGESTED = ["hybrid", "ensemble", "fwlvsm", "wlm", "aspl", "matching", "overlap"]


class BatchForm(forms.Form):
    datasets = forms.ModelMultipleChoiceField(Dataset.objects.none())
    wikis = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    measures = forms.MultipleChoiceField(required=False)
    systems = forms.ModelMultipleChoiceField(
        Part.objects.none(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Systems that you have uploaded",
        help_text="Each joins the runs of its own dataset.",
    )
    seed = forms.IntegerField(min_value=0, max_value=limits.SEED, required=False, initial=SEED)

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        fields: dict[str, Any] = self.fields
        fields["datasets"].queryset = Dataset.objects.visible_to(user)
        fields["wikis"].choices = [
            (wiki.name, f"{wiki.name} ({wiki.articles:,} articles{', links only' * wiki.links_only})")
            for wiki in library.manifests()
        ]
        fields["measures"].choices = [(name, name) for name in offered(False) + offered(True)]
        fields["systems"].queryset = Part.objects.uploaded_by(user)
        for name in ("datasets", "wikis"):
            fields[name].error_messages["required"] = f"Choose at least one {name.removesuffix('s')}."

    def clean_measures(self) -> list[str]:
        """The form ticks measures for both kinds of dataset, so those that suit none are dropped."""
        every = [*measures_of("terms"), *measures_of("texts")] if self.data.get("every") else []
        datasets = [each for each in self.cleaned_data.get("datasets", []) if not each.is_marked]
        usable = {name for texts in {dataset.texts for dataset in datasets} for name in offered(texts)}
        measures = [name for name in every + self.cleaned_data["measures"] if name in usable]
        if datasets and not measures:
            raise forms.ValidationError("Choose at least one measure that suits these datasets.")
        return measures

    def clean_seed(self) -> int:
        return SEED if self.cleaned_data["seed"] is None else self.cleaned_data["seed"]

    def suggest(self, datasets: list[str], wiki: str | None) -> None:
        """Tick what was asked for, or else the newest dataset and the largest wiki."""
        fields: dict[str, Any] = self.fields
        known = list(fields["datasets"].queryset.order_by("-pk").values_list("pk", "key", "owner"))
        likely = [pk for pk, _, owner in known if owner] + [pk for pk, key, _ in known if key == "ws353"]
        wikis = [name for name, _ in fields["wikis"].choices]
        self.initial = {
            "datasets": datasets or (likely or [pk for pk, *_ in known])[:1],
            "wikis": [wiki] if wiki in wikis else wikis[:1],
            "measures": SUGGESTED,
            "systems": list(fields["systems"].queryset.values_list("pk", flat=True)),
        }

    def measure_groups(self) -> dict[str, list[Any]]:
        for_texts = [
            measure for name, measure in measures_of("texts").items() if name not in measures_of("terms")
        ]
        return {"Measures for words": list(measures_of("terms").values()), "Measures for texts": for_texts}

    def variants(self) -> list[str]:
        return [variant.name for variant in variants()]


class SystemForm(forms.Form):
    name = forms.CharField(label="The system’s name", max_length=limits.SYSTEM_NAME)
    file = forms.FileField(
        label="Its scores, or its word vectors",
        widget=forms.FileInput({"hx-preserve": True}),
        help_text="Two terms and a score a line, in any order; or only the scores, in the dataset’s order.",
    )
    vectors = forms.BooleanField(
        label="The file holds word vectors",
        help_text="In word2vec’s, GloVe’s or fastText’s .vec form, compressed or not, of up to "
        f"{limits.VECTOR_UPLOAD_BYTES // limits.MB // 1024} GB. Only the cosines are kept.",
        required=False,
    )
    column = forms.CharField(
        label="Score column",
        help_text="A heading or a number. Needed only if the file has several columns of numbers.",
        required=False,
        max_length=100,
        empty_value=None,
    )

    def ask(self, question: Question) -> None:
        """Offer the file's columns, with none chosen."""
        columns = [(position, f"{position}: {label}") for position, label in question.choices.items()]
        self.fields["column"].widget, self["column"].help_text = forms.RadioSelect(choices=columns), ""
        self.add_error("column", f"{question.cause}: choose the one to use.")

    def clean_name(self) -> str:
        try:
            return checked_name(self.cleaned_data["name"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
