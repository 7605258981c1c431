import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad import Ink, InkError, seeding
from inkpad.align import viterbi
from inkpad.align.guidelines import Zones, fit_guidelines, measure_slant
from inkpad.align.trace import trace_ink
from inkpad.glyphs import codec
from inkpad.ink import geometry
from inkpad.text.alphabet import TOKENS, tokens

points = st.tuples(st.floats(-50, 50), st.floats(-50, 50))
inks = st.lists(st.lists(points, min_size=1, max_size=12), min_size=1, max_size=5).map(Ink.from_strokes)
seeds = st.integers(0, 2**32)


@given(inks, st.floats(0.5, 5))
def test_resampling_keeps_every_stroke_and_its_ends(ink, step):
    xy, stroke, _ = geometry.resample(ink.xy, ink.stroke_of_point, step)
    starts, stops = geometry.runs(stroke)
    assert np.allclose(xy[starts], [s[0] for s in ink.strokes], atol=1e-4)
    assert np.allclose(xy[stops - 1], [s[-1] for s in ink.strokes], atol=1e-4)
    assert geometry.step_lengths(xy, stroke).max() <= step + 1e-4


@given(inks, st.floats(0.01, 1))
def test_smoothing_moves_no_point_further_than_asked(ink, furthest):
    moved = np.hypot(*(geometry.smooth(ink.xy, ink.stroke_of_point, furthest) - ink.xy).T)
    assert moved.max() <= furthest + 1e-9
    assert not moved[ink.ends - 1].any()


@given(inks, st.data())
def test_cutting_and_joining_keep_the_points_and_the_lifts(ink, data):
    at = data.draw(st.integers(0, len(ink.xy)))
    whole = Ink.join([ink.cut(0, at), ink.cut(at, len(ink.xy))])
    assert np.array_equal(whole.xy, ink.xy)
    assert whole.ends.tolist() == sorted({*ink.ends.tolist(), at} - {0})


@given(inks, st.integers(1, 30))
def test_any_ink_is_traced_or_refused_with_a_reason(ink, letters):
    try:
        trace = trace_ink(ink, letters)
    except InkError as error:
        assert "ink" in str(error)
    else:
        assert np.isfinite(trace.path).all()


def test_zero_pressure_lifts_the_pen():
    x = np.arange(11.0)
    ink = Ink.from_strokes([np.column_stack([x, x % 2, x != 5])], ["F"])
    assert trace_ink(ink, 2).stroke.max() == 1


@given(seeds, st.integers(1, codec.MOST_PIECES))
def test_the_codec_is_a_projection(seed, count):
    pieces = np.full(3, count)
    coefficients = codec.encode(np.random.default_rng(seed).normal(size=(3, codec.POINTS, 2)), pieces)
    assert np.allclose(codec.encode(codec.decode(coefficients, pieces), pieces), coefficients, atol=1e-5)


def test_the_codec_keeps_a_circle():
    angle = np.linspace(0, 2 * np.pi, codec.POINTS)
    circle, one = np.column_stack([np.cos(angle), np.sin(angle)])[None] / 2, np.array([1])
    assert np.abs(codec.decode(codec.encode(circle, one), one) - circle).max() < 0.03


@given(seeds, st.floats(-3, 3))
def test_clearance_follows_a_shift(seed, shift):
    left, right = np.random.default_rng(seed).random((2, 1, codec.POINTS, 2))
    assert codec.clearance(left, right + [shift, 0]) == pytest.approx(codec.clearance(left, right) + shift)


@given(st.floats(0.7, 1.4), st.floats(-2, 2), st.floats(-0.02, 0.02))
def test_guidelines_are_found_despite_a_stray_letter(x_height, baseline, slope):
    zones, x = Zones(np.tile([0.0, 1.0], (TOKENS, 1)), np.full((TOKENS, 2), 0.1)), np.arange(12.0)
    heights = (baseline + slope * x)[:, None] + [0, x_height]
    heights[5, 1] += 1.5
    lines = fit_guidelines(x, heights, tokens("a" * 12), zones, 1.0)
    assert lines.x_height == pytest.approx(x_height, abs=0.05)
    assert np.interp(x, lines.knots, lines.baseline) == pytest.approx(baseline + slope * x, abs=0.06)


@given(st.floats(-0.5, 0.8))
def test_slant_comes_from_downstrokes(slant):
    assert measure_slant(np.array([[-slant, -1], [1, 0.5], [2, -0.01]] * 5)) == pytest.approx(slant, abs=0.01)


@given(st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=6), min_size=1, max_size=3))
def test_viterbi_recovers_the_cuts_of_each_sample_in_a_batch(samples):
    scores, texts, truths = [], [], []
    for lengths in map(np.array, samples):
        text, truth = tokens("abcdef"[: len(lengths)]), np.repeat(np.arange(len(lengths)), lengths)
        state = geometry.positions_within(lengths) * viterbi.STATES // lengths[truth]
        score = np.full((len(truth), viterbi.CLASSES), -20.0)
        score[np.arange(len(truth)), text[truth] * viterbi.STATES + state] = 0
        scores.append(score), texts.append(text), truths.append(truth.tolist())
    found = viterbi.align(scores, texts, [np.zeros(len(s), bool) for s in scores], np.zeros(viterbi.CLASSES))
    assert [alignment.letter.tolist() for alignment in found] == truths


def test_noise_is_standard_and_bounded():
    noise = seeding.bell(seeding.word_keys(["same"] * 4000, 0), 3)
    assert np.allclose(np.cov(noise.T), np.eye(3), atol=0.07)
    assert np.abs(noise).max() < 2.5
