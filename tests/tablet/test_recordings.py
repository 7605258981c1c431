"""Real recordings, against values that were worked out from the files independently."""

import numpy as np
import pytest

from fake_tablets import strokes_in
from inkpad.ink.reading import read_samples
from inkpad.tablet import recordings
from inkpad.tablet.calibration import Calibration
from inkpad.tablet.decoding import Decoder
from inkpad.tablet.profiles import load_profiles, profile_for
from inkpad.tablet.recorder import take_ink

# Frames, seconds, pen and eraser strokes, down frames; X, Y and pressure seen; size in mm.
EXPECTED = {
    "cintiq-12wx.evemu": (362, 4.94, 1, 1, 241, (3301, 28620, 2942, 17661, 99, 765), (265.1, 167.2)),
    "cintiq-13hd-pen.evemu": (79, 0.5, 2, 0, 35, (25479, 31030, 11411, 16157, 111, 1267), (293.8, 165.2)),
    "cintiq-22hdt-pen.evemu": (5647, 81.15, 33, 5, 506, (13628, 76730, 4034, 32815, 11, 1258), (479.2, 271.3)),
    "dell-canvas-pen.evemu": (978, 7.94, 1, 0, 236, (35677, 36476, 15111, 17337, 1, 4068), (596.7, 335.7)),
    "uclogic-wp5540u.evemu": (506, 6.0, 1, 0, 459, (13168, 13263, 11077, 15081, 21, 451), (139.4, 101.4)),
    "intuos4-6x9-drag.events": (361, 1.8, 1, 0, 295, (6003, 29117, 5365, 23179, 222, 2047), (223.5, 139.7)),
    "intuos4-6x9-tap.events": (88, 0.44, 1, 0, 53, (19242, 19466, 10721, 10860, 1057, 2047), (223.5, 139.7)),
    "intuos4-6x9-move.events": (444, 2.22, 0, 0, 0, (), (223.5, 139.7)),
    "thinkpad-x201t-serial.evtest": (1007, 9.67, 5, 3, 263, (8812, 10676, 6563, 8565, 1, 221), (263.1, 165.2)),
    "remarkable2-hello.evtest": (848, 1.56, 2, 0, 758, (12164, 14282, 10209, 11358, 1, 4007), (209.7, 157.2)),
    "remarkable2-taps.evtest": (336, 12.09, 5, 0, 166, (211, 20829, 87, 15713, 1, 2632), (209.7, 157.2)),
}


@pytest.fixture
def real(shared):
    return lambda name: next((shared / "tablets" / "recordings").glob(f"*/{name}"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_recording_gives_its_known_values(real, name):
    frames, seconds, pens, erasers, down_frames, seen, size = EXPECTED[name]
    recording = recordings.read_recording(real(name))
    assert sum(event[1:3] == (0, 0) for event in recording.events) == frames
    assert recording.events[-1][0] / 1000 == pytest.approx(seconds, abs=0.006)
    readings = Decoder(recording.description).feed(recording.events)
    down = [(r.x, r.y, r.pressure) for r in readings if r.down]
    assert (len(strokes_in(readings)), len(strokes_in(readings, eraser=True)), len(down)) == (
        pens,
        erasers,
        down_frames,
    )
    assert tuple(limit(values) for values in zip(*down, strict=True) for limit in (min, max)) == seen
    assert not any(reading.x == reading.y == 0 for reading in readings)

    take = take_ink(replay=real(name))
    assert (take.surface.width_mm, take.surface.height_mm) == pytest.approx(size, abs=0.06)
    assert take.surface.direct == name.startswith(("cintiq", "dell", "thinkpad"))
    pen = Calibration(recording.description, profile_for(recording.description, "evdev", load_profiles()))
    natives = {}
    for native in strokes_in(readings):
        ends = [pen.sample(reading, left_handed=False) for reading in (native[0], native[-1])]
        natives[str([[end.x_mm, end.y_mm] for end in ends])] = native
    assert erasers or len(take.ink.strokes) == pens  # An eraser takes whole strokes away.
    for stroke in take.ink.strokes:
        native = natives[str(stroke[[0, -1]].tolist())]
        assert len(stroke) == pytest.approx((native[-1].time_ms - native[0].time_ms) / 10 + 1.5, abs=1)
    assert all(np.abs(take.ink.channels.get(tilt, 0)).max(initial=0) <= 65 for tilt in ("OTX", "OTY"))


def test_no_line_is_drawn_across_dropped_events(real):
    path = real("remarkable2-syn-dropped.evtest")
    events = recordings.read_recording(path).events
    assert [sum(event[1:3] == (0, code) for event in events) for code in (0, 3)] == [5938, 37]
    ink = take_ink(replay=path).ink
    within = np.diff(ink.stroke_of_point) == 0
    assert len(ink.ends) > 12
    assert np.hypot(*np.diff(ink.xy, axis=0).T)[within].max() < 3
    assert np.diff(ink.channels["T"])[within].max() < 10.01


@pytest.mark.parametrize(
    "name, size",
    [
        ("cintiq-13hd-pad.evemu", None),
        ("cintiq-13hd-finger.evemu", None),
        ("intuos5-finger.desc", None),
        ("bamboo-16fg-pen.desc", (147.2, 92)),
    ],
)
def test_only_pens_are_taken_for_pens(real, run, tmp_path, name, size):
    (tmp_path / "node.evemu").write_text(real(name).read_text() + "\nE: 9.0 0000 0000 0\n")
    if size:
        surface = take_ink(replay=tmp_path / "node.evemu").surface
        assert (surface.width_mm, surface.height_mm) == size
    else:
        assert "is not a pen" in run("record", "--replay", "node.evemu", "-o", "out.inkml").output


def test_hello_is_upright_and_can_be_enrolled(real, run):
    run("record", "--replay", real("remarkable2-hello.evtest"), "--text", "Hello", "-o", "hello.unipen")
    stem, rest = read_samples("hello.unipen")[0].ink.strokes
    assert stem[0, 1] < stem[-1, 1] and rest[0, 0] < rest[-1, 0]
    assert "Added 1 sample" in run("enroll", "mine", "hello.unipen").output


def test_raw_usb_reports_are_refused_by_name(real, run):
    assert "raw USB" in run("record", "--replay", real("*three-strokes.hid"), "-o", "out.inkml").output
