"""Takes down what a pen writes, with no window."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from inkpad.errors import FileError, InkError
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.writing import writer_for
from inkpad.storage import files
from inkpad.tablet.hardware import WAIT_S, TabletError
from inkpad.tablet.resampling import RATE_HZ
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


def record(output: files.PathLike, text: str = "", *, overwrite: bool = False, **pen: Any) -> Ink:
    """Save a pen's strokes as InkML or UNIPEN, labelled with `text`. `pen` is as for `take_ink`."""
    # Writing cannot be done again, so find out first whether it could be saved.
    write = writer_for(output := Path(output))
    files.refuse_to_replace(output, overwrite)
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise FileError(f"cannot save {output}: its folder is missing or read-only")
    if not len((take := take_ink(**pen)).ink.ends):
        raise InkError(f"the pen never touched {take.surface.name}, so nothing was saved")
    about = {"device": take.surface.name, "rate": str(RATE_HZ)}
    if not pen.get("replay"):
        about["date"] = date.today().isoformat()
    files.save_file(output, write([Sample(text, take.ink)], about), overwrite=overwrite)
    return take.ink


def _wait(seconds: float | None) -> None:
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    with contextlib.suppress(KeyboardInterrupt):
        while time.monotonic() < deadline:
            time.sleep(WAIT_S)
