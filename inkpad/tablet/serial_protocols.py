"""Wacom protocol IV and ISDV4: the handshake that starts each, and the layout of its packets."""

import re
from collections.abc import Callable
from typing import Protocol

from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Axis, Description, Reading, TabletError

WACOM = 0x056A
KEYS = frozenset({hw.BTN_TOOL_PEN, hw.BTN_TOOL_RUBBER, hw.BTN_TOUCH})


class SerialLine(Protocol):
    """A serial port during a handshake."""

    def set_baud(self, baud: int) -> None: ...

    def send(self, command: bytes, wait_s: float = 0) -> None: ...

    def ask(self, command: bytes, reply: bytes) -> re.Match[bytes] | None:
        """Send a command, and wait for bytes that fit a pattern and then stop: a PenPartner ends no reply."""


class Digitiser(Protocol):
    description: Description
    packet_size: int
    stop_command: bytes

    def decode(self, packet: bytes, time_ms: float) -> Reading | None:
        """None for a packet that is not about the pen."""


def _describe(name: str, x: Axis, y: Axis, most_pressure: int, direct: bool) -> Description:
    axes = {hw.ABS_X: x, hw.ABS_Y: y, hw.ABS_PRESSURE: Axis(0, most_pressure)}
    return Description(name, hw.BUS_RS232, WACOM, 0, KEYS, axes, direct)


class WacomIV:
    packet_size, stop_command = 7, b"SP\r"

    def __init__(self, description: Description, extra_bits: int, eraser_button: int) -> None:
        self.description, self._extra_bits, self._eraser_button = description, extra_bits, eraser_button

    def decode(self, packet: bytes, time_ms: float) -> Reading | None:
        head, buttons = packet[0], packet[3] >> 3
        x = (head & 3) << 14 | packet[1] << 7 | packet[2]
        y = (packet[3] & 3) << 14 | packet[4] << 7 | packet[5]
        nine_bits = (packet[6] ^ 0x40) << 2 | (packet[3] >> 2 & 1) << 1 | head >> 2 & 1
        near = head & 0x60 == 0x60  # In proximity, and a stylus rather than a puck.
        down, eraser = near and bool(buttons & 1), bool(buttons & self._eraser_button)
        return Reading(time_ms, x, y, down, near, eraser, nine_bits >> 2 - self._extra_bits)


def start_wacom_iv(line: SerialLine) -> Digitiser | None:
    for baud in (38400, 19200, 9600):  # Whatever speed it was left at, a reset brings it to 9600.
        line.set_baud(baud)
        line.send(b"\r$", 0.25)
        line.send(b"\r#", 0.075)
    line.send(WacomIV.stop_command, 0.03)
    if not (found := line.ask(b"~#", rb"~#([A-Z]{2}[ -~]*)V(\d+)\.(\d)")):
        return None
    model, rom = found[1].decode().strip(" ,"), (int(found[2]), int(found[3]))
    family, screen = model[:2], model[:2] in ("PL", "DT")
    extra_bits, lines_per_inch, size, setup = 1, None, None, "MU1 OC1 ~M0 ~M1 IT0 IN0 SR ZF1 ST"
    if family in ("GD", "XD"):
        raise TabletError(f"The Wacom {model} speaks protocol V, which inkpad does not read.")
    if family == "CT":
        lines_per_inch, setup = (1000, 1000), "PH1 ST"
    elif family == "ET":
        extra_bits, lines_per_inch, size = 2, (1016, 1016), (5103, 3711)
    elif screen:
        extra_bits = 2 if re.search("550|710|800", model) else 1
        lines_per_inch, setup = (2540, 2540) if "710" in model else (508, 508), "OC1 IT0 SR ST"
    elif family == "UD" and rom <= (1, 2):
        extra_bits = 0
    lines_per_inch = lines_per_inch or _pair(line.ask(b"~R\r", rb"~R[ -~]*,(\d+),(\d+)\r"))
    size = size or _pair(line.ask(b"~C\r", rb"~C(\d+),(\d+)"))
    if not (lines_per_inch and size):
        return None
    line.send("".join(f"{command}\r" for command in setup.split()).encode())
    x, y = (Axis(0, most, per_inch / 25.4) for most, per_inch in zip(size, lines_per_inch, strict=True))
    description = _describe(f"Wacom {model}", x, y, (128 << extra_bits) - 1, screen)
    return WacomIV(description, extra_bits, eraser_button=8 if family == "ET" else 4)


def _pair(found: re.Match[bytes] | None) -> tuple[int, int] | None:
    return (int(found[1]), int(found[2])) if found and int(found[1]) and int(found[2]) else None


class Isdv4:
    packet_size, stop_command = 9, b"0"
    UNITS_PER_MM = 100

    def __init__(self, reply: bytes) -> None:
        most_x, most_y, most_pressure = self._fields(reply)
        x, y = Axis(0, most_x, self.UNITS_PER_MM), Axis(0, most_y, self.UNITS_PER_MM)
        self.description = _describe("Wacom ISDV4 digitiser", x, y, most_pressure, direct=True)

    def decode(self, packet: bytes, time_ms: float) -> Reading | None:
        head = packet[0]
        if head & 0x50:  # A query's reply, or a finger.
            return None
        x, y, pressure = self._fields(packet)
        near = bool(head & 0x20)
        return Reading(time_ms, x, y, near and bool(head & 1), near, bool(head & 4), pressure)

    @staticmethod
    def _fields(packet: bytes) -> tuple[int, int, int]:
        x = packet[1] << 9 | packet[2] << 2 | packet[6] >> 5 & 3
        y = packet[3] << 9 | packet[4] << 2 | packet[6] >> 3 & 3
        return x, y, (packet[6] & 7) << 7 | packet[5]


def start_isdv4(line: SerialLine) -> Digitiser | None:
    for baud in (38400, 19200):
        line.set_baud(baud)
        line.send(Isdv4.stop_command, 0.25)
        if found := line.ask(b"*", rb"[\xc0-\xcf][\x00-\x7f]{10}"):
            line.send(b"1")
            return Isdv4(found[0])
    return None


HANDSHAKES: dict[str, Callable[[SerialLine], Digitiser | None]] = {"isdv4": start_isdv4, "wacom-iv": start_wacom_iv}
