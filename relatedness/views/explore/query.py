"""What the exploring pages share."""

from collections.abc import Callable, Mapping
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from relatedness.core.errors import Refusal
from relatedness.core.wiki import Wiki, open_wiki
from relatedness.refusals import status_of
from relatedness.throttle import charge
from relatedness.views.chosen_wiki import chosen_name

Context = dict[str, Any]

PASSES = 4  # A page reads its text several times: for each measure, and to mark it.


def chosen_wiki(request: HttpRequest) -> Wiki:
    return open_wiki(chosen_name(request))


def form_page(
    request: HttpRequest,
    template: str,
    form_class: Callable[..., Form],
    answer: Callable[[Wiki, Context], Context | HttpResponse],
    example: Callable[[Wiki], dict[str, str]] = lambda wiki: {},
) -> HttpResponse:
    """A form and its costly answer. A link can fill it in too, and a refusal keeps what was typed."""
    wiki = chosen_wiki(request)
    data: Mapping[str, Any] | None = request.POST or (request.GET if request.GET.keys() - {"wiki"} else None)
    if "switch" in request.POST and request.POST.get("measure") not in wiki.measures:
        data = request.POST.dict() | {"measure": ""}  # The last wiki had a measure that this one lacks.
    form = form_class(data, wiki=wiki)
    if "switch" in request.POST and not form.is_valid():
        # Another wiki was chosen over a half-filled form, which is no mistake.
        form = form_class(None, wiki=wiki)
        form.initial = request.POST.dict()
    context = {"wiki": wiki, "form": form, "has_question": True}
    if not form.is_bound:
        return render(request, template, context | {"example": example(wiki)})
    if not form.is_valid():
        return render(request, template, context, status=400)
    try:
        charge(request, characters=sum(len(str(value)) for value in form.cleaned_data.values()) * PASSES)
        found = answer(wiki, form.cleaned_data)
    except Refusal as refusal:
        return render(request, template, context | {"refusal": refusal}, status=status_of(refusal))
    return found if isinstance(found, HttpResponse) else render(request, template, context | found)
