"""Times the generator's graph on the CPU, and `inkpad doctor`."""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator

from inkpad.runtime import probe
from inkpad.runtime.models import current_models
from inkpad.runtime.sessions import Session


def _shown(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1000:.1f} ms"


def _command(*arguments: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-m", "inkpad", *arguments], capture_output=True, check=True)


def rows() -> Iterator[tuple[str, str]]:
    models = current_models()
    cpu, graph = models.backends.cpu, (models.folder / "generator.onnx").read_bytes()
    yield "Python: prepare the generator", _shown(probe.timings(lambda: Session(graph)))
    for letters in (probe.LINE_ROWS, probe.BULK_ROWS, 10 * probe.BULK_ROWS):
        yield f"Python: the generator alone, {letters:,} letters", _shown(probe.time_runs(cpu, cpu, letters))
    yield "Command: doctor", _shown(probe.timings(_command("doctor"), runs=3))
