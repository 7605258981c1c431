"""Times the tablet layer, and checks that a 540 Hz pen loses nothing while the generator runs.

A second process plays the kernel. It queues each frame at its recorded time, whether or not anyone reads, and when the
queue is full it throws the whole queue away and leaves SYN_DROPPED, as Linux does. The stream reads that queue through
its live path. The rows on a live pen need Linux and the recording.
"""

import contextlib
import itertools
import multiprocessing
import os
import random
import string
import struct
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np

from inkpad import Hand, Sample
from inkpad.ink.writing import inkml_bytes
from inkpad.tablet import hardware as hw
from inkpad.tablet.decoding import Decoder
from inkpad.tablet.recorder import take_ink
from inkpad.tablet.recordings import read_recording
from inkpad.tablet.resampling import Resampler
from inkpad.tablet.samples import PenSample
from inkpad.tablet.stream import PenStream

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests/support"))
import fake_tablets  # noqa: E402

RECORDING = ROOT.parent / "shared/tablets/recordings/evtest/remarkable2-hello.evtest"
QUEUE_EVENTS = 128  # Linux allows this pen 8 frames of 14 events, rounded up to a power of two.
IDLE_S = 4


def rows() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        for minutes in (1, 10):
            yield f"Replay {minutes} min of a 200 Hz pen to InkML", _convert(Path(folder), minutes)
        if sys.platform != "linux":
            return
        yield "Pen stream CPU, looking for a tablet among 20 other devices", _idle(Path(folder), plugged=False)
        yield "Pen stream CPU, tablet at rest", _idle(Path(folder), plugged=True)
        if RECORDING.exists():
            yield "540 Hz pen for 1.6 s while the generator runs", _race(Path(folder), repeats=1)
            yield "540 Hz pen for 16 s while the generator runs", _race(Path(folder), repeats=10)
            yield "Control: 1.6 s with a reader that stalls for 0.1 s", _race(Path(folder), repeats=1, stall_s=0.1)


def _convert(folder: Path, minutes: int) -> str:
    strokes = np.random.default_rng(0).normal(0, 0.2, (120 * minutes, 98, 2)).cumsum(axis=1) + 60
    (folder / "pen.evemu").write_text(fake_tablets.evemu_of(strokes.tolist()))
    start = time.perf_counter()
    inkml_bytes([Sample("", take_ink(replay=folder / "pen.evemu").ink)], {})
    return f"{time.perf_counter() - start:.2f} s"


@contextlib.contextmanager
def _computer(folder: Path) -> Iterator[fake_tablets.Computer]:
    with contextlib.ExitStack() as stack:
        yield fake_tablets.Computer(folder, lambda *target: stack.enter_context(mock.patch.object(*target)))


def _idle(folder: Path, plugged: bool) -> str:
    with _computer(folder) as computer:
        for description in [fake_tablets.PAD] * 20 + [fake_tablets.PEN] * plugged:
            computer.plug(description)
        with PenStream(lambda _: None) as stream:
            fake_tablets.until(lambda: stream.surface or stream.problem)
            start = time.process_time()
            time.sleep(IDLE_S)
            return f"{(time.process_time() - start) / IDLE_S:.2%} of a core"


def _race(folder: Path, repeats: int, stall_s: float = 0) -> str:
    recording, hand, chance = read_recording(RECORDING), Hand.load("demo-mixed"), random.Random(0)
    hand.write("warm up")
    samples: list[PenSample] = []
    delays_ms: list[float] = []

    def deliver(batch: list[PenSample]) -> None:
        samples.extend(batch)
        delays_ms.extend(time.monotonic() * 1000 - sample.time_ms for sample in batch if sample.down)
        if stall_s:
            time.sleep(stall_s)

    with _computer(folder) as computer:
        node = computer.plug(recording.description)
        start_ms, length_ms = round(time.monotonic() * 1000) + 500, recording.events[-1][0] + 10
        events = [(start_ms + n * length_ms + ms, *rest) for n in range(repeats) for ms, *rest in recording.events]
        kernel = multiprocessing.get_context("fork").Process(target=_play_kernel, args=(node, events))
        kernel.start()
        with PenStream(deliver):
            while kernel.is_alive():
                hand.write(" ".join("".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(170)))
            time.sleep(0.3)
    resampler, readings = Resampler(), Decoder(recording.description).feed(events)
    due = [point for r in readings for point in resampler.feed(PenSample(r.time_ms, 0, 0, r.down, near=r.near))]
    wanted, got = (sum(sample.down for sample in kept) for kept in (due, samples))
    return (
        f"{wanted - got} of {wanted:,} samples lost, {kernel.exitcode} overflows; "
        f"delivered within {np.percentile(delays_ms, 95):.1f} ms (p95)"
    )


def _play_kernel(node: fake_tablets.Node, events: list[hw.Event]) -> None:
    """Exits with the number of overflows."""
    import fcntl
    import termios

    overflows = 0
    for time_ms, together in itertools.groupby(events, key=lambda event: event[0]):
        frame = list(together)
        time.sleep(max(time_ms / 1000 - time.monotonic(), 0))
        [waiting] = struct.unpack("i", fcntl.ioctl(node.fd, termios.FIONREAD, bytes(4)))
        if waiting // fake_tablets.INPUT_EVENT.size + len(frame) >= QUEUE_EVENTS:
            with contextlib.suppress(BlockingIOError):
                os.read(node.fd, waiting)
            frame, overflows = [(time_ms, hw.EV_SYN, hw.SYN_DROPPED, 0), *frame[-1:]], overflows + 1
        os.write(node.inlet, fake_tablets.packed(frame))
    os._exit(min(overflows, 255))
