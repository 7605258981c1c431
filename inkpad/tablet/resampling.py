"""Brings any pen to 100 Hz, by the time of its events."""

from dataclasses import replace

from inkpad.tablet.samples import PenSample

RATE_HZ = 100
STEP_MS = 1000 / RATE_HZ
PAUSE_MS = 250.0  # A pen that is silent for longer was resting, so no path is made up for that time.


class Resampler:
    """A stroke gives its first point, a point every 10 ms after it, and its last point.

    Hovering is thinned to the same rate. Every change of contact, tool or nearness passes at once.
    """

    def __init__(self) -> None:
        self._last: PenSample | None = None
        self._last_was_sent = True
        self._due_ms = 0.0

    def feed(self, sample: PenSample) -> list[PenSample]:
        last, self._last = self._last, sample
        if last is None:
            return self._start(sample)
        stroke_end = [last] if last.down and not self._last_was_sent else []
        if (last.down, last.eraser, last.near) != (sample.down, sample.eraser, sample.near):
            return stroke_end + self._start(sample)
        # Positions that share a time, as a mouse's do within one frame, cannot be placed between ticks: keep them all.
        if not 0 < sample.time_ms - last.time_ms <= PAUSE_MS:
            return stroke_end + self._start(sample)
        ticks = []
        while self._due_ms <= sample.time_ms:
            ticks.append(self._due_ms)
            self._due_ms += STEP_MS
        self._last_was_sent = sample.time_ms in ticks
        if sample.down:
            return [_between(last, sample, tick) for tick in ticks]
        return [sample] if ticks else []

    def _start(self, sample: PenSample) -> list[PenSample]:
        self._due_ms, self._last_was_sent = sample.time_ms + STEP_MS, True
        return [sample]


def _between(first: PenSample, second: PenSample, time_ms: float) -> PenSample:
    share = (second.time_ms - time_ms) / (second.time_ms - first.time_ms)

    def mix(start: float, stop: float) -> float:
        return stop + share * (start - stop)

    return replace(
        second,
        time_ms=time_ms,
        x_mm=mix(first.x_mm, second.x_mm),
        y_mm=mix(first.y_mm, second.y_mm),
        pressure=mix(first.pressure, second.pressure),
        tilt_x_deg=mix(first.tilt_x_deg, second.tilt_x_deg),
        tilt_y_deg=mix(first.tilt_y_deg, second.tilt_y_deg),
    )
