import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.ragged import Ragged, stable_order
from relatedness.core.arrays.strings import Strings
from relatedness.core.text.alphabet import alphabet

texts = st.lists(st.text("ab é𠮷", max_size=20), max_size=10)


@given(texts, st.text("abé", min_size=1, max_size=3))
def test_strings_behave_like_pythons(listed, word):
    strings = Strings.of(listed)
    assert strings.texts() == listed
    assert Strings.joined([strings.between(1, len(listed)), strings] if listed else [strings]).texts() == [
        *listed[1:],
        *listed,
    ]
    assert strings.contains(word).tolist() == [word in text for text in listed]
    assert strings.start_with(word).tolist() == [text.startswith(word) for text in listed]
    assert strings.end_with(word).tolist() == [text.endswith(word) for text in listed]


@given(texts)
def test_a_hash_depends_on_its_string_alone(listed):
    hashes = Strings.of(listed).hashes().tolist()
    assert hashes == [Strings.of([text]).hashes()[0] for text in listed]
    assert len(set(hashes)) == len(set(listed))


@given(st.lists(st.lists(st.integers(0, 40), max_size=30), max_size=6))
def test_interner_numbers_keys_like_a_dictionary(batches):
    interner, numbers = Interner(), {}
    for batch in batches:
        keys = np.array(batch, np.uint64)
        assert interner.find(keys).tolist() == [numbers.get(key, -1) for key in batch]
        assert interner.add(keys)[0].tolist() == [numbers.setdefault(key, len(numbers)) for key in batch]


@given(st.text("aZ _\xa0\u200eÉΣж𠮷", max_size=12))
def test_folding_equals_its_plain_twin(text):
    expected = " ".join(text.replace("_", " ").replace("\u200e", "").casefold().split())
    assert alphabet().folded(Strings.of([text])).text(0) == expected


@given(st.binary(max_size=12))
def test_any_bytes_are_respelt_as_valid_text(raw):
    strings = Strings(np.frombuffer(bytearray(raw), np.uint8), np.array([0, len(raw)]))
    assert "\0" not in alphabet().normalise_space(strings).data.tobytes().decode()


def test_capitals_follow_the_wiki():
    words = Strings.of(["izmir", "თბილისი", "ß"])
    assert alphabet("tr").titled(words).texts() == ["İzmir", "თბილისი", "ß"]
    assert alphabet("en", capitalises=False).titled(words).texts() == words.texts()


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_transposed_rows_hold_the_reversed_pairs(pairs):
    owners, ids = np.array(pairs, np.int32).reshape(-1, 2).T
    rows = Ragged.of_pairs(owners, ids, 6).transposed(6)
    assert [rows.at(i).tolist() for i in range(6)] == [
        sorted({a for a, b in pairs if b == i}) for i in range(6)
    ]
    assert stable_order(-owners).tolist() == np.argsort(-owners, kind="stable").tolist()
