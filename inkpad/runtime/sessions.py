"""Runs a graph through onnxruntime, on the CPU or with CUDA."""

import functools
import os
from collections.abc import Mapping
from typing import Any, Protocol

from inkpad.errors import BackendError
from inkpad.ink.ink import Array

Inputs = Mapping[str, Array]

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
REINSTALL = "run `pip uninstall -y onnxruntime onnxruntime-gpu`, then install just one of them"
MOST_THREADS = 4  # Each graph has a pool of its own, and its matrices are too small to feed a large one.
# Less than this (some 60 letters) runs on the caller's thread. On a busy machine, waiting for another takes far longer.
MOST_VALUES_ALONE = 16_000
FATAL_ONLY = 4  # Lesser faults come back as exceptions, so logging them would say each twice.


class Runner(Protocol):
    """A graph on a back end."""

    description: str

    def __call__(self, inputs: Inputs) -> list[Array]: ...


def load_onnxruntime() -> Any:
    """The only place that imports onnxruntime, whose official builds report to Microsoft unless told not to first."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def cpu_threads() -> int:
    """Left to itself, onnxruntime counts the machine's cores, not this process's, and pins a thread to each."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


class Session:
    """A prepared graph. Any thread may call it."""

    def __init__(self, graph: bytes, provider: str | tuple[str, dict[str, str]] = CPU) -> None:
        self._graph, self._provider = graph, provider
        self._alone = self._prepare(1)
        self.providers: list[str] = self._alone.get_providers()
        self.description = f"onnxruntime {load_onnxruntime().__version__}, {self.providers[0]}"
        self.inputs = self._alone.get_inputs()
        self.outputs: list[str] = [tensor.name for tensor in self._alone.get_outputs()]

    def __call__(self, inputs: Inputs) -> list[Array]:
        large = sum(array.size for array in inputs.values()) > MOST_VALUES_ALONE
        return (self._pooled if large else self._alone).run(None, inputs)

    @functools.cached_property
    def _pooled(self) -> Any:
        return self._prepare(cpu_threads()) if self._provider == CPU and cpu_threads() > 1 else self._alone

    def _prepare(self, threads: int) -> Any:
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = FATAL_ONLY
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # Each of many sessions would hold on to its largest run for good.
        # Idle threads that spin would take the cores from the NumPy work between two runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(self._graph, options, providers=[self._provider], enable_fallback=False)
        session.disable_fallback()
        return session


def open_cuda(graph: bytes) -> Session:
    onnxruntime = load_onnxruntime()
    if CUDA not in onnxruntime.get_available_providers():
        raise BackendError("onnxruntime-gpu is not installed; docs/gpu.md says how to swap it for onnxruntime")
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    # It prints what it cannot load. Redirecting standard output would take other threads' words too.
    complaints: list[str] = []
    onnxruntime.print = complaints.append
    try:
        onnxruntime.preload_dlls()
    finally:
        del onnxruntime.print
    # TF32 would round every product's inputs to ten bits.
    session = Session(graph, (CUDA, {"use_tf32": "0"}))
    # A provider that fails to load is only a warning to onnxruntime, which goes on with the CPU.
    if CUDA not in session.providers:
        cause = complaints[0] if complaints else "check the NVIDIA driver and the CUDA and cuDNN libraries"
        raise BackendError(f"onnxruntime-gpu cannot load CUDA: {cause}")
    return session
