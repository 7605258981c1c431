"""Finding, reading and losing live pens: event nodes made of pipes, and serial tablets on pseudo-terminals."""

import os
import random
import signal
import sys
import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fake_tablets import (
    DROPPED,
    FINGER,
    PAD,
    PEN,
    TOOL,
    TOUCH,
    Computer,
    SerialTablet,
    X,
    Y,
    frames_of,
    isdv4_packet,
    iv_packet,
    strokes_in,
    until,
)
from inkpad.ink.reading import read_samples
from inkpad.tablet import devices, event_node, serial_port, stream
from inkpad.tablet import hardware as hw
from inkpad.tablet.decoding import Decoder
from inkpad.tablet.recordings import read_recording
from inkpad.tablet.serial_port import Packets, SerialPort
from inkpad.tablet.serial_protocols import Isdv4

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs evdev and pseudo-terminals")

DOWN = {TOOL: 1, TOUCH: 1, X: 5000, Y: 2500}
X201T = bytes.fromhex("C0 33 32 20 22 7F 01 00 00 00 00")
ISDV4 = {"replies": {b"*": b"\x13\x85\x02" + X201T}, "start": b"1", "baud": 38400}
UD_REPLIES = {b"~#": b"~#UD-1212-R00 V1.5-4\r", b"~R\r": b"~RE202C900,002,02,1270,1270\r", b"~C\r": b"~C15240,15240\r"}
WACOM_IV = {"replies": UD_REPLIES, "start": b"ST\r", "baud": 9600}


@pytest.fixture(autouse=True)
def computer(tmp_path, monkeypatch):
    """No test sees a real device."""
    monkeypatch.setattr(stream, "LOOK_EVERY_S", 0.02)
    monkeypatch.setattr(hw, "WAIT_S", 0.03)
    return Computer(tmp_path, monkeypatch.setattr)


@pytest.fixture
def listen():
    streams = []

    def listen(**options):
        samples = []
        streams.append(stream.PenStream(samples.extend, **options))
        streams[-1].start()
        return streams[-1], samples

    yield listen
    for pens in streams:
        pens.close()


@pytest.fixture
def serial_tablet(tmp_path):
    tablets = []

    def plug(**kind):
        tablets.append(SerialTablet(tmp_path / "ttyS4", **kind))
        return tablets[-1]

    yield plug
    for tablet in tablets:
        tablet.unplug()


def ends(samples):
    return [[round(v, 2) for s in (run[0], run[-1]) for v in (s.x_mm, s.y_mm)] for run in strokes_in(samples)]


def left(samples):
    return samples and not samples[-1].near


@pytest.mark.parametrize("named", [False, True])
def test_a_pen_is_unplugged_mid_stroke_and_comes_back_under_another_number(computer, listen, named):
    others, first = [computer.plug(PAD), computer.plug(FINGER)], computer.plug()
    changes = []
    pens, samples = listen(device=str(first.path) if named else None, changed=lambda: changes.append(1))
    until(lambda: pens.surface)
    first.send([DOWN, {X: 5100}, {X: 5200}, {X: 5300}])
    until(lambda: len(samples) == 2)
    computer.unplug(first)
    until(lambda: pens.problem == devices.NO_TABLET)
    assert pens.surface is None and left(samples) and not first.open
    computer.plug(number=9).send(frames_of([[(7, 8)]]))
    until(lambda: len(strokes_in(samples)) == 2)
    assert ends(samples) == [[50, 25, 53, 25], [7, 8, 7, 8]]
    assert pens.problem == "" and len(changes) >= 3 and not any(node.open for node in others)


def test_no_tablet_is_told_from_no_permission(computer, listen, run, monkeypatch):
    computer.plug(PAD)
    pens, _ = listen()
    until(lambda: pens.problem)
    assert (pens.problem, pens.remedy) == (devices.NO_TABLET, "") and devices.NO_TABLET in run("tablets").output
    node = computer.plug(permitted=False)
    monkeypatch.setattr(os, "access", lambda *_: node.permitted)  # Modes do not stop root.
    until(lambda: "no permission" in pens.problem)
    refused = run("tablets")
    assert refused.exit_code == 1 and pens.remedy in refused.output and devices.EVENT_RULE in pens.remedy
    node.permitted = True
    until(lambda: pens.surface and not pens.problem)
    listed = run("tablets").output
    assert (
        all(part in listed for part in ("Test Pen", "1234:0001", "Generic pen", "200 x 125 mm")) and "Pad" not in listed
    )


def test_after_dropped_events_the_device_is_asked_for_its_state(computer, listen):
    node = computer.plug()
    pens, samples = listen()
    until(lambda: pens.surface)
    node.state |= {**DOWN, Y: 9000}
    node.send([DOWN, {DROPPED: 0, X: 1}, {X: 6000}])
    until(lambda: len(samples) == 2)
    node.send([{X: 6100}])
    until(lambda: len(samples) == 3)
    assert ends(samples) == [[50, 25, 50, 25], [61, 90, 61, 90]]


def test_a_grab_and_a_turn_wait_for_the_stroke_to_end(computer, listen):
    node = computer.plug()
    pens, samples = listen()
    node.send([DOWN])
    until(lambda: samples)
    pens.set_grab(True)
    pens.left_handed = True
    node.send([{X: 5050}, {X: 5100}])
    until(lambda: len(samples) == 2)
    assert not node.grabbed
    node.send([{TOUCH: 0}, {TOUCH: 1}, {TOUCH: 0}])
    until(lambda: node.grabbed)
    assert ends(samples) == [[50, 25, 51, 25], [149, 100, 149, 100]]
    pens.set_grab(False)
    until(lambda: not node.grabbed)
    node.busy = True
    pens.set_grab(True)
    until(lambda: "Another program" in pens.problem)


def test_of_two_pens_the_one_in_use_has_the_stream(computer, listen):
    computer.plug(replace(PEN, name="Screen", direct=True))
    pens, samples = listen()
    until(lambda: pens.surface)
    computer.plug().send(frames_of([[(7, 8)]]))
    until(lambda: left(samples))
    assert pens.surface.name == "Test Pen" and ends(samples) == [[7, 8, 7, 8]]


def test_a_pen_that_cannot_say_so_leaves_by_silence(computer, listen, monkeypatch):
    monkeypatch.setattr(event_node, "SILENCE_S", 0.05)
    computer.plug(replace(PEN, keys={hw.BTN_STYLUS, hw.BTN_TOUCH})).send([{X: 100, Y: 100}])
    _, samples = listen()
    until(lambda: left(samples))
    assert [sample.near for sample in samples] == [True, False]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_record_saves_a_live_pen_when_it_is_stopped(computer, run, stop):
    node = computer.plug()

    def write():
        until(lambda: node.grabbed)
        node.send([DOWN, {X: 5100}])
        threading.Timer(0.5, os.kill, (os.getpid(), stop)).start()

    threading.Thread(target=write).start()
    assert run("record", "--device", node.path, "-o", "out.inkml").exit_code == 0
    assert read_samples("out.inkml")[0].ink.xy.tolist() == [[50, 25], [51, 25]] and not node.grabbed


def test_record_refuses_what_is_no_pen(computer, run):
    for device, cause in ((computer.plug(PAD).path, "not a pen"), ("absent", "no tablet at"), (".", "not a device")):
        result = run("record", "--device", device, "-o", "out.inkml")
        assert result.exit_code == 1 and cause in result.output


def test_the_packets_of_these_tests_fit_the_worked_examples():
    assert iv_packet(5000, 3000, 1, 201) == bytes.fromhex("E8 27 08 0C 17 38 24")
    assert iv_packet(5000, 3000) == bytes.fromhex("E0 27 08 00 17 38 40")
    assert isdv4_packet(8837, 8139, True, 200) == bytes.fromhex("A1 11 21 0F 72 48 39 00 00")


@pytest.mark.parametrize(
    "model, bits, eraser, width_mm, setup",
    [
        (b"UD-1212-R00 V1.5-4\r", 1, 4, 304.8, b"~R\r~C\rMU1\rOC1\r~M0\r~M1\rIT0\rIN0\rSR\rZF1\rST\r"),
        (b"UD-0608-R V1.2\r", 0, 4, 304.8, b"ZF1\rST\r"),
        (b"CT-0405-R00 V1.3", 1, 4, 387.1, b"~#~C\rPH1\rST\r"),
        (b"ET-0405-R V1.0-2\r", 2, 8, 127.6, b"~#MU1\r"),
        (b"PL-550 V2.0\r", 2, 4, 762, b"~#~C\rOC1\rIT0\rSR\rST\r"),
    ],
)
def test_protocol_iv_models(serial_tablet, model, bits, eraser, width_mm, setup):
    replies = {**UD_REPLIES, b"~#": b"~#" + model}
    if model.startswith(b"CT"):
        replies = {asked: reply.rstrip() for asked, reply in replies.items()}
    tablet = serial_tablet(**{**WACOM_IV, "replies": replies})
    port = SerialPort(str(tablet.link), ["wacom-iv"], threading.Event())
    assert tablet.started.wait(5) and b"\r$\r#SP\r~#" in tablet.heard and setup in tablet.heard
    x = port.description.axes[hw.ABS_X]
    assert x.maximum / x.resolution == pytest.approx(width_mm, abs=0.1)
    assert port.description.axes[hw.ABS_PRESSURE].maximum == 2 ** (7 + bits) - 1
    puck = iv_packet(900, 900, 1, stylus=False)
    tablet.send(puck * 2 + iv_packet(5000, 3000, 1 | eraser, 101, extra_bits=bits) * 2)
    readings = []
    until(lambda: readings.extend(port.read()) or len(readings) == 2)
    port.close()
    assert readings[0][1:7] == (5000, 3000, True, True, True, 101)
    until(lambda: tablet.heard.endswith(b"ST\rSP\r"))


@pytest.mark.parametrize(
    "kind, transport, packet, leaving",
    [
        (WACOM_IV, "wacom-iv", lambda x, y: iv_packet(50 * x, 50 * y, 1, 201), iv_packet(0, 0, near=False)),
        (ISDV4, "isdv4", lambda x, y: isdv4_packet(100 * x, 100 * y, True, 201), isdv4_packet(0, 0, near=False)),
    ],
    ids=["wacom-iv", "isdv4"],
)
def test_a_serial_pen_survives_noise_and_unplugging(serial_tablet, listen, home, kind, transport, packet, leaving):
    tablet = serial_tablet(**kind)
    (home / "firmware_profiles").mkdir(parents=True)
    (home / "firmware_profiles" / "mine.toml").write_text(
        f'format = 1\nname = "Mine"\ntransport = "{transport}"\nmatch.ports = ["{tablet.link}"]'
    )
    pens, samples = listen()
    assert tablet.started.wait(10)
    noise = [b"\x05\x7f", packet(9, 9)[:4], packet(120, 140), b"\xff\xff", b"\x90\x01\x02\x03\x04", leaving]
    tablet.send(b"".join(junk + packet(50 + 2 * n, 25) + packet(51 + 2 * n, 25) for n, junk in enumerate(noise)))
    until(lambda: samples and samples[-1].x_mm > 56)
    tablet.unplug()
    until(lambda: pens.surface is None)
    assert ends(samples) == [[50, 25, 61, 25]] and {round(s.y_mm, 2) for s in samples} == {25} and left(samples)
    assert samples[0].pressure == pytest.approx(201 / 255)
    tablet = serial_tablet(**kind)
    assert tablet.started.wait(10)
    tablet.send(packet(7, 8) * 2 + leaving)
    until(lambda: len(strokes_in(samples)) == 2 and left(samples))
    assert ends(samples)[1] == [7, 8, 7, 8]


def test_a_pulled_cable_ends_the_stroke_and_brings_a_new_handshake(serial_tablet, listen, monkeypatch):
    monkeypatch.setattr(serial_port, "SILENCE_S", 0.1)
    tablet = serial_tablet(**ISDV4)
    _, samples = listen(device=str(tablet.link))
    assert tablet.started.wait(10)
    tablet.send(isdv4_packet(500, 500, True, 9) * 2)
    until(lambda: left(samples) and tablet.heard.count(b"*1") == 2)


def test_only_a_port_that_the_firmware_calls_a_digitiser_is_probed(serial_tablet, listen, computer, tmp_path):
    tablet = serial_tablet(**{**ISDV4, "baud": 19200})
    (tmp_path / "pnp/00:05/00:05:0/00:05:0.0/tty/ttyS4").mkdir(parents=True)
    (tmp_path / "pnp/00:05/id").write_text("PNP0501\n")
    pens, _ = listen()
    until(lambda: pens.problem == devices.NO_TABLET)
    assert devices.survey().devices == [] and tablet.heard == b""
    (tmp_path / "pnp/00:05/id").write_text("WACf00c\n")
    until(lambda: pens.surface)
    assert (pens.surface.width_mm, pens.surface.height_mm, pens.surface.direct) == (263.12, 165.2, True)
    computer.plug(replace(PEN, bus=hw.BUS_RS232))
    assert [device.name for device in devices.survey().devices] == ["Test Pen"]


@pytest.mark.parametrize("replies, cause", [({}, "No tablet answers"), ({b"~#": b"~#GD-0608-R V1.2\r"}, "protocol V")])
def test_a_port_with_no_usable_tablet_is_reported(serial_tablet, run, monkeypatch, replies, cause):
    monkeypatch.setattr(serial_port, "REPLY_S", 0.2)
    tablet = serial_tablet(**{**WACOM_IV, "replies": replies})
    result = run("record", "--device", tablet.link, "-o", "out.inkml")
    assert result.exit_code == 1 and cause in result.output


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 1023)), min_size=2), st.integers(1, 30))
def test_packets_may_be_cut_anywhere(points, size):
    data = b"".join(isdv4_packet(9000 + step, 16000 - step, True, pressure) for step, pressure in points)
    packets = Packets(Isdv4(X201T), 38400)
    readings = [r for at in range(0, len(data), size) for r in packets.feed(data[at : at + size], at)]
    assert [(r.x - 9000, r.pressure) for r in readings] == points and all(r.x + r.y == 25000 for r in readings)


def test_noise_alone_is_never_ink():
    assert Packets(Isdv4(X201T), 38400).feed(random.Random(1).randbytes(200_000), 0) == []


def test_a_real_isdv4_pen_comes_through_the_port_unchanged(shared, serial_tablet):
    recording = read_recording(shared / "tablets/recordings/evtest/thinkpad-x201t-serial.evtest")
    sent = Decoder(recording.description).feed(recording.events)
    tablet = serial_tablet(**ISDV4)
    port = SerialPort(str(tablet.link), ["isdv4"], threading.Event())
    data = b"".join(isdv4_packet(r.x, r.y, r.down, r.pressure, r.near, r.eraser) for r in sent)
    threading.Thread(target=tablet.send, args=(data,), daemon=True).start()
    wanted, got = [r[1:7] for r in sent if r.down], []
    until(lambda: got.extend(r[1:7] for r in port.read() if r.down) or len(got) == len(wanted))
    port.close()
    assert got == wanted and len(got) == 263
