"""Signing in by a password or a one-time link, and choosing a password."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from relatedness.models.accounts import SignInLink
from relatedness.throttle import charge

CAME_BY_LINK = "came_by_link"
SIGNING_PAGES = (
    "/accounts/login/",
    "/accounts/link/",
    "/accounts/logout/",
    "/admin/login/",
    "/admin/logout/",
)


class ByPassword(LoginView):
    template_name = "accounts/login.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return HttpResponseRedirect(self.get_success_url())
        return super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        charge(request)
        return super().post(request, *args, **kwargs)

    def get_success_url(self) -> str:
        """Never back to a page that only signs in or out, which would look as if it had failed."""
        url = super().get_success_url()
        return "/" if url.startswith(SIGNING_PAGES) else url


@require_GET
@never_cache
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := SignInLink.redeem(secret):
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        request.session[CAME_BY_LINK] = True
        messages.success(request, f"You are signed in as {user}.")
        return redirect("/")
    if request.user.is_authenticated:
        messages.info(
            request, f"That link has been used or has expired. You are still signed in as {request.user}."
        )
        return redirect("/")
    message = "This sign-in link has been used or has expired. `wikirel login` prints a new one."
    return render(request, "error.html", {"message": message}, status=403)


@login_required
@sensitive_post_parameters()
def password(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    # A link is the way back in for someone who has forgotten the old password.
    asks_for_old = user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    form = (PasswordChangeForm if asks_for_old else SetPasswordForm)(user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, "Your password is set.")
        return redirect("accounts:token")
    return render(request, "accounts/password.html", {"form": form})


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    message = "Too many failed sign-ins: try again in 15 minutes, or use a link from `wikirel login`."
    return render(request, "error.html", {"message": message}, status=429)
