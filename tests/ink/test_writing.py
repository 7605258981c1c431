from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inkpad.ink.ink import Ink, Sample
from inkpad.ink.reading import read_samples
from inkpad.ink.writing import inkml_bytes, unipen_bytes

TEXTS = st.text(st.sampled_from('ab 0?é€字<&>"\\.\n'), max_size=12) | st.just('\n.PEN_DOWN\n1 2 "')


@st.composite
def samples(draw):
    channels = draw(st.sampled_from([(), ("T",), ("T", "F", "OTX", "OTY")]))
    point = st.tuples(*[st.integers(-(10**8), 10**8).map(lambda n: n / 1000)] * (2 + len(channels)))
    strokes = draw(st.lists(st.lists(point, min_size=1, max_size=4), min_size=1, max_size=3))
    return Sample(draw(TEXTS), Ink.from_strokes(strokes, channels))


@pytest.mark.parametrize("write", [inkml_bytes, unipen_bytes])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(written=st.lists(samples(), min_size=1, max_size=4), note=TEXTS)
def test_samples_read_back_as_they_were_written(write, written, note):
    Path("ink").write_bytes(write(written, {"writer": note, "consent": note, "rate": "100"}))
    for before, after in zip(written, read_samples("ink"), strict=True):
        assert after.text == " ".join(before.text.split())
        assert after.ink.ends.tolist() == before.ink.ends.tolist()
        assert list(after.ink.channels) == list(before.ink.channels)
        assert np.allclose(after.ink.xy, before.ink.xy, rtol=0, atol=1e-9)
        assert all(np.allclose(after.ink.channels[name], values) for name, values in before.ink.channels.items())


@pytest.mark.parametrize("write", [inkml_bytes, unipen_bytes])
def test_notes_unknown_values_and_control_characters(write):
    ink = Ink.from_strokes([[(1, 2, np.nan), (3, 4, 0.5)]], ["F"])
    content = write([Sample("a\x00b", ink), Sample("no ink", Ink.from_strokes([]))], {"consent": "given on 2 May"})
    Path("ink").write_bytes(content)
    [sample] = read_samples("ink")
    assert b"given on 2 May" in content and sample.text == "a b"
    assert np.array_equal(sample.ink.channels["F"], [np.nan, 0.5], equal_nan=True)
