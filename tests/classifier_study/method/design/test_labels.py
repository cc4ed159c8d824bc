import pytest

from classifier_study.method.design.labels import meanings
from classifier_study.method.settings import Settings, UndecidedError
from evalsite.core.errors import InputError


@pytest.mark.parametrize(
    ("labels", "chosen", "expected"),
    [
        (["0", "1", "2"], {}, [-1, 1, 1]),
        (["0", "1", "2"], {"relevant_from": 2}, [-1, -1, 1]),
        (["-2", "-1", "0", "0.5", "1"], {}, [-1, 0, -1, -1, 1]),
        (["-1", "0", "1", "2", "skipped"], {"relevant_labels": ("2",)}, [0, -1, -1, 1, 0]),
        (["-1", "0", "1"], {"relevant_labels": ("1",), "unjudged_labels": ()}, [-1, -1, 1]),
        (["-1", "0", "1"], {"relevant_labels": ("-1",)}, [1, -1, -1]),
        (["1"], {}, [1]),
        (["-1", "1"], {"relevant_from": 1}, [-1, 1]),
        (["1", "2"], {"relevant_labels": ("1.0",)}, [1, -1]),
        (["no", "non-responsive", "not_relevant", "x", "yes"], {}, [-1, -1, -1, 1, 1]),
        (["excluded", "included", "maybe"], {"unjudged_labels": ("Maybe",)}, [-1, 1, 0]),
        (["excluded", "included", "maybe"], {"relevant_labels": ("Included", "maybe")}, [-1, 1, 1]),
    ],
)
def test_labels_get_their_meaning(labels, chosen, expected):
    assert list(meanings(labels, Settings("a", **chosen)).values()) == expected


@pytest.mark.parametrize(
    "labels", [["1", "2"], ["-1", "1"], ["maybe", "no", "yes"], ["0"], ["0", "1", "nan"]]
)
def test_labels_that_could_be_misread_need_the_users_word(labels):
    with pytest.raises(UndecidedError, match=labels[-1]):
        meanings(labels, Settings("a"))


def test_a_label_that_no_judgment_has_is_refused():
    with pytest.raises(InputError, match=r"“yse”\. The labels are no and yes"):
        meanings(["no", "yes"], Settings("a", relevant_labels=("yse",)))


@pytest.mark.parametrize(
    "chosen",
    [
        {"simulations": 1001},
        {"simulations": 2.5},
        {"seed": -1},
        {"c": float("nan")},
        {"relevant_from": float("inf")},
        {"design": "other"},
        {"stemmer": "klingon"},
        {"leave_out": ("a",)},
        {"relevant_from": 1, "relevant_labels": ("1",)},
        {"relevant_labels": ("1",), "unjudged_labels": ("1",)},
    ],
)
def test_settings_out_of_range_or_at_odds_are_refused(chosen):
    with pytest.raises(InputError):
        Settings("a", **chosen)
