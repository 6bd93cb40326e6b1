from tests.access.routes import ANYONE, RULES, STAFF, routes

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
ADMIN_PATHS = {"app_label": "auth", "content_type_id": 1, "object_id": 1, "id": 1}
# A word of the owner's dataset, and its name.
SECRETS = {"confidential": {"owner"}, "Unpublished": {"owner"}}


def is_let_in(response):
    assert response.status_code < 500
    sent_to_sign_in = response.status_code == 302 and "/login/?next=" in response["Location"]
    return not sent_to_sign_in and response.status_code not in {401, 403, 404, 405}


def test_every_route_lets_in_those_that_its_rule_names_and_nobody_else(visitors):
    found = dict(routes())
    in_admin = {name for name in found if name.startswith("admin:")} - RULES.keys()
    assert found.keys() - in_admin == RULES.keys(), "each route needs a rule in tests/access/routes.py"

    wrong = []

    def let_in(method, url, fields, roles=ANYONE):
        responses = {role: visitors.ask(role, method, url, fields) for role in roles}
        for secret, readers in SECRETS.items():
            wrong.extend((url, role, secret) for role in roles - readers if secret in responses[role].body)
        return {role for role, response in responses.items() if is_let_in(response)}

    allowed = {}
    for name, rule in RULES.items():
        url = visitors.url(name, rule.path)
        allowed.setdefault(url, {}).update(rule.methods)
        for method, roles in rule.methods.items():
            if (admitted := let_in(method, url, rule.fields)) != roles:
                wrong.append((url, method, admitted))

    # A method with no rule is no way round the rule for reading.
    for url, methods in allowed.items():
        for method in set(METHODS) - methods.keys():
            if admitted := let_in(method, url, {}, ANYONE - methods.get("GET", set())):
                wrong.append((url, method, admitted))

    for name in in_admin:
        url = visitors.url(name, {parameter: ADMIN_PATHS[parameter] for parameter in found[name]})
        if admitted := let_in("GET", url, {}, ANYONE - STAFF) | let_in("POST", url, {}, ANYONE - STAFF):
            wrong.append((url, admitted))
        if name.endswith(("index", "changelist")) and not let_in("GET", url, {}, STAFF):
            wrong.append((url, "staff are kept out"))
    assert not wrong, "\n".join(map(str, wrong))


def test_a_session_cookie_cannot_write_through_the_api(visitors):
    url = visitors.url("api:delete_dataset", {"pk": "DATASET"})
    assert visitors.ask("owner", "DELETE", url, {}, with_token=False).status_code == 401
