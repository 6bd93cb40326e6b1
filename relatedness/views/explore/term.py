"""One term: what the wiki knows of it, and the map of its related terms."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from relatedness.charts.neighbours import places
from relatedness.core.wiki import pin
from relatedness.throttle import charge
from relatedness.views.explore import examples
from relatedness.views.explore.query import Context, chosen_wiki

NEIGHBOURS, GROUPS = 24, 5
LISTED = 40


def term(request: HttpRequest) -> HttpResponse:
    wiki, text = chosen_wiki(request), request.GET.get("title", "").strip()
    # A measure that came along from another wiki may be missing in this one.
    measure = request.GET["measure"] if request.GET.get("measure") in wiki.measures else None
    context: Context = {"wiki": wiki, "text": text, "kept_measure": measure}
    if not text:
        return render(request, "explore/term_search.html", context | {"pairs": examples.pairs(wiki)})
    if wiki.senses(text):
        return render(request, "explore/term.html", context | {"about": wiki.describe(text, LISTED)})
    side = wiki.compare(text, text, reasons=False).a
    context |= {"read_as": side.read_as, "suggestions": side.suggestions}
    return render(request, "explore/term_search.html", context, status=200 if side.read_as else 404)


def related(request: HttpRequest) -> HttpResponse:
    charge(request)
    wiki, text = chosen_wiki(request), request.GET.get("title", "")
    name = request.GET.get("measure", wiki.default_measure)
    found, measure = wiki.related(text, name, NEIGHBOURS), wiki.measures[name]
    context = {
        "wiki": wiki,
        "text": text,
        "measure": measure,
        "kept_measure": measure.name != wiki.default_measure and measure.name,
        "searches": measure.candidates is not None,
        "places": found
        and places(found, wiki.cluster([pin(each.title) for each in found], GROUPS, kind="terms")),
        "rows": (len(found) + 1) // 2,
    }
    return render(request, "explore/_related.html", context)
