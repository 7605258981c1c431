"""Chooses where the generator runs, and goes back to the CPU if that fails."""

import os
import threading
import time
from contextlib import suppress
from typing import ClassVar

import numpy as np

from inkpad.errors import BackendError, SettingError
from inkpad.ink.ink import Array
from inkpad.runtime.sessions import Inputs, Runner, Session, open_cuda

VARIABLE = "INKPAD_BACKEND"
GPU_BACKENDS = ("tensorrt", "cuda")
CHOICES = ("auto", *GPU_BACKENDS, "cpu")
# Starting a GPU costs more than a short job could gain, so `auto` looks for one only when writing has gone on so long.
PATIENCE_S = 3.0


def checked_choice(name: str) -> str:
    if (choice := name.strip().lower() or "auto") not in CHOICES:
        raise SettingError(f"there is no back end {name!r}; use one of {', '.join(CHOICES)}")
    return choice


def chosen_backend() -> str:
    return Backends.asked_for or checked_choice(os.environ.get(VARIABLE, ""))


class Backends:
    """One graph on each back end that can run it. Any thread may call it."""

    asked_for: ClassVar[str] = ""  # By `use_backend`, in place of the environment's choice.

    def __init__(self, graph: bytes, cpu: Session) -> None:
        self.cpu, self._graph = cpu, graph
        self._runners: dict[str, Runner] = {"cpu": cpu}
        self._faults: dict[str, str] = {}
        self._opening = {name: threading.Lock() for name in GPU_BACKENDS}
        self._lost: set[str] = set()
        self._fastest, self._first_run = "cpu", time.monotonic()
        self._search_begun = threading.Lock()  # Taken once and never given back.

    def __call__(self, inputs: Inputs) -> list[Array]:
        if (name := chosen_backend()) == "auto":
            name = self._fastest
            if time.monotonic() - self._first_run >= PATIENCE_S and self._search_begun.acquire(blocking=False):
                # Not a daemon: Python would end one in the middle of a call to the driver.
                threading.Thread(target=self._find_fastest, args=(True,), name="inkpad-gpu", daemon=False).start()
        if name == "cpu" or name in self._lost or not all(array.size for array in inputs.values()):
            return self.cpu(inputs)
        runner = self._runners.get(name) or self.open(name)
        try:
            outputs = runner(inputs)
            if not all(np.isfinite(output).all() for output in outputs):
                raise BackendError("its output is not finite")
        except Exception as error:  # The libraries' errors share no narrower base.
            outputs = self.cpu(inputs)  # If the inputs were at fault, this raises too, and the GPU is kept.
            self._lose(name, error)
        return outputs

    def settle(self) -> str:
        """Wait until the chosen back end is ready, or under `auto` until all have been tried, and name it."""
        if (name := chosen_backend()) == "auto":
            self._search_begun.acquire(blocking=False)
            self._find_fastest(in_background=False)
            name = self._fastest
        if name in self._lost:
            return "cpu"
        self.open(name)
        return name

    def fault(self, name: str) -> str | None:
        """Why a back end cannot run, after trying it."""
        with suppress(BackendError):
            self.open(name)
        return self._faults.get(name)

    def open(self, name: str, in_background: bool = False) -> Runner:
        """A back end whose output agrees with the CPU's, or a `BackendError`. Each is tried once."""
        if name not in self._runners:
            with self._opening[name]:
                if name not in self._runners and name not in self._faults:
                    try:
                        self._runners[name] = self._start(name, in_background)
                    except Exception as error:  # A broken install can raise anything.
                        self._faults[name] = _cause(error)
        if name in self._faults:
            raise BackendError(f"the {name} back end cannot run: {self._faults[name]}")
        return self._runners[name]

    def _start(self, name: str, in_background: bool) -> Runner:
        from inkpad.runtime import plans, probe

        if name == "tensorrt":
            return plans.open_engine(self._graph, self.cpu, in_background)
        session = open_cuda(self._graph)
        probe.check_agreement(session, self.cpu)
        return session

    def _find_fastest(self, in_background: bool) -> None:
        from inkpad.runtime.probe import slowness

        scores: dict[str, float] = {}
        # CUDA needs no build, so it can serve while TensorRT's goes on.
        for name in reversed(GPU_BACKENDS):
            if in_background and not threading.main_thread().is_alive():
                return
            try:
                runner = self.open(name, in_background)
                scores[name] = slowness(runner, self.cpu)
            except Exception as error:  # As in a run.
                self._faults.setdefault(name, _cause(error))
                continue
            scores["cpu"] = scores.get("cpu") or slowness(self.cpu, self.cpu)
            self._fastest = min(scores, key=scores.__getitem__)

    def _lose(self, name: str, error: Exception) -> None:
        import logging

        self._lost.add(name)
        self._faults[name] = f"it stopped working: {_cause(error)}"
        logging.getLogger("inkpad").warning("The %s back end failed, so the CPU takes over: %s", name, _cause(error))


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
