from relatedness.models.accounts import ApiToken


def test_a_token_is_shown_once_stored_hashed_and_revoked(admin_client, admin_user):
    secret = admin_client.post("/accounts/tokens/", {"name": "<b>mine</b>"}, follow=True).context["secret"]
    assert ApiToken.user_of(secret) == admin_user
    assert secret not in str(ApiToken.objects.values())

    page = admin_client.get("/accounts/tokens/").text
    assert "&lt;b&gt;mine" in page
    assert secret not in page

    admin_client.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert ApiToken.user_of(secret) is None


def test_a_closed_account_s_token_stops_working(admin_user):
    secret = ApiToken.issue(admin_user, name="mine")
    admin_user.is_active = False
    admin_user.save()
    assert ApiToken.user_of(secret) is None
