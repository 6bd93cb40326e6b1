"""A user's own page, where API tokens are made and revoked."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from relatedness.models.accounts import ApiToken
from relatedness.views.once import once

NEW_TOKEN = "new_token"


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, initial="My scripts", help_text="What the token is for.")


@login_required
@never_cache
@once
def tokens(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        # The session holds the secret only until the next page shows it, and reloading that makes nothing.
        request.session[NEW_TOKEN] = ApiToken.issue(user, name=form.cleaned_data["name"])
        return redirect("accounts:token")
    secret = request.session.pop(NEW_TOKEN, None)
    context = {"form": form, "secret": secret, "tokens": ApiToken.objects.filter(user=user)}
    return render(request, "accounts/tokens.html", context)


@login_required
@require_POST
@once
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(ApiToken, pk=pk, user=request.user).delete()
    messages.success(request, "The token no longer works.")
    return redirect("accounts:token")
