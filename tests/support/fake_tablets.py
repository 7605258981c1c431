"""Stand-ins for hardware: generated recordings, event nodes made of pipes, and serial tablets on pseudo-terminals."""

import errno
import os
import select
import struct
import threading
import time
from dataclasses import replace
from itertools import groupby

from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Axis, Description

X, Y, PRESSURE = ((hw.EV_ABS, code) for code in (hw.ABS_X, hw.ABS_Y, hw.ABS_PRESSURE))
TOOL, RUBBER, TOUCH = ((hw.EV_KEY, code) for code in (hw.BTN_TOOL_PEN, hw.BTN_TOOL_RUBBER, hw.BTN_TOUCH))
DROPPED = (hw.EV_SYN, hw.SYN_DROPPED)
INPUT_EVENT = struct.Struct("llHHi")

PEN = Description(
    "Test Pen",
    3,
    0x1234,
    1,
    frozenset({hw.BTN_TOOL_PEN, hw.BTN_TOOL_RUBBER, hw.BTN_TOUCH, hw.BTN_STYLUS}),
    {hw.ABS_X: Axis(0, 20000, 100), hw.ABS_Y: Axis(0, 12500, 100), hw.ABS_PRESSURE: Axis(0, 1000)},
)
PAD = replace(PEN, name="Test Pad", keys={256, hw.BTN_STYLUS}, axes={hw.ABS_X: Axis(0, 1), hw.ABS_Y: Axis(0, 1)})
FINGER = replace(PEN, name="Test Finger", keys={325, hw.BTN_TOUCH})


def events_of(frames, start_ms=0):
    """Frames are {(type, code): value}, 5 ms apart."""
    return [
        (start_ms + 5.0 * number, kind, code, value)
        for number, frame in enumerate(frames)
        for (kind, code), value in {**frame, (hw.EV_SYN, hw.SYN_REPORT): 0}.items()
    ]


def frames_of(strokes_mm):
    frames = []
    for stroke in strokes_mm:
        places = [{X: round(100 * x), Y: round(100 * y)} for x, y in stroke]
        frames += [{TOOL: 1, **places[0]}, {TOUCH: 1, PRESSURE: 500}, *places[1:], {TOUCH: 0, PRESSURE: 0}]
    return [*frames, {TOOL: 0, X: 0, Y: 0}]


def evemu(frames, device=PEN):
    lines = [f"N: {device.name}", f"I: {device.bus:04x} {device.vendor:04x} {device.product:04x} 0001"]
    lines += [f"P: {2 * device.direct:02x}", f"B: 01 {_mask(device.keys).to_bytes(96, 'little').hex(' ')}"]
    lines += [f"A: {code:02x} {a.minimum} {a.maximum} 0 0 {a.resolution}" for code, a in device.axes.items()]
    lines += [f"E: {ms / 1000:.6f} {kind:04x} {code:04x} {value:04d}" for ms, kind, code, value in events_of(frames)]
    return "\n".join([*lines, ""])


def evemu_of(strokes_mm):
    """A recording of strokes on a 200 by 125 mm tablet."""
    return evemu(frames_of(strokes_mm))


def strokes_in(samples, eraser=False):
    runs = groupby(samples, lambda sample: sample.down and sample.eraser == eraser)
    return [list(run) for inked, run in runs if inked]


def until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def _mask(codes):
    return sum(1 << code for code in codes)


def packed(events):
    return b"".join(INPUT_EVENT.pack(*divmod(round(ms * 1000), 10**6), *rest) for ms, *rest in events)


class Node:
    """What evdev.InputDevice offers. Events go through a pipe and evdev's own reader; only the ioctls are made up."""

    def __init__(self, path, description):
        import evdev

        self.path, self.description, self.name = path, description, description.name
        self.info = evdev.DeviceInfo(description.bus, description.vendor, description.product, 1)
        self.fd, self.inlet = os.pipe()
        os.set_blocking(self.fd, False)
        self.state = {(hw.EV_ABS, code): axis.value or 0 for code, axis in description.axes.items()}
        self.plugged = self.permitted = True
        self.grabbed = self.busy = self.open = False
        self._clock_ms = 0

    def send(self, frames):
        os.write(self.inlet, packed(events_of(frames, self._clock_ms)))
        self._clock_ms += 5 * len(frames)

    def read(self):
        import evdev

        if not self.plugged:
            raise OSError(errno.ENODEV, "No such device")
        return evdev.eventio.EventIO.read(self)

    def capabilities(self, absinfo):
        return {hw.EV_KEY: list(self.description.keys), hw.EV_ABS: list(self.description.axes)}

    def absinfo(self, code):
        import evdev

        axis = self.description.axes[code]
        return evdev.AbsInfo(self.state[hw.EV_ABS, code], axis.minimum, axis.maximum, 0, 0, axis.resolution)

    def active_keys(self):
        return [code for (kind, code), value in self.state.items() if kind == hw.EV_KEY and value]

    def input_props(self):
        return [hw.INPUT_PROP_DIRECT] * self.description.direct

    def grab(self):
        if self.busy or self.grabbed:
            raise OSError(errno.EBUSY, "Device or resource busy")
        self.grabbed = True

    def ungrab(self):
        self.grabbed = False

    def close(self):
        self.open = self.grabbed = False


class Computer:
    """The kernel's lists of devices, in a folder. `patch` is called as setattr is."""

    def __init__(self, folder, patch):
        import evdev

        from inkpad.tablet import devices

        self.folder, self.nodes = folder, {}
        patch(devices, "INPUT_LIST", folder / "devices")
        patch(devices, "PNP_FOLDER", folder / "pnp")
        patch(devices, "DEV_FOLDER", folder)
        patch(evdev, "InputDevice", self._open)

    def plug(self, description=PEN, number=None, permitted=True):
        path = self.folder / "input" / f"event{len(self.nodes) if number is None else number}"
        path.parent.mkdir(exist_ok=True)
        path.touch()
        node = self.nodes[str(path)] = Node(path, description)
        node.permitted = permitted
        self._list()
        return node

    def unplug(self, node):
        node.plugged = False
        self._list()
        os.close(node.inlet)

    def _open(self, path):
        node = self.nodes[path]
        if not (node.permitted and node.plugged):
            raise OSError(errno.EACCES if node.plugged else errno.ENOENT, "refused")
        node.open = True
        return node

    def _list(self):
        def words(codes):
            return " ".join(f"{_mask(codes) >> shift & 2**64 - 1:x}" for shift in range(704, -1, -64)).lstrip("0 ")

        blocks = [
            f'I: Bus={d.bus:04x} Vendor={d.vendor:04x} Product={d.product:04x} Version=0100\nN: Name="{d.name}"\n'
            f"H: Handlers=mouse0 {node.path.name} \nB: EV=b\nB: KEY={words(d.keys)}\nB: ABS={words(d.axes)}\n\n"
            for node in self.nodes.values()
            if node.plugged and (d := node.description)
        ]
        (self.folder / "next").write_text("".join(blocks))
        (self.folder / "next").replace(self.folder / "devices")


class SerialTablet:
    """Answers commands on a pseudo-terminal, but only when the port is set to its speed."""

    def __init__(self, link, replies, start, baud):
        import pty
        import tty

        self._master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        link.symlink_to(os.ttyname(self._slave))
        self.link, self.heard, self.started = link, b"", threading.Event()
        self._plugged = True
        self._thread = threading.Thread(target=self._answer, args=(replies, start, baud), daemon=True)
        self._thread.start()

    def _answer(self, replies, start, baud):
        import termios

        while self._plugged:
            if select.select([self._master], [], [], 0.02)[0]:
                byte = os.read(self._master, 1)
                if termios.tcgetattr(self._slave)[5] == getattr(termios, f"B{baud}"):
                    self.heard += byte
                    self.send(b"".join(reply for asked, reply in replies.items() if self.heard.endswith(asked)))
                    if self.heard.endswith(start):
                        self.started.set()

    def send(self, data):
        while data:
            data = data[os.write(self._master, data) :]

    def unplug(self):
        if self._plugged:
            self._plugged = False
            self._thread.join()
            self.link.unlink()
            os.close(self._master)
            os.close(self._slave)


def iv_packet(x, y, buttons=0, pressure=0, near=True, extra_bits=1, stylus=True):
    nine = pressure << 2 - extra_bits
    head = 0x80 | near << 6 | stylus << 5 | bool(buttons) << 3 | (nine & 1) << 2 | x >> 14
    middle = buttons << 3 | (nine >> 1 & 1) << 2 | y >> 14
    return bytes([head, x >> 7 & 127, x & 127, middle, y >> 7 & 127, y & 127, nine >> 2 ^ 64])


def isdv4_packet(x, y, down=False, pressure=0, near=True, eraser=False):
    low = (x & 3) << 5 | (y & 3) << 3 | pressure >> 7
    head = 0x80 | near << 5 | eraser << 2 | down
    return bytes([head, x >> 9, x >> 2 & 127, y >> 9, y >> 2 & 127, pressure & 127, low, 0, 0])
