import io

from hypothesis import given
from hypothesis import strategies as st

from classifier_study.readers.text_file import TextFile, text_at


@given(st.lists(st.text('a"\\\n\0é😀', max_size=60), max_size=4), st.integers(0, 8))
def test_texts_come_back_whole_or_cut_to_length(texts, most):
    stored = TextFile(io.BytesIO())
    stored.update((str(number), text) for number, text in enumerate(texts))
    assert list(stored.values()) == texts
    assert [text_at(stored.file, at, most) for at in stored.offsets.values()] == [
        text[:most] for text in texts
    ]
