from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import pytest

from evalsite.core.writing.figures import FORMATS, new_figure, render, shorten


def draw(label, format):
    with new_figure() as (figure, axes):
        axes.barh([label, "b"], [1, 2])
    return render(figure, format)


@pytest.mark.parametrize("label", [r"$\frac{$ and $x^2$", "<b>&amp;", "言語 لغة भाषा"])
@pytest.mark.filterwarnings("error")
def test_users_text_stays_text(label):
    assert label in ElementTree.fromstring(draw(label, "svg")).itertext()
    assert draw(label, "pdf").startswith(b"%PDF")
    assert draw(label, "png").startswith(b"\x89PNG")


def test_a_control_character_leaves_the_svg_readable():
    assert "ab" in ElementTree.fromstring(draw("a\x07b", "svg")).itertext()


@pytest.mark.parametrize("format", FORMATS)
def test_a_figure_is_the_same_bytes_from_every_thread(format):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(draw, ["a"] * 3, [format] * 3))) == 1


def test_the_callers_style_neither_leaks_in_nor_is_lost():
    plain = draw("a", "svg")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "red"}):
        assert draw("a", "svg") == plain
        assert matplotlib.rcParams["axes.facecolor"] == "red"


def test_a_long_label_is_cut_to_one_line():
    assert shorten("one\ntwo three", 8) == "one two…"


def test_a_picture_says_so_where_a_letter_has_no_font(monkeypatch):
    def changes_with_the_note(label, format):
        plain = draw(label, format)
        with monkeypatch.context() as patch:
            patch.setattr("evalsite.core.writing.figures.NO_FONT", "Another note")
            return draw(label, format) != plain

    cuneiform = "\U00012000"
    assert [changes_with_the_note(cuneiform, format) for format in FORMATS] == [False, True, True]
    assert not changes_with_the_note("Kovář −1 тезаурус", "png")
