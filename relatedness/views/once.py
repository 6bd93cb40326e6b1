"""A form that is sent twice, by a double click or a reload, acts once."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from relatedness.models.accounts import Submission, digest_of

REMEMBERED_FOR = timedelta(minutes=1)

View = Callable[..., HttpResponse]


def once(view: View) -> View:
    """For a view that redirects when it has acted. A repeat waits for the first, and follows it.

    Django masks the CSRF token anew for each page, so a form on a page that was loaded again is no repeat.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, **arguments)
        files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
        digest = digest_of(
            repr([request.user.pk, request.get_full_path(), list(request.POST.lists()), files])
        )
        Submission.objects.filter(created__lt=Now() - REMEMBERED_FOR).delete()
        with transaction.atomic():
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if not is_first:
                return HttpResponseRedirect(submission.location)
            response = view(request, **arguments)
            if isinstance(response, HttpResponseRedirect):
                submission.location = response.url
                submission.save()
            else:
                submission.delete()
            return response

    return guarded
