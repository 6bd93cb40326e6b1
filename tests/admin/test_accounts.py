import pytest
from django.contrib.auth.models import User

from relatedness.models.accounts import active_admins, first_admin

RIGHTS = {"is_active": "on", "is_staff": "on", "is_superuser": "on"}
FIELDS = {"username": "admin", "date_joined_0": "2020-01-01", "date_joined_1": "00:00"}


@pytest.mark.parametrize("unticked", RIGHTS)
def test_the_only_admin_stays_one(admin_client, admin_user, unticked):
    address = f"/admin/auth/user/{admin_user.pk}/"
    fields = FIELDS | {right: "on" for right in RIGHTS if right != unticked}
    assert "the only active admin" in admin_client.post(f"{address}change/", fields).text
    assert "the only active admin" in admin_client.post(f"{address}delete/", {"post": "yes"}).text
    selected = {"action": "delete_selected", "_selected_action": [admin_user.pk], "post": "yes"}
    assert "the only active admin" in admin_client.post("/admin/auth/user/", selected).text
    assert active_admins().get() == admin_user

    second = User.objects.create_superuser("second")
    admin_client.post(f"{address}change/", fields)
    assert active_admins().get() == second


def test_a_site_that_has_lost_its_admin_gets_it_back(admin_user):
    User.objects.update(is_active=False)
    assert first_admin() == admin_user == active_admins().get()


def test_an_ordinary_account_is_never_made_the_admin(db):
    User.objects.create_user("admin")
    assert first_admin().username == active_admins().get().username == "admin2"
