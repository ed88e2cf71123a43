from hypothesis import given
from hypothesis import strategies as st

from eyas.board import order


@given(st.lists(st.integers(0, 60), max_size=60))
def test_there_is_always_a_place_between_two_cards_and_below_the_last(choices):
    places = [order.top()]
    for choice in choices:
        at = choice % len(places) + 1
        places.insert(at, order.between(places[at - 1], places[at] if at < len(places) else None))
    assert places == sorted(set(places))


def test_a_thousand_drops_into_one_gap_keep_their_order_and_stay_short():
    above = order.top()
    below = order.between(above, None)
    for _ in range(1000):
        place = order.between(above, below)
        assert above < place < below
        below = place
    assert len(below) < 300
