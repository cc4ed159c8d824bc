from hypothesis import given
from hypothesis import strategies as st

from comparisons.method.pages.blinding import Slots, blind
from comparisons.method.pages.content import Item, PageContent, Row, pack_targets, targets

sides = st.none() | st.lists(st.builds(Item, st.uuids().map(str), st.integers(1, 20)), max_size=4)
rows = st.builds(
    Row, st.just(0), st.uuids().map(str), st.tuples(sides, sides), st.booleans(), st.just(0), st.just([])
)


@given(st.lists(rows, min_size=1, max_size=4), st.booleans())
def test_a_slot_is_the_button_at_that_place_down_the_left_and_then_the_right(rows, a_left):
    content = PageContent("w", "", rows, 0)
    shown = [
        (side, name)
        for side in (0, 1)
        for row in blind(content, a_left)["rows"]
        if row["sides"][side] is not None
        for name in ([row["name"]] if row["whole"] else [item[0] for item in row["sides"][side]])
    ]
    slots, stored = Slots(pack_targets(content), a_left), list(targets(content))
    assert len(shown) == slots.count
    for slot, (side, name) in enumerate(shown):
        target = stored[slots.target(slot)]
        assert (target.item.text if target.item else target.row.name) == name
        assert target.system == (side if a_left else 1 - side)
        assert slots.slot(slots.target(slot)) == slot
