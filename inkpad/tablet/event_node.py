"""A live pen on Linux, read from /dev/input through evdev."""

import contextlib
import errno
import select
import struct
import time

from inkpad.tablet import hardware as hw
from inkpad.tablet.decoding import Decoder
from inkpad.tablet.hardware import Axis, Description, Event, Reading, TabletError

EVIOCSCLOCKID = 0x400445A0  # As x86, ARM and RISC-V number it.
SILENCE_S = 0.5  # After which a hovering pen that cannot say so is taken to have left.


class EventNode:
    def __init__(self, path: str) -> None:
        import fcntl

        import evdev

        self._device = device = evdev.InputDevice(path)
        with contextlib.suppress(OSError):  # The wall clock serves too, until it is set.
            fcntl.ioctl(device.fd, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
        codes = device.capabilities(absinfo=False)
        infos = {code: device.absinfo(code) for code in codes.get(hw.EV_ABS, [])}
        self.description = Description(
            device.name,
            device.info.bustype,
            device.info.vendor,
            device.info.product,
            frozenset(codes.get(hw.EV_KEY, [])),
            {code: Axis(info.min, info.max, info.resolution) for code, info in infos.items()},
            hw.INPUT_PROP_DIRECT in device.input_props(),
        )
        self._decoder = Decoder(self.description)
        self._grabbed = False
        self._heard = time.monotonic()
        self._seed()

    def read(self) -> list[Reading]:
        if not select.select([self._device.fd], [], [], hw.WAIT_S)[0]:
            silent = time.monotonic() - self._heard > SILENCE_S
            return self._decoder.leave() if silent and hw.BTN_TOOL_PEN not in self.description.keys else []
        self._heard = time.monotonic()
        events: list[Event] = []
        with contextlib.suppress(BlockingIOError):  # The queue is empty. One read takes only 64 events.
            while True:
                events += [(e.sec * 1000 + e.usec / 1000, e.type, e.code, e.value) for e in self._device.read()]
        readings = self._decoder.feed(events)
        if self._decoder.out_of_step:  # Only now, or the device's answers would be newer than the events.
            self._seed()
        return readings

    def _seed(self) -> None:
        values = {code: self._device.absinfo(code).value for code in self.description.axes}
        self._decoder.seed(self._device.active_keys(), values)

    def grab(self, wanted: bool) -> None:
        if wanted == self._grabbed:
            return
        try:
            (self._device.grab if wanted else self._device.ungrab)()
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            raise TabletError(f"Another program is holding {self.description.name}.", "Close that program.") from None
        self._grabbed = wanted

    def close(self) -> None:
        self._device.close()
