import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad.ink.ink import Ink
from inkpad.ink.packing import pack_ink, unpack_ink

points = st.tuples(*[st.floats(-500, 500, width=32)] * 3)


@given(st.lists(st.lists(points, min_size=1, max_size=6), min_size=1, max_size=4), st.sampled_from([0, 200]))
def test_ink_comes_back_with_its_channels(strokes, steps):
    ink = Ink.from_strokes(strokes, ["F"])
    back = unpack_ink(*pack_ink(ink, steps), steps)
    assert np.abs(back.xy - ink.xy).max() <= (0.501 / steps if steps else 0)
    assert np.array_equal(back.ends, ink.ends) and np.array_equal(back.channels["F"], ink.channels["F"])


@pytest.mark.parametrize(("ends", "channels"), [([], {}), ([3], {}), ([2, 2], {}), ([2], {"F": bytes(4)})])
def test_parts_that_disagree_are_refused(ends, channels):
    with pytest.raises(ValueError, match="does not hold"):
        unpack_ink(bytes(16), ends, channels)
