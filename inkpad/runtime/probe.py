"""Tries a back end on made-up letters: whether it agrees with the CPU, and how fast it is."""

import time
from collections.abc import Callable

import numpy as np

from inkpad.errors import BackendError
from inkpad.runtime.sessions import Inputs, Runner, Session

LINE_ROWS, BULK_ROWS = 32, 768  # A row is a letter.
# Each of an engine's profiles, and more than it takes at once. Two lines show up an answer that is only the last again.
PROBED_ROWS = (1, LINE_ROWS, LINE_ROWS, 1100)
TOLERANCE = 0.01  # Of an output's largest value.
SPREAD = 0.3  # About that of real shapes and style vectors.
TIMED_RUNS = 11


def made_up_inputs(cpu: Session, rows: int, seed: int = 0) -> Inputs:
    """Whole numbers are 0 or 1, as they index tables of unknown length."""
    random, inputs = np.random.default_rng(seed), {}
    for tensor in cpu.inputs:
        shape = [size if isinstance(size, int) else rows for size in tensor.shape]
        kind = tensor.type.removeprefix("tensor(").removesuffix(")")
        real = kind == "float"
        values = random.normal(0, SPREAD, shape) if real else random.integers(0, 2, shape)
        inputs[tensor.name] = values.astype("float32" if real else kind)
    return inputs


def check_agreement(runner: Runner, cpu: Session) -> None:
    for seed, rows in enumerate(PROBED_ROWS):
        inputs = made_up_inputs(cpu, rows, seed)
        for found, wanted in zip(runner(inputs), cpu(inputs), strict=True):
            if found.shape != wanted.shape:
                raise BackendError(f"it gives an output of shape {found.shape} where the CPU gives {wanted.shape}")
            error, largest = np.abs(found - wanted).max(), np.abs(wanted).max()
            if not error <= TOLERANCE * largest:  # Written so that NaN fails.
                raise BackendError(f"its output differs from the CPU's by {error:.2g} in {largest:.2g}")


def timings(work: Callable[[], object], runs: int = TIMED_RUNS) -> list[float]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return seconds


def time_runs(runner: Runner, cpu: Session, rows: int) -> list[float]:
    """Seconds for each of several runs, with the copies to and from the device."""
    inputs = made_up_inputs(cpu, rows)
    return timings(lambda: runner(inputs))


def slowness(runner: Runner, cpu: Session) -> float:
    """A product, so that being twice as fast counts the same for a line as in bulk.

    It takes the best runs, because the others waited for threads that were busy writing.
    """
    return min(time_runs(runner, cpu, LINE_ROWS)) * min(time_runs(runner, cpu, BULK_ROWS))
