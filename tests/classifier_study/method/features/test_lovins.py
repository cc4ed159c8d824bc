import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier_study.method.features.lovins import stem


def test_every_word_of_the_reference_vocabulary_gets_its_stem(shared_data):
    words, stems = (
        (shared_data / "lovins" / name).read_text().splitlines() for name in ("voc.txt", "output.txt")
    )
    assert len(words) == 42_603
    assert [word for word, right in zip(words, stems, strict=True) if stem(word) != right] == []


@pytest.mark.parametrize(
    ("word", "right"),
    [
        ("nationally", "nat"),
        ("sitting", "sit"),
        ("matrix", "matric"),
        ("matrices", "matric"),
        ("assumption", "assum"),
        ("commit", "commis"),
        ("metal", "metal"),
        ("magnet", "magnet"),
        ("as", "as"),
        ("", ""),
        ("naïvely", "naïv"),
    ],
)
def test_endings_go_and_stems_are_respelled(word, right):
    assert stem(word) == right


@given(st.text("abdeilnorstuy'é1", min_size=1))
def test_no_word_is_stemmed_to_nothing(word):
    assert stem(word)
