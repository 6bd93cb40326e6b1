import shutil

import relatedness
from relatedness.core.storage import library
from tests.access.routes import ANYONE, RULES
from tests.wikis import a_file_of, flip


def questions(visitors, default_measure):
    """Each that anyone may ask: with a measure of links, and with the default one."""
    for name, rule in RULES.items():
        for method, roles in rule.methods.items():
            if roles == ANYONE and "wiki" in rule.fields:
                url = visitors.url(name, rule.path)
                yield name, method, url, rule.fields
                if "measure" in rule.fields:
                    yield name, method, url, rule.fields | {"measure": default_measure}


def test_no_question_to_a_damaged_wiki_ends_in_a_server_error(visitors, encoded):
    library.remove("tiny")
    shutil.copytree(encoded.index.folder.parent, library.wiki_folder("tiny"))
    wiki = relatedness.open("tiny")
    files = [a_file_of(wiki, component) for component in wiki.manifest.components]
    for file in [*files, wiki.index.folder.parent / library.MANIFEST]:
        flip(file)
        for name, method, url, fields in questions(visitors, wiki.default_measure):
            response = visitors.ask("stranger", method, url, fields)
            assert response.status_code < 500, (file.parent.name, name, method)
        flip(file)
