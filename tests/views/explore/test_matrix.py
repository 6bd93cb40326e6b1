import csv

import pytest


@pytest.fixture
def post(client, wiki):
    return lambda terms, **fields: client.post(
        "/matrix/?wiki=tiny", {"terms": terms, "measure": "fwlvsm"} | fields
    )


def test_related_terms_end_up_side_by_side(post, traces):
    [heat_map] = traces(post("Tiger\r\nCar\r\n[[Jaguar]]\r\nEngine\r\nTiger"))
    assert {frozenset(heat_map["x"][:2]), frozenset(heat_map["x"][2:])} == {
        frozenset({"Tiger", "Jaguar"}),
        frozenset({"Car", "Engine"}),
    }


def test_unknown_terms_are_named_and_left_out(post, prose, traces):
    response = post("cat, dog, zzzz")
    assert "left out: zzzz." in prose(response)
    assert sorted(traces(response)[0]["x"]) == ["cat", "dog"]


def test_markup_stays_text_in_the_chart(post, traces):
    assert "&lt;a&gt;&#37;{food}" in traces(post("<a>%{food}\ndog", measure="ensemble"))[0]["x"]


def test_the_csv_has_the_scores_and_no_formula(post, wiki):
    rows = list(csv.reader(post("cat\ndog\n=1+1", csv="1").content.decode("utf-8-sig").splitlines()))
    assert rows[0] == ["term", "cat", "dog", "'=1+1"]
    assert float(rows[1][2]) == wiki.score([("cat", "dog")], "fwlvsm")[0]
    assert rows[3] == ["'=1+1", "", "", ""]


@pytest.mark.parametrize(("count", "status"), [(1, 400), (500, 200), (501, 413)])
def test_takes_two_to_500_terms_and_keeps_what_was_typed(post, count, status):
    response = post("\n".join(f"[[Cat|{number}]]" for number in range(count)))
    assert response.status_code == status
    assert f"[[Cat|{count - 1}]]</textarea>" in response.text


def test_strangers_are_held_to_the_rate_limit(client, wiki, settings):
    settings.RATE_LIMIT = 1
    # Three requests, because the minute may turn between the first two.
    answers = [client.get("/matrix/?terms=cat,dog", REMOTE_ADDR="127.0.0.78") for _ in range(3)]
    assert answers[0].status_code == 200 and 429 in [answer.status_code for answer in answers]


@pytest.mark.parametrize(
    ("others", "sense"), [("car\nengine\nroad\ntiger", "Jaguar Cars"), ("tiger\ncat\nmouse\ncar", "Jaguar")]
)
def test_each_term_has_one_sense_chosen_by_the_whole_list(post, prose, wiki, others, sense):
    assert f"jaguar as {sense}" in prose(post(f"jaguar\n{others}", measure="ensemble"))
    rows = list(
        csv.reader(post(f"jaguar\n{others}", measure="ensemble", csv="1").content.decode().splitlines())
    )
    assert rows[1][0] == f"[[{sense}]]"
    assert list(map(float, rows[1][2:])) == pytest.approx(
        wiki.score([(f"[[{sense}]]", other) for other in others.split()])
    )


def test_the_groups_are_named_and_exported(post, prose, wiki):
    terms = ["tiger", "milk", "car", "zzzz", "cheese", "engine", "bread"]
    groups = wiki.cluster(terms, 3)
    assert {"Food", "Transport"} <= {group.label for group in groups}
    page = prose(post("\n".join(terms), measure="ensemble", groups=3))
    assert "3 groups" in page and " ".join([groups[0].label, *groups[0].members]) in page
    exported = post("\n".join(terms), measure="ensemble", groups=3, csv="groups")
    rows = list(csv.reader(exported.content.decode("utf-8-sig").splitlines()))
    assert rows[0] == ["group", "term", "article"] and len(rows) == 1 + len(terms)
    assert ["Transport", "car", "Car"] in rows and rows[-1] == ["Not in this wiki", "zzzz", ""]
