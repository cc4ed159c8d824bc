import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from classifier_study.method.features import lovins
from classifier_study.method.features.tfidf import analyser, build_features, words
from evalsite.core.errors import InputError
from tests.classifier_study.made_up import office_mail


def test_features_are_scikit_learns_tf_idf_of_lovins_stems():
    texts = [*office_mail()[0].values(), "", "the of and", "Connected, CONNECTING connections"]
    split = TfidfVectorizer(stop_words="english").build_analyzer()
    expected = TfidfVectorizer(analyzer=lambda text: list(map(lovins.stem, split(text)))).fit_transform(texts)
    found = build_features(texts, "lovins")
    np.testing.assert_allclose((found @ found.T).toarray(), (expected @ expected.T).toarray(), atol=1e-6)


def test_a_document_that_is_not_in_use_leaves_idf_alone():
    with_gap = build_features(["red fox", None, "red hen"], "none").toarray()
    np.testing.assert_array_equal(with_gap[[0, 2]], build_features(["red fox", "red hen"], "none").toarray())
    assert not with_gap[1].any()


@pytest.mark.parametrize(
    ("text", "stemmer", "expected"),
    [
        ("Die Häuser STRASSE", "german", ["die", "haus", "strass"]),
        ("cafe\u0301 café", "none", ["café", "café"]),
        ("हिन्दी भाषा", "none", ["हिन्दी", "भाषा"]),
        ("自然语言nlp", "none", ["自然", "然语", "语言", "nlp"]),
    ],
)
def test_other_languages_are_split_into_terms(text, stemmer, expected):
    assert [term for word in words(text) for term in analyser(stemmer)(word)] == expected


def test_texts_with_no_words_are_refused():
    with pytest.raises(InputError, match="no words"):
        build_features(["1", "the"], "lovins")
