from django.contrib.auth.views import LogoutView
from django.urls import path

from relatedness.views.accounts import signing_in, tokens

app_name = "accounts"
urlpatterns = [
    path("login/", signing_in.ByPassword.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("link/<slug:secret>/", signing_in.by_link, name="link"),
    path("password/", signing_in.password, name="password"),
    path("tokens/", tokens.tokens, name="token"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke"),
]
