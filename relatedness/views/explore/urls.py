from django.urls import path

from relatedness.views.explore import compare, complete, home, linking, matrix, term, texts

app_name = "explore"
urlpatterns = [
    path("", home.home, name="home"),
    path("complete/", complete.complete, name="complete"),
    path("compare/", compare.compare, name="compare"),
    path("compare/measures/", compare.measures, name="measures"),
    path("compare/links/", compare.links, name="links"),
    path("compare/paths/", compare.paths, name="paths"),
    path("term/", term.term, name="term"),
    path("term/related/", term.related, name="related"),
    path("matrix/", matrix.matrix, name="matrix"),
    path("texts/", texts.texts, name="texts"),
    path("texts/terms/", texts.terms, name="text_terms"),
    path("texts/measures/", texts.measures, name="text_measures"),
    path("link/", linking.link, name="link"),
    path("topics/", linking.topics, name="topics"),
]
