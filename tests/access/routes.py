"""Every route, who may use it, and a good request to it, about things that the owner has not shared."""

import dataclasses
from typing import NamedTuple

from django.urls import URLResolver, get_resolver

from relatedness.core.evaluation.files.options import Options

ANYONE = {"stranger", "other", "owner", "staff"}
USERS = {"other", "owner", "staff"}
OWNER = {"owner"}
OWNER_AND_STAFF = {"owner", "staff"}
STAFF = {"staff"}
NOBODY = set()


class Rule(NamedTuple):
    """In `path` and `fields`, a word in capitals stands for that thing's id, or for a file."""

    methods: dict
    path: dict = {}
    fields: dict = {}


def get(who, path=(), **fields):
    return Rule({"GET": who}, dict(path), fields)


def post(who, path=(), **fields):
    return Rule({"POST": who}, dict(path), fields)


def form(who, path=(), **fields):
    return Rule({"GET": who, "POST": who}, dict(path), fields)


DATASET, RUN, JOB, PAPERS = ({"pk": thing} for thing in ["DATASET", "RUN", "JOB", "PAPERS"])
PAIR = {"a": "Cat", "b": "Dog", "wiki": "tiny"}
BOARD = {"wiki": "tiny", "view": "all", "statistic": "spearman"}
READING = {option.name: "" for option in dataclasses.fields(Options)}
SLICE = {"limit": 5, "offset": 0}

RULES = {
    "healthz": get(ANYONE),
    "favicon": get(ANYONE),
    "accounts:login": form(ANYONE, username="nobody", password="a guess", next="/"),
    "accounts:logout": post(ANYONE, next="/"),
    "accounts:link": get(USERS, {"secret": "made-up"}),  # They stay who they were.
    "accounts:password": form(USERS, old_password="", new_password1="short", new_password2="short"),
    "accounts:token": form(USERS, name="mine"),
    "accounts:revoke": post(OWNER, {"pk": "TOKEN"}),
    "explore:home": get(ANYONE, wiki="tiny"),
    "explore:complete": get(ANYONE, q="ca", wiki="tiny"),
    "explore:compare": get(ANYONE, **PAIR),
    "explore:measures": get(ANYONE, **PAIR),
    "explore:links": get(ANYONE, **PAIR, direction="mixed"),
    "explore:paths": get(ANYONE, **PAIR),
    "explore:term": get(ANYONE, title="Cat", wiki="tiny"),
    "explore:related": get(ANYONE, title="Cat", wiki="tiny", measure="fwlvsm"),
    "explore:matrix": form(ANYONE, terms="Cat\nDog", wiki="tiny", measure="fwlvsm"),
    "explore:texts": form(ANYONE, **PAIR, measure="aspl"),
    "explore:text_terms": form(ANYONE, **PAIR, measure="aspl"),
    "explore:text_measures": form(ANYONE, **PAIR, measure="aspl"),
    "explore:link": form(ANYONE, text="A cat and a dog", wiki="tiny"),
    "explore:topics": form(ANYONE, text="A cat and a dog", wiki="tiny"),
    "jobs:list": get(ANYONE, page=1),
    "jobs:detail": get(OWNER_AND_STAFF, JOB),
    "jobs:progress": get(OWNER_AND_STAFF, JOB),
    "jobs:cancel": post(OWNER_AND_STAFF, JOB),
    "jobs:retry": post(OWNER_AND_STAFF, JOB),
    "datasets:list": get(ANYONE, page=1),
    "datasets:choices": get(ANYONE, datasets="DATASET", search="unpub"),
    "datasets:upload": form(USERS, file="FILE"),
    "datasets:preview": form(OWNER, {"pk": "DRAFT"}, name="mine", credit="", **READING),
    "datasets:fetch": post(USERS, {"key": "ws353"}, next="/"),
    "datasets:detail": get(OWNER, DATASET, page=1),
    "datasets:download": get(OWNER, DATASET),
    "datasets:share": post(OWNER, DATASET, shared="yes"),
    "datasets:delete": form(OWNER, DATASET),
    "runs:list": get(ANYONE, page=1, dataset=""),
    "runs:new": form(USERS, dataset="", datasets="DATASET", wikis="tiny", measures="fwlvsm", seed=1),
    "runs:batch": get(OWNER, JOB, **BOARD),
    "runs:leaderboard": get(ANYONE, **BOARD, system="aspl", dataset="DATASET", page=1),
    "runs:export-leaderboard": get(ANYONE, {"name": "leaderboard.tex"}, **BOARD),
    "runs:detail": get(OWNER, RUN, q="", page=1, sort="", view="all"),
    "runs:pair": get(OWNER, RUN | {"number": 1}),
    "runs:export": get(OWNER, RUN | {"name": "pairs.csv"}, view="all"),
    "runs:again": post(OWNER, RUN),
    "runs:add-system": form(OWNER, RUN, name="mine", file="FILE", column=""),
    "runs:share": post(OWNER, RUN, shared="yes"),
    "runs:delete": form(OWNER, RUN),
    "papers:index": Rule({"GET": ANYONE, "POST": USERS}, fields={"wiki": "tiny", "datasets": "DATASET"}),
    "papers:detail": get(OWNER, PAPERS),
    "papers:export": get(OWNER, PAPERS),
    "papers:share": post(OWNER, PAPERS, shared="yes"),
    "papers:delete": form(OWNER, PAPERS),
    "api:openapi-json": get(ANYONE),
    "api:openapi-view": get(ANYONE),
    "api:api-root": get(NOBODY),
    "api:wikis": get(ANYONE),
    "api:verify_wiki": post(STAFF, {"name": "tiny"}),
    "api:repair_wiki": post(STAFF, {"name": "tiny"}),
    "api:upgrade_wiki": post(STAFF, {"name": "tiny"}),
    "api:export_wiki": get(STAFF, {"name": "tiny"}),
    "api:export_vectors": get(STAFF, {"name": "tiny"}),
    "api:import_wiki": Rule({"POST": STAFF}, fields={"path": "a.wikirel", "name": "copy", "replace": False}),
    "api:compare": get(ANYONE, **PAIR, measure="fwlvsm"),
    "api:related": get(ANYONE, term="Cat", wiki="tiny", measure="fwlvsm", top=3),
    "api:paths": get(ANYONE, **PAIR, limit=1),
    "api:senses": get(ANYONE, term="jaguar", wiki="tiny"),
    "api:batch": post(ANYONE, pairs=[["Cat", "Dog"]], wiki="tiny", measures=["fwlvsm"]),
    "api:matrix": post(ANYONE, terms=["Cat", "Dog"], wiki="tiny", measure="fwlvsm"),
    "api:rank": post(ANYONE, query="Cat", candidates=["Dog"], top=1, wiki="tiny", measure="fwlvsm"),
    "api:embed": post(ANYONE, items=["Cat"], wiki="tiny", kind="terms"),
    "api:closest_pairs": post(ANYONE, items=["Cat", "Dog"], top=1, min_score=0, wiki="tiny"),
    "api:cluster": post(ANYONE, items=["Cat", "Dog"], groups=2, wiki="tiny"),
    "api:texts": post(ANYONE, **PAIR, measures=["overlap"]),
    "api:link": post(ANYONE, text="A cat and a dog", wiki="tiny"),
    "api:topics": post(ANYONE, text="A cat and a dog", wiki="tiny"),
    "api:list_datasets": get(ANYONE, **SLICE),
    "api:upload_dataset": post(USERS, file="FILE", name="mine", credit="", **READING),
    "api:get_dataset": get(OWNER, DATASET),
    "api:get_pairs": get(OWNER, DATASET, **SLICE),
    "api:get_rejected": get(OWNER, DATASET, **SLICE),
    "api:share_dataset": Rule({"PATCH": OWNER}, DATASET, {"shared": True}),
    "api:delete_dataset": Rule({"DELETE": OWNER}, DATASET),
    "api:list_runs": get(ANYONE, dataset="DATASET", **SLICE),
    "api:start_runs": post(OWNER, datasets=["DATASET"], wikis=["tiny"], measures=["fwlvsm"], seed=1),
    "api:get_run": get(OWNER, RUN, pairs=True),
    "api:add_system": post(OWNER, RUN, file="FILE", name="mine", scores_column=""),
    "api:share_run": Rule({"PATCH": OWNER}, RUN, {"shared": True}),
    "api:delete_run": Rule({"DELETE": OWNER}, RUN),
    "api:list_jobs": get(ANYONE, **SLICE),
    "api:get_job": get(OWNER_AND_STAFF, JOB),
    "api:cancel_job": post(OWNER_AND_STAFF, JOB),
    "api:retry_job": post(OWNER_AND_STAFF, JOB),
    "admin:login": form(ANYONE, username="nobody", password="a guess"),
    "admin:logout": Rule({"GET": ANYONE - STAFF, "POST": ANYONE}),  # Others are sent to the admin's index.
}


def routes(resolver=None, namespace=""):
    """The name of each route in the site, and the names of its path's parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else namespace)
        elif entry.name or namespace != "admin:":  # The admin's nameless routes only redirect.
            yield f"{namespace}{entry.name}", list(entry.pattern.regex.groupindex)
