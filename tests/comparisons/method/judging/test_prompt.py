import pytest

from comparisons.method.judging.prompt import question, read_answer
from comparisons.method.pages.content import Item, PageContent, Row

BUY = PageContent(
    "buy",
    "v",
    [
        Row(0, "objects", ([Item("CD", 1, example="buy a CD")], [Item("viagra", 2)]), False, 0, ["house"]),
        Row(1, "subjects", ([Item("firm", 1), Item("investor", 2)], None), True, 0, []),
    ],
    0,
)


def test_lines_are_numbered_as_the_slots_are_down_the_left_and_then_the_right():
    found = question(7, BUY, a_left=False)
    assert (found.page, found.buttons) == (7, 3)
    assert found.text.splitlines() == [
        *("Word: buy v", "", "Relation: objects", "Left side:", "1. viagra"),
        *("Right side:", "2. CD (as in: buy a CD)", "Both sides also have: house"),
        *("", "Relation: subjects", "Right side:", "3. This whole list: firm; investor"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"1": 1, "2": -2}',
        'Here you are:\n```json\n{"2": -2, "1": +1}\n```',
        '<think>Perhaps {"1": 0, "2": 0}.</think> {"1": 1, "2": -2}',
    ],
)
def test_an_answer_is_read_through_the_words_around_it(text):
    assert read_answer(text, 2) == [1, -2]


@pytest.mark.parametrize(
    "text",
    [
        *("", "I cannot help with that.", "{}", '{"1": 1}', '{"1": 1, "2": ', '{"1": 1, "2": 0, "3": 0}'),
        *(
            '{"1": 1, "2": "good"}',
            '{"1": 1, "2": true}',
            '{"1": 1, "2": 0.5}',
            '{"1": 1, "2": 40}',
            "{1: 1, 2: 0}",
        ),
    ],
)
def test_anything_less_than_a_vote_for_every_line_is_unread(text):
    assert read_answer(text, 2) is None
