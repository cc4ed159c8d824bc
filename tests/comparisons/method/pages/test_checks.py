from comparisons.method.pages.checks import make_checks
from comparisons.method.pages.rules import Rules
from tests.comparisons.method.pages.test_diff import make_pages, terms, texts, thesaurus


def test_a_check_sets_a_real_list_against_another_headwords_items():
    a, b = (thesaurus({word: [f"{word}-{side}{n}" for n in range(4)] for word in "pqrs"}) for side in "ab")
    checks = make_checks(make_pages(a, b, Rules())[0], 3, seed=0)
    assert len({check.headword for check in checks}) == 3
    for check in checks:
        sound, planted = texts(check.rows[0])
        assert len(sound) == len(planted) == 4
        assert all(text.startswith(check.headword) for text in sound)
        assert not any(text.startswith(check.headword) for text in planted)


def test_example_phrases_do_not_mark_the_sound_side():
    a, b = (terms([text], examples=["in use"]) for text in ("tide", "estuary"))
    (check,) = make_checks(make_pages(a, b, Rules())[0], 1, seed=0)
    assert [item.example for side in check.rows[0].sides for item in side] == ["", ""]


def test_a_check_on_terms_breaks_them():
    a, b = ["salt marsh", "tide"], ["estuary", "mud flat"]
    (check,) = make_checks(make_pages(terms(a), terms(b), Rules())[0], 5, seed=0)
    sound, planted = texts(check.rows[0])
    assert sound == a
    assert all(set(text) & set("#%&0") for text in planted)
