import numpy as np
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from classifier_study.method.features import lovins, stop_words
from classifier_study.method.features.tfidf import build_features
from evalsite.core.errors import InputError
from tests.classifier_study.made_up import office_mail


def test_features_are_scikit_learns_tf_idf_of_lovins_stems():
    texts = [*office_mail()[0].values(), "", "the of and", "Connected, CONNECTING connections"]
    split = TfidfVectorizer(stop_words="english").build_analyzer()
    expected = TfidfVectorizer(analyzer=lambda text: list(map(lovins.stem, split(text)))).fit_transform(texts)
    found = build_features(texts, "lovins")
    np.testing.assert_allclose((found @ found.T).toarray(), (expected @ expected.T).toarray(), atol=1e-6)


def test_a_document_that_is_not_counted_has_a_row_but_leaves_idf_alone():
    rows = build_features(["red fox", "red hen", "fox cub"], "none", np.array([True, True, False])).toarray()
    np.testing.assert_array_equal(rows[:2, :3], build_features(["red fox", "red hen"], "none").toarray())
    assert np.linalg.norm(rows[2]) == pytest.approx(1)


def test_the_stop_words_are_scikit_learns():
    assert stop_words.ENGLISH == ENGLISH_STOP_WORDS


def test_texts_with_no_words_are_refused():
    with pytest.raises(InputError, match="no words"):
        build_features(["1", "the"], "lovins")
