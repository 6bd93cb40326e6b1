import numpy as np
import pytest


def titles(wiki, text):
    return [topic.title for topic in wiki.topics(text)]


def test_each_term_is_disambiguated_by_the_others(tiny):
    assert set(titles(tiny, "A Jaguar has an engine, like any car.")) == {"Jaguar Cars", "Engine", "Car"}
    assert set(titles(tiny, "A jaguar is a cat, like the tiger.")) == {"Jaguar", "Cat", "Tiger"}


def test_a_topic_gathers_all_its_phrases(tiny):
    text = "Cars and an automobile in the jungle, and cars."
    topics = {topic.title: topic for topic in tiny.topics(text)}
    assert [text[start:end] for start, end in topics["Car"].spans] == ["Cars", "automobile", "cars"]
    assert topics["Car"].as_json()["phrases"] == ["Cars", "automobile", "cars"]
    assert (topics["Car"].has_article, topics["Jungle"].has_article) == (True, False)


def test_what_is_mentioned_most_comes_first(tiny):
    topics = tiny.topics("A dog and a pet saw a tiger, and the tiger saw a tiger.")
    confidences = [topic.confidence for topic in topics]
    assert topics[0].title == "Tiger"
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < confidences[-1] < confidences[0] <= 1


@pytest.mark.parametrize("text", ["", "the of and", "\0 😀 שלום"])
def test_a_text_may_have_no_topics(tiny, text):
    assert tiny.topics(text) == []


def test_everyday_words_do_not_crowd_out_the_subject(simple):
    text = (
        "Last night a number of people in the area had a good look at Mercury, the planet nearest the Sun. "
        "As a result of its orbit it is harder to see than Venus, and this time they needed a telescope."
    )
    subject = {"Mercury (planet)", "Planet", "Sun", "Orbit", "Venus (planet)", "Telescope"}
    assert set(titles(simple, text)[:6]) == subject


def test_a_long_text_loses_no_topic(simple):
    wanted = [title for title in simple.index.titles(np.arange(3000)) if len(title.split()) == 2]
    assert len(set(titles(simple, ";\n".join(wanted))) & set(wanted)) > 0.9 * len(wanted) > 300


def test_a_weekday_is_not_what_news_is_about(simple):
    text = "On Tuesday a volcano woke in Iceland. By Tuesday night, and on Wednesday, ash fell."
    assert set(titles(simple, text)[:2]) == {"Iceland", "Volcano"}
