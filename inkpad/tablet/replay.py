"""A recording, played through the decoder that live devices use."""

import bisect
import time
from pathlib import Path

from inkpad.tablet.decoding import Decoder
from inkpad.tablet.hardware import WAIT_S, Reading
from inkpad.tablet.recordings import read_recording

BATCH = 4096  # Events in one read, when not keeping time.


class Replay:
    def __init__(self, path: Path, real_time: bool) -> None:
        recording = read_recording(path)
        self.description, self._events = recording.description, recording.events
        self._decoder, self._real_time = Decoder(self.description), real_time
        self._next = 0
        self._started = time.monotonic()

    def read(self) -> list[Reading]:
        start = self._next
        if start >= len(self._events):
            raise EOFError
        if self._real_time:
            time.sleep(min(max(self._events[start][0] - self._elapsed_ms(), 0) / 1000, WAIT_S))
            self._next = bisect.bisect_right(self._events, self._elapsed_ms(), start, key=lambda event: event[0])
        else:
            self._next += BATCH
        return self._decoder.feed(self._events[start : self._next])

    def _elapsed_ms(self) -> float:
        return (time.monotonic() - self._started) * 1000

    def grab(self, wanted: bool) -> None:
        """The desktop never sees a recording."""

    def close(self) -> None:
        """The file was closed once it had been read."""
