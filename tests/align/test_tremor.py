from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad import Hand, Ink, Sample
from inkpad.align.tremor import find_tremor, frame_ink, steady
from inkpad.hand.traits import traits, tremor_of
from inkpad.ink import geometry
from inkpad.runtime.models import current_models

TEXT = "the quick brown fox jumps over a lazy dog\nand then walks home again for tea"
POINTS_PER_S = 100


def timed(sample, hertz=0.0, millimetres=0.0):
    """Written at a pen's pace, slower in the turns, with a tremor that runs on through the pen lifts."""
    ink = sample.ink
    effort = geometry.step_lengths(ink.xy, ink.stroke_of_point) + 0.8 * geometry.turns(ink.xy, ink.stroke_of_point)
    counts = np.ceil(3.5 * np.add.reduceat(effort, geometry.runs(ink.stroke_of_point)[0])).astype(int) + 3
    xy = geometry.points_at(ink.xy, geometry.spread_evenly(effort, ink.stroke_of_point, counts))
    seconds = np.arange(len(xy)) / POINTS_PER_S + 0.17 * np.repeat(np.arange(len(counts)), counts)
    phase = 2 * np.pi * hertz * seconds
    shake = millimetres * np.column_stack([np.sin(phase), 0.5 * np.cos(phase + 0.4)])
    return Sample(sample.text, Ink(xy + shake, np.cumsum(counts), {"T": 1000 * seconds}))


def error(inks, samples):
    return np.sqrt(np.mean(np.concatenate([ink.xy - s.ink.xy for ink, s in zip(inks, samples, strict=True)]) ** 2))


@pytest.mark.parametrize(("hertz", "millimetres"), [(4.5, 0.7), (6, 0.5), (8, 0.3), (10, 0.8)])
def test_tremor_is_measured_and_mostly_taken_out(samples, hertz, millimetres):
    lines, models = samples(TEXT, "demo-mixed"), current_models()
    clean, shaken = [timed(line) for line in lines], [timed(line, hertz, millimetres).ink for line in lines]
    tremor = find_tremor(shaken, models)
    assert tremor.hertz == pytest.approx(hertz, abs=0.5)
    assert tremor.amplitude_mm == pytest.approx(millimetres, rel=0.4)
    assert error(steady(shaken, tremor, models), clean) < 0.6 * error(shaken, clean)


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_steady_ink_is_left_alone(samples, hand):
    lines = [timed(line) for line in samples(TEXT, hand)]
    with_times = Hand.enroll("timed", *lines).hand
    without = Hand.enroll("plain", *(replace(line, ink=Ink(line.ink.xy, line.ink.ends)) for line in lines)).hand
    assert tremor_of(with_times) is None
    assert np.array_equal(with_times.style.templates.points, without.style.templates.points)


def test_the_raw_ink_is_kept_and_so_can_the_tremor_be(samples):
    lines = [timed(line, 8, 0.5) for line in samples(TEXT)]
    steadied = Hand.enroll("mine", *lines).hand
    assert np.array_equal(Hand.load("mine").sessions[0].samples[0].ink.xy, lines[0].ink.xy)
    shaky = steadied.keep_tremor()
    assert shaky.style.habits.variability > 1.2 * steadied.style.habits.variability
    assert traits(steadied)["Tremor"].endswith("taken out") and traits(shaky)["Tremor"].endswith("kept")


@pytest.mark.parametrize("change", [lambda t: 0 * t, lambda t: -t, lambda t: t * 1e9, lambda t: t * np.nan])
def test_unusable_times_are_ignored(samples, change):
    lines = [timed(line) for line in samples(TEXT)]
    odd = [replace(line, ink=replace(line.ink, channels={"T": change(line.ink.channels["T"])})) for line in lines]
    assert tremor_of(Hand.enroll("mine", *odd).hand) is None


@given(st.lists(st.lists(st.floats(0, 40), min_size=1, max_size=20), min_size=1, max_size=4))
def test_each_point_lies_among_the_frames_of_its_own_stroke(pauses):
    ink = Ink.from_strokes([[(n, n * n, t) for n, t in enumerate(np.cumsum(own))] for own in pauses], ["T"])
    frames = frame_ink(ink, 6)
    for side in (np.floor, np.ceil):
        assert np.array_equal(frames.stroke[side(frames.places).astype(int)], ink.stroke_of_point)


def test_writing_that_shrinks_gives_letters_of_one_size(samples):
    def shrunk(line):
        x, y = (line.ink.xy - [line.ink.xy[:, 0].min(), np.percentile(line.ink.xy[:, 1], 85)]).T
        rate = np.log(2) / x.max()
        return replace(
            line, ink=Ink(np.column_stack([-np.expm1(-rate * x) / rate, y * np.exp(-rate * x)]), line.ink.ends)
        )

    templates = Hand.enroll(
        "mine", *map(shrunk, samples("a common man can mean no more nor use ours"))
    ).hand.style.templates
    assert np.std(np.log(np.ptp(templates.points[templates.own, :, 1], axis=1))) < 0.11
