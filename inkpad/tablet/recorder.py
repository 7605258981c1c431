"""Takes down what a pen writes, with no window."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inkpad.ink.ink import Ink
from inkpad.tablet.hardware import WAIT_S, TabletError
from inkpad.tablet.samples import PenSample, Surface, ink_of
from inkpad.tablet.stream import PenStream


@dataclass(frozen=True)
class Take:
    ink: Ink
    surface: Surface


def take_ink(
    *,
    replay: Path | None = None,
    device: str | None = None,
    left_handed: bool = False,
    seconds: float | None = None,
    tell: Callable[[str], None] = lambda _: None,
) -> Take:
    """All of a recording, or a live pen until Ctrl+C or for `seconds`. `tell` hears when the pen comes and goes."""
    samples: list[PenSample] = []
    surfaces: list[Surface] = []
    settled = threading.Event()

    def changed() -> None:
        if stream.surface:
            surfaces.append(stream.surface)
        if surfaces and not replay:
            tell(f"Recording from {stream.surface.name}." if stream.surface else f"{stream.problem} The ink is kept.")
        settled.set()

    stream = PenStream(
        samples.extend,
        replay=replay,
        device=device,
        left_handed=left_handed,
        grab=True,
        real_time=False,
        changed=changed,
    )
    with stream:
        (stream.finished if replay else settled).wait()
        if not surfaces:
            raise TabletError(stream.problem, stream.remedy)
        if not replay:
            _wait(seconds)
    return Take(ink_of(samples), surfaces[-1])


def _wait(seconds: float | None) -> None:
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    with contextlib.suppress(KeyboardInterrupt):
        while time.monotonic() < deadline:
            time.sleep(WAIT_S)
