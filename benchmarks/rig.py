"""What the benchmarks share."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from inkpad.text import language

# A child inherits its parent's peak memory, so each command reports its own.
REPORTING = (
    "import atexit, runpy; "
    "atexit.register(lambda: print(open('/proc/self/status').read())); "
    "runpy.run_module('inkpad', run_name='__main__')"
)


class Megabytes(int):
    pass


def prose(characters: int, seed: int = 0) -> str:
    words = random.Random(seed).choices(language.common_words(), k=characters)
    return " ".join(words)[:characters].strip()


def peak_memory(status: bytes) -> Megabytes:
    """From a process's /proc/self/status."""
    return Megabytes(int(status.split(b"VmHWM:")[1].split()[0]) * 1024 // 10**6)


def timed(work: Callable[[], object], runs: int = 3) -> str:
    """The median time, with the peak memory if `work` returns it."""
    times, peak = [], None
    for _ in range(runs):
        start = time.perf_counter()
        peak = work()
        times.append(time.perf_counter() - start)
    seconds = statistics.median(times)
    shown = f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"
    return f"{shown}, {peak} MB" if isinstance(peak, Megabytes) else shown


def command(*arguments: object, text: str = "") -> Megabytes:
    """Run a cold command, and return its peak memory. That needs Linux."""
    line = [sys.executable, "-c", REPORTING, *map(str, arguments)]
    done = subprocess.run(line, input=text.encode(), capture_output=True, check=True)
    return peak_memory(done.stdout)
