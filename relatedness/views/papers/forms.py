from django import forms
from django.contrib.auth.models import AnonymousUser, User
from django.http import QueryDict

from relatedness.core.evaluation.papers.tables import PAPERS_DATASETS
from relatedness.core.storage import library
from relatedness.models.datasets import MARKED_TEXTS, Dataset


class StartForm(forms.Form):
    wiki = forms.ChoiceField()
    datasets = forms.ModelMultipleChoiceField(
        Dataset.objects.none(),
        error_messages={"required": "Choose at least one dataset."},
    )

    def __init__(self, user: User | AnonymousUser, data: QueryDict | None, wiki: str | None) -> None:
        super().__init__(data, label_suffix="")
        self.wikis = [manifest.name for manifest in library.manifests()]
        self.initial["wiki"] = wiki if wiki in self.wikis else next(iter(self.wikis), None)
        visible = Dataset.objects.visible_to(user).exclude(kind=MARKED_TEXTS)
        self.fields["wiki"].choices = [(name, name) for name in self.wikis]  # type: ignore[attr-defined]
        self.fields["datasets"].queryset = visible  # type: ignore[attr-defined]
        one_of_each = dict(
            visible.filter(key__in=PAPERS_DATASETS).order_by("shared").values_list("key", "pk")
        )
        self.initial["datasets"] = list(one_of_each.values())
