from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from relatedness.core.errors import NotFound
from relatedness.models.accounts import LINK_LIFETIME, SignInLink, active_user, first_admin

PASSWORD = "a long enough password"
NEW = {"new_password1": "another long one", "new_password2": "another long one"}


@pytest.fixture
def user(django_user_model):
    return django_user_model.objects.create_user("reader", password=PASSWORD)


def follow(secret):
    client = Client()
    client.get(f"/accounts/link/{secret}/")
    return client


def sign_in(client, password, **extra):
    return client.post("/accounts/login/", {"username": "reader", "password": password}, **extra)


def test_the_first_admin_has_no_password(db):
    admin = first_admin()
    assert admin.is_superuser
    assert not admin.has_usable_password()
    assert first_admin() == admin


def test_a_link_is_stored_hashed_and_works_once(user):
    secret = SignInLink.issue(user)
    assert secret not in str(SignInLink.objects.values())
    assert get_user(follow(secret)) == user
    assert get_user(follow(secret)).is_anonymous


def test_a_link_expires(user):
    secret = SignInLink.issue(user)
    SignInLink.objects.update(created=timezone.now() - LINK_LIFETIME - timedelta(seconds=1))
    assert get_user(follow(secret)).is_anonymous


def test_a_closed_account_has_no_links(user):
    secret = SignInLink.issue(user)
    user.is_active = False
    user.save()
    assert SignInLink.redeem(secret) is None
    with pytest.raises(NotFound):
        active_user("reader")


def test_changing_a_password_takes_the_old_one_or_a_link(client, user):
    sign_in(client, PASSWORD)
    assert "old_password" in client.post("/accounts/password/", NEW).context["form"].errors
    assert follow(SignInLink.issue(user)).post("/accounts/password/", NEW).status_code == 302
    user.refresh_from_db()
    assert user.check_password(NEW["new_password1"])


def test_guessing_locks_that_address_out_of_that_account(client, user, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, "a guess")
    assert sign_in(client, PASSWORD).status_code == 429
    assert get_user(client).is_anonymous
    assert get_user(follow(SignInLink.issue(user))) == user
    assert sign_in(client, PASSWORD, REMOTE_ADDR="192.0.2.1").status_code == 302


def test_an_admin_adds_an_account(admin_client, client):
    fields = {"username": "reader", "usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    admin_client.post("/admin/auth/user/add/", fields)
    sign_in(client, PASSWORD)
    assert get_user(client).username == "reader"


@pytest.mark.parametrize("page", ["/accounts/link/used/", "/accounts/login/", "/accounts/login/?next=/runs/"])
def test_signing_in_never_ends_on_a_page_that_signs_in(client, user, page):
    fields = {"username": "reader", "password": PASSWORD, "next": page}
    assert client.post("/accounts/login/", fields).url == "/"
    assert client.get(page).url in ("/", "/runs/")
