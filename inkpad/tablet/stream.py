"""One stream of samples from whichever pen is in use, read on threads of its own."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from inkpad.errors import InkpadError
from inkpad.tablet.calibration import Calibration
from inkpad.tablet.devices import NO_TABLET, Device, find_devices, named_device, open_device
from inkpad.tablet.hardware import Source, TabletError
from inkpad.tablet.profiles import Profile, load_profiles, profile_for
from inkpad.tablet.replay import Replay
from inkpad.tablet.resampling import Resampler
from inkpad.tablet.samples import PenSample, Surface

LOOK_EVERY_S = 1.0


class PenStream:
    """Hands 100 Hz samples to `deliver`, from a recording, a named device, or else every pen that is attached.

    Of several pens, the one that came near last has the stream and gives `surface`. `deliver` and `changed` are called
    on the stream's threads, one call at a time, and must return quickly. `finished` is set when a replay ends or fails.
    """

    def __init__(
        self,
        deliver: Callable[[list[PenSample]], None],
        *,
        replay: Path | None = None,
        device: str | None = None,
        left_handed: bool = False,
        grab: bool = False,
        real_time: bool = True,
        changed: Callable[[], None] | None = None,
    ) -> None:
        self.surface: Surface | None = None
        self.problem = self.remedy = ""
        self.left_handed = left_handed  # Takes effect between strokes.
        self.finished = threading.Event()
        self._deliver, self._changed, self._grab = deliver, changed, grab
        self._replay, self._real_time = replay, real_time
        self._device = device
        self._named: Device | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._play if replay else self._watch, name="pen", daemon=True)
        self._lock = threading.RLock()
        self._pens: list[Calibration] = []  # The one that has the stream comes first.
        self._troubles: dict[str, InkpadError] = {}  # By path; "" for those of no one device.
        self._resampler = Resampler()
        self._last: PenSample | None = None

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Ends any stroke and releases the devices. Nothing is delivered once this returns."""
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def set_grab(self, grab: bool) -> None:
        """Hide the pen from the desktop, or give it back. A grab waits for the tip to lift, or a click would stick."""
        self._grab = grab

    def _play(self) -> None:
        assert self._replay
        try:
            source = Replay(self._replay, self._real_time)
            self._read("", source, profile_for(source.description, "evdev", load_profiles()))
        except InkpadError as error:
            self._report("", error)
        finally:
            self.finished.set()

    def _watch(self) -> None:
        readers: dict[str, threading.Thread] = {}
        profiles: list[Profile] = []
        while not self._closing.is_set():
            readers = {path: reader for path, reader in readers.items() if reader.is_alive()}
            try:
                profiles = profiles or load_profiles()
                devices = self._wanted(profiles)
            except InkpadError as error:
                devices, trouble = [], error
            else:
                trouble = TabletError(NO_TABLET)
            with self._lock:
                self._troubles = {d.path: self._troubles[d.path] for d in devices if d.path in self._troubles}
                self._report("", None if devices else trouble)
            for device in devices:
                if device.path not in readers:
                    readers[device.path] = threading.Thread(target=self._serve, args=(device, profiles), daemon=True)
                    readers[device.path].start()
            self._closing.wait(LOOK_EVERY_S)
        for reader in readers.values():
            reader.join()

    def _wanted(self, profiles: list[Profile]) -> list[Device]:
        if self._device is None:
            return find_devices(profiles)
        if (named := self._named) and not named.is_serial:  # Its node's number may change when it is plugged in again.
            return [device for device in find_devices(profiles) if (device.id, device.name) == (named.id, named.name)]
        self._named = named_device(self._device, profiles)
        return [self._named]

    def _serve(self, device: Device, profiles: list[Profile]) -> None:
        try:
            self._read(device.path, *open_device(device, profiles, self._closing))
        except TabletError as error:
            self._report(device.path, error)
        except OSError:
            self._report(device.path, TabletError("The tablet was unplugged.", "Plug it in again."))
        except EOFError:
            pass  # Closed during the handshake.

    def _read(self, path: str, source: Source, profile: Profile) -> None:
        with contextlib.closing(source):
            pen = Calibration(source.description, profile)
            source.grab(self._grab)
            with self._lock:
                self._pens.append(pen)
                self._report(path, None)
            down, left_handed = False, self.left_handed
            try:
                while not self._closing.is_set():
                    samples = []
                    for reading in source.read():
                        left_handed = left_handed if down else self.left_handed
                        samples.append(pen.sample(reading, left_handed))
                        down = reading.down
                    self._pass_on(pen, samples)
                    if not (down and self._grab):
                        source.grab(self._grab)
            except EOFError:
                pass  # A replay keeps its surface, by which the samples that are still queued are placed.
            except (OSError, TabletError):
                with self._lock:
                    self._lift(pen)
                    self._pens.remove(pen)
                raise
            self._lift(pen)

    def _pass_on(self, pen: Calibration, samples: list[PenSample]) -> None:
        with self._lock:
            if pen is not self._pens[0]:
                if not any(sample.near for sample in samples) or (self._last and self._last.down):
                    return
                self._lift(self._pens[0])
                self._pens.sort(key=lambda other: other is not pen)
                self._announce()
            self._last = samples[-1] if samples else self._last
            if resampled := [point for sample in samples for point in self._resampler.feed(sample)]:
                self._deliver(resampled)

    def _lift(self, pen: Calibration) -> None:
        with self._lock:
            if pen is self._pens[0] and self._last and self._last.near:
                self._pass_on(pen, [self._last.gone()])

    def _report(self, path: str, trouble: InkpadError | None) -> None:
        with self._lock:
            if trouble:
                self._troubles[path] = trouble
            else:
                self._troubles.pop(path, None)
            self._announce()

    def _announce(self) -> None:
        surface = self._pens[0].surface if self._pens else None
        trouble = None if surface else next(iter(self._troubles.values()), None)
        words = (trouble.problem, trouble.remedy) if isinstance(trouble, TabletError) else (str(trouble or ""), "")
        if (surface, *words) != (self.surface, self.problem, self.remedy):
            self.surface, (self.problem, self.remedy) = surface, words
            if self._changed:
                self._changed()
