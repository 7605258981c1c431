"""A live pen on a serial port, read through pyserial."""

import contextlib
import errno
import math
import re
import threading
import time
from collections.abc import Sequence

from inkpad.tablet import hardware as hw
from inkpad.tablet.hardware import Reading, TabletError
from inkpad.tablet.profiles import Transport
from inkpad.tablet.serial_protocols import HANDSHAKES, Digitiser

REPLY_S = 1.0
SILENCE_S = 1.0  # These tablets stream all the while that a pen is near.
LONGEST_STEP_MM = 12.0  # Between two packets: 1.6 m/s, far faster than writing.
BITS_A_BYTE = 10

_RUN = re.compile(rb"[\x80-\xff][\x00-\x7f]*")  # Only a packet's first byte has its top bit set.


class Packets:
    """Bytes to readings. Packets have no checksum, so noise is known by a wrong length or an impossible place."""

    def __init__(self, digitiser: Digitiser, baud: int) -> None:
        self._digitiser, self._byte_ms = digitiser, 1000 * BITS_A_BYTE / baud
        self._x, self._y = (digitiser.description.axes[code] for code in (hw.ABS_X, hw.ABS_Y))
        self._unfinished = b""
        self._clock_ms = -math.inf
        self._suspect: Reading | None = None
        self.last = Reading(0, 0, 0, down=False, near=False)

    def feed(self, received: bytes, now_ms: float) -> list[Reading]:
        data, self._unfinished = self._unfinished + received, b""
        size, readings = self._digitiser.packet_size, []
        for run in _RUN.finditer(data):
            if len(run[0]) == size:
                # Packets that waited in a buffer are dated back, and no two are closer than the line allows.
                sent_ms = now_ms - (len(data) - run.end()) * self._byte_ms
                self._clock_ms = max(sent_ms, self._clock_ms + size * self._byte_ms * 0.5)
                if reading := self._digitiser.decode(run[0], self._clock_ms):
                    readings += self._check(reading)
            elif len(run[0]) < size and run.end() == len(data):
                self._unfinished = run[0]
        return readings

    def pause(self) -> list[Reading]:
        """Silence confirms that the pen has left, and shows any other lone packet to be noise."""
        suspect, self._suspect = self._suspect, None
        return self.leave() if suspect and not suspect.near else []

    def leave(self) -> list[Reading]:
        was_near, self._suspect = self.last.near, None
        self.last = self.last._replace(down=False, near=False)
        return [self.last] if was_near else []

    def _check(self, reading: Reading) -> list[Reading]:
        """A packet that does not follow on from the last is believed only if the next follows on from it."""
        if reading.near and (reading.x > self._x.maximum * 1.05 or reading.y > self._y.maximum * 1.05):
            return []
        suspect, self._suspect = self._suspect, None
        if self.last.near and self._follows(self.last, reading):
            return self._accept(reading)
        if suspect and self._follows(suspect, reading):
            return [*self.leave(), *self._accept(suspect), *self._accept(reading)]
        self._suspect = reading
        return []

    def _follows(self, first: Reading, second: Reading) -> bool:
        step = (second.x - first.x) / self._x.resolution, (second.y - first.y) / self._y.resolution
        return math.hypot(*step) <= LONGEST_STEP_MM

    def _accept(self, reading: Reading) -> list[Reading]:
        if not reading.near:
            return self.leave()
        # The eraser's bit also means a side button, unless it has been set since the pen came near.
        self.last = reading._replace(eraser=reading.eraser and (self.last.eraser or not self.last.near))
        return [self.last]


class SerialPort:
    def __init__(self, path: str, transports: Sequence[Transport], closing: threading.Event) -> None:
        import serial

        self._closing = closing
        self._port = serial.Serial(path, timeout=hw.WAIT_S, write_timeout=REPLY_S, exclusive=True)
        try:
            self.transport, self._digitiser = self._start(path, transports)
        except BaseException:
            self._port.close()
            raise
        self.description = self._digitiser.description
        self._packets = Packets(self._digitiser, self._port.baudrate)
        self._heard = time.monotonic()

    def _start(self, path: str, transports: Sequence[Transport]) -> tuple[Transport, Digitiser]:
        for transport in transports:
            if digitiser := HANDSHAKES[transport](self):
                return transport, digitiser
        raise TabletError(f"No tablet answers on {path}.", "Check its cable and its power supply.")

    def set_baud(self, baud: int) -> None:
        self._port.baudrate = baud

    def send(self, command: bytes, wait_s: float = 0) -> None:
        self._port.write(command)
        if self._closing.wait(wait_s):
            raise EOFError

    def ask(self, command: bytes, reply: bytes) -> re.Match[bytes] | None:
        self._port.read(self._port.in_waiting)
        self.send(command)
        heard, deadline = b"", time.monotonic() + REPLY_S
        while time.monotonic() < deadline and not self._closing.is_set():
            heard += (more := self._receive())
            if not more and re.search(reply, heard):
                break
        return re.search(reply, heard)

    def _receive(self) -> bytes:
        first = self._port.read(1)
        return first + self._port.read(self._port.in_waiting) if first else b""

    def read(self) -> list[Reading]:
        if received := self._receive():
            self._heard = time.monotonic()
            return self._packets.feed(received, self._heard * 1000)
        if time.monotonic() - self._heard < SILENCE_S:
            return self._packets.pause()
        if self._packets.last.down:  # A pulled RS-232 cable gives no error, and the tablet will need a new handshake.
            raise OSError(errno.ENODEV, "it fell silent")
        return self._packets.leave()

    def grab(self, wanted: bool) -> None:
        """The desktop does not read a port that inkpad has open."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._port.write(self._digitiser.stop_command)
        self._port.close()
