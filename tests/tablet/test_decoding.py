"""Decoding, calibration, resampling, profiles and `inkpad record`, on generated recordings."""

import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fake_tablets import DROPPED, PEN, PRESSURE, RUBBER, TOOL, TOUCH, X, Y, evemu, evemu_of, frames_of, strokes_in
from inkpad.errors import InkpadError
from inkpad.ink.reading import read_samples
from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Axis
from inkpad.tablet.recorder import take_ink
from inkpad.tablet.resampling import Resampler
from inkpad.tablet.samples import PenSample, ink_of
from inkpad.tablet.stream import PenStream

LINE = [(10 + step, 20) for step in range(21)]
DOWN = {TOOL: 1, TOUCH: 1, X: 5000, Y: 2500, PRESSURE: 500}
EVTEST = """Input device ID: bus 0x3 vendor 0x1234 product 0x1 version 0x1
Input device name: "Test Pen"
  Event type 1 (EV_KEY)
    Event code 320 (BTN_TOOL_PEN)
    Event code 330 (BTN_TOUCH)
  Event type 3 (EV_ABS)
    Event code 0 (ABS_X)
      Max    20000
      Resolution     100
    Event code 1 (ABS_Y)
      Value    700
      Max    12500
      Resolution     100
Event: time 5.000000, type 4 (EV_MSC), code 4 (MSC_SCAN), value d0042
Event: time 5.000000, type 1 (EV_KEY), code 330 (BTN_TOUCH), value 1
Event: time 5.000000, type 3 (EV_ABS), code 0 (ABS_X), value 300
Event: time 5.000000, -------------- SYN_REPORT ------------
Event: time 5.005000, type 3 (EV_A"""


def play(frames, device=PEN, **options):
    Path("pen.evemu").write_text(evemu(frames, device))
    samples = []
    with PenStream(samples.extend, replay=Path("pen.evemu"), **{"real_time": False, **options}) as stream:
        assert stream.finished.wait(10)
    assert stream.problem == ""
    return samples, stream.surface


def places(samples):
    return [[(round(s.x_mm, 3), round(s.y_mm, 3)) for s in stroke] for stroke in strokes_in(samples)]


def with_axes(x, y, **changes):
    return replace(PEN, axes={**PEN.axes, hw.ABS_X: x, hw.ABS_Y: y}, **changes)


@pytest.fixture
def profile(home):
    def save(text):
        (home / "firmware_profiles").mkdir(parents=True, exist_ok=True)
        (home / "firmware_profiles" / "mine.toml").write_text(text)

    return save


@given(st.lists(st.lists(st.floats(0.5, 40), max_size=30), min_size=1, max_size=5))
def test_resampling_keeps_ends_and_dots_and_ticks_every_10_ms(gaps_of_strokes):
    native, now = [], 1e6
    for gaps in gaps_of_strokes:
        native += [PenSample(now := now + gap, now - 1e6, 0, True) for gap in [3, *gaps]]
        native.append(PenSample(now := now + 1, -5, -5, False))
    resampler = Resampler()
    resampled = [point for sample in native for point in resampler.feed(sample)]
    for before, after in zip(strokes_in(native), strokes_in(resampled), strict=True):
        assert [(s.time_ms, s.x_mm) for s in (after[0], after[-1])] == [
            (s.time_ms, s.x_mm) for s in (before[0], before[-1])
        ]
        steps = [b.time_ms - a.time_ms for a, b in pairwise(after)]
        assert steps[:-1] == pytest.approx([10] * (len(steps) - 1)) and all(0 < step < 10.001 for step in steps)
        assert [s.x_mm for s in after] == pytest.approx([s.time_ms - 1e6 for s in after])


def test_a_mouse_loses_no_position_within_a_frame_and_gains_none_while_it_rests():
    resampler = Resampler()
    moves = [PenSample(ms, x, 0, True) for ms, x in ((0, 0), (0, 1), (0, 2), (3.6e6, 3))]
    ink = ink_of(point for sample in moves for point in resampler.feed(sample))
    assert ink.xy[:, 0].tolist() == [0, 1, 2, 3] and list(ink.channels) == ["T"]


def test_hovering_is_thinned_and_pressure_without_touch_is_not_ink():
    samples, _ = play([{TOOL: 1, X: 100 + step, Y: 100, PRESSURE: 400} for step in range(201)])
    assert len(samples) == 102 and not any(sample.down or sample.pressure for sample in samples)
    assert [sample.near for sample in samples[-2:]] == [True, False]


@pytest.mark.parametrize("leaving", [{TOOL: 0, TOUCH: 0}, {TOOL: 0}, {}])
def test_zeroed_coordinates_are_never_ink(leaving):
    samples, _ = play([DOWN, {X: 0, Y: 0, **leaving}, {TOOL: 0, TOUCH: 0}])
    assert [(s.x_mm, s.y_mm, s.down, s.near) for s in samples] == pytest.approx(
        np.array([(50, 25, True, True), (50, 25, False, False)])
    )


def test_a_stroke_may_really_reach_the_corner():
    assert places(play(frames_of([[(2, 2), (1, 1), (0, 0)]]))[0]) == [[(2, 2), (0, 0)]]


def test_the_eraser_wins_and_a_puck_is_no_pen():
    samples, _ = play([{**DOWN, RUBBER: 1}, {TOUCH: 0, TOOL: 0, RUBBER: 0}, {(1, 326): 1, TOUCH: 1, X: 900}])
    assert len(strokes_in(samples, eraser=True)) == 1 and not len(ink_of(samples).ends)


def test_erased_ink_is_gone():
    def stroke(x, eraser=False):
        return [PenSample(0, x, y, down, eraser=eraser) for y, down in ((0, True), (9, True), (9, False))]

    ink = ink_of(stroke(10) + stroke(20) + stroke(20.5, eraser=True) + stroke(21))
    assert [own[0, 0] for own in ink.strokes] == [10, 21]


def test_pressure_gives_contact_where_there_is_no_touch_key():
    frames = [{X: 100 * (n + 1), Y: 100, PRESSURE: value} for n, value in enumerate((30, 60, 20, 5, 30))]
    assert places(play(frames, replace(PEN, keys={hw.BTN_STYLUS}))[0]) == [[(2, 1), (3, 1)]]


def test_dropped_events_split_the_stroke_and_leave_no_stale_axis_or_contact():
    frames = [DOWN, {Y: 9, DROPPED: 0, X: 9}, {X: 9000, PRESSURE: 400}, {Y: 7000}, {DROPPED: 0}, {X: 50, Y: 50}]
    assert places(play(frames)[0]) == [[(50, 25)], [(90, 70)]]


@pytest.mark.parametrize(
    "device, size, place",
    [
        (with_axes(Axis(400, 20400, 100), Axis(400, 12900, 100)), (200, 125), (46, 21)),
        (with_axes(Axis(0, 20000, 200), Axis(0, 20000, 250)), (100, 80), (25, 10)),
        (with_axes(Axis(0, 10000), Axis(0, 5000)), (200, 100), (100, 50)),
        (with_axes(Axis(0, 10000, 1), Axis(0, 10000, 1)), (200, 125), (100, 31.25)),
        (with_axes(Axis(0, 10000), Axis(0, 5000), vendor=0x256C), (50, 25), (25, 12.5)),
        (with_axes(Axis(0, 15240, 1270), Axis(0, 15240, 1270), bus=hw.BUS_RS232), (304.8, 304.8), (100, 50)),
    ],
)
def test_units_become_millimetres(device, size, place):
    samples, surface = play([DOWN], device)
    assert (surface.width_mm, surface.height_mm) == pytest.approx(size) and places(samples) == [[place]]


@pytest.mark.parametrize("axis, value", [(Axis(-64, 63, 57), 30), (Axis(0, 127), 94), (Axis(-9000, 9000), 3000)])
def test_tilt_becomes_degrees_and_turns_with_the_tablet(axis, value):
    device = replace(PEN, axes={**PEN.axes, hw.ABS_TILT_X: axis, hw.ABS_TILT_Y: axis})
    for left_handed, degrees in ((False, 30), (True, -30)):
        first = play([{**DOWN, (3, hw.ABS_TILT_X): value}], device, left_handed=left_handed)[0][0]
        assert (first.tilt_x_deg, first.tilt_y_deg) == pytest.approx((degrees, 0), abs=0.2)


def test_left_handed_turns_a_tablet_but_not_a_screen():
    assert places(play([DOWN], left_handed=True)[0]) == [[(150, 100)]]
    assert places(play([DOWN], replace(PEN, direct=True), left_handed=True)[0]) == [[(50, 25)]]


def test_the_users_profile_comes_first(profile, run):
    profile(
        'format = 1\nname = "Mine"\nmatch.names = ["test *"]\noverrides = {size_mm = [100, 50], direct = true}\n'
        "pressure.curve = [[0, 0], [0.5, 0.8], [1, 1]]\norientation.rotation = 90"
    )
    samples, surface = play([DOWN])
    assert (surface.width_mm, surface.height_mm, surface.direct) == (50, 100, True)
    assert places(samples) == [[(40, 25)]] and samples[0].pressure == 0.8
    assert play([DOWN], replace(PEN, name="Other"))[1].width_mm == 200
    assert run("tablets", "--profiles").output.startswith("Mine")
    profile('format = 1\nname = "Mirrored"\norientation = {mirror = true, rotation = 270}')
    assert places(play([DOWN])[0]) == [[(25, 50)]]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("orientation.rotation = 45", "rotation"),
        ("overides.direct = true", "overides"),
        ("overrides.size_mm = [nan, 100]", "size_mm"),
        ("pressure.curve = [[1, 1], [0, 0]]", "must rise"),
        ('match.ids = ["wacom"]', "ids"),
        ('match.ports = ["COM1"]', "transport"),
        ("= 3", "line 3"),
    ],
)
def test_a_bad_profile_is_named_with_its_fault(profile, run, line, cause):
    profile(f'format = 1\nname = "Mine"\n{line}')
    result = run("tablets")
    assert result.exit_code == 1 and "mine.toml" in result.output and cause in result.output


def test_a_replay_keeps_time_and_can_be_closed_early():
    start = time.monotonic()
    samples, _ = play(frames_of([LINE * 3]), real_time=True)
    assert time.monotonic() - start >= samples[-1].time_ms / 1000 > 0.3
    Path("long.evemu").write_text(evemu([DOWN]) + "E: 3600.0 0000 0000 0\n")
    with PenStream(samples.extend, replay=Path("long.evemu")) as stream:
        assert not stream.finished.wait(0.2)
    assert stream.finished.is_set() and not samples[-1].near


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_evtest_output_is_read_with_its_first_values(encoding, newline):
    Path("pen.txt").write_text(EVTEST, encoding, newline=newline)
    ink = take_ink(replay=Path("pen.txt")).ink
    assert ink.xy == pytest.approx(np.array([[3, 7]])) and list(ink.channels) == ["T"]


def test_bare_events_find_their_description(run):
    header, _, events = evemu_of([LINE]).partition("E:")
    Path("pen-line.events").write_text(f"E:{events}")
    assert ".desc" in run("record", "--replay", "pen-line.events", "-o", "out.inkml").output
    Path("pen.desc").write_text(header)
    assert len(take_ink(replay=Path("pen-line.events")).ink.ends) == 1


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([EVTEST, evemu([DOWN, {X: 9}])]), st.data())
def test_a_damaged_recording_gives_ink_or_a_message(text, data):
    words = text.split(" ")
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.text("0123456789-.af\n:#", max_size=12))
    Path("pen.txt").write_text(" ".join(words))
    try:
        assert np.isfinite(take_ink(replay=Path("pen.txt")).ink.xy).all()
    except InkpadError as error:
        assert str(error)


@pytest.mark.parametrize("name", ["out.inkml", "out.UNIPEN"])
def test_record_saves_ink_that_reads_back_and_replaces_nothing(run, name):
    Path("pen.evemu").write_text(evemu_of([LINE, [(70, 30)]]))
    command = ("record", "--replay", "pen.evemu", "-o", name, "--text", "i")
    assert "2 strokes (12 points)" in run(*command).output
    [sample] = read_samples(name)
    assert sample.text == "i" and sample.ink.xy == pytest.approx(np.array([*LINE[::2], (70, 30)]))
    assert sample.ink.channels["T"][:3].tolist() == [0, 10, 20] and set(sample.ink.channels["F"]) == {0.5}
    assert "exists" in run(*command).output and run(*command, "--force").exit_code == 0


@pytest.mark.parametrize(
    "content, output, cause",
    [
        (None, "out.inkml", "No such file"),
        ("Dear Ann", "out.inkml", "no events"),
        (evemu([DOWN]) + "E: 1.0 0003\nE: 1.0 0000 0000 0", "out.inkml", "line 14"),
        (evemu([{TOOL: 1, X: 5, Y: 5}]), "out.inkml", "never touched"),
        (evemu([DOWN]), "out.pdf", ".inkml or .unipen"),
        (evemu([DOWN]), "absent/out.inkml", "folder"),
    ],
)
def test_record_names_what_is_wrong(run, content, output, cause):
    if content:
        Path("pen.evemu").write_text(content)
    result = run("record", "--replay", "pen.evemu", "-o", output)
    assert result.exit_code == 1 and cause in result.output and not Path(output).exists()
