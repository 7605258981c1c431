"""Builds and runs TensorRT engines, with only those calls that versions 10 and 11 share."""

import math
import threading
from contextlib import suppress
from typing import Any

import numpy as np

from inkpad.errors import BackendError
from inkpad.ink.ink import Array
from inkpad.runtime.device import Device
from inkpad.runtime.probe import BULK_ROWS, LINE_ROWS
from inkpad.runtime.sessions import Inputs

VERSIONS = ("10", "11")
MOST_ROWS = 1024
PROFILES = ((1, LINE_ROWS, 128), (1, BULK_ROWS, MOST_ROWS))  # The fewest rows, the number tuned for, and the most.
WORKSPACE_BYTES = 256 << 20  # A Jetson's GPU shares the machine's memory.
VARYING = -1


class TensorRT:
    """The library, on a GPU. It reports failure by returning None or False, and gives the reason to its logger."""

    def __init__(self) -> None:
        try:
            import tensorrt

            self.device = Device()
        except ModuleNotFoundError as error:
            raise BackendError(
                f"{error.name} is not installed; with an NVIDIA GPU, run pip install '.[tensorrt]' in inkpad's source"
            ) from error
        if tensorrt.__version__.split(".")[0] not in VERSIONS:
            raise BackendError(f"TensorRT {tensorrt.__version__} is installed; inkpad needs {' or '.join(VERSIONS)}")
        self.api: Any = tensorrt
        self.description = f"TensorRT {tensorrt.__version__} on {self.device.description}"
        self._errors: list[str] = []
        self.logger = _logger(self.api, self._errors)

    def checked(self, result: Any, action: str) -> Any:
        if result is None or result is False:
            raise BackendError(": ".join([f"TensorRT cannot {action}", *self._errors[-1:]]))
        return result

    def started(self, kind: Any) -> Any:
        """A `Builder` or a `Runtime`. Where there can be none, the bindings raise a `TypeError` that gives no cause."""
        made = None
        with suppress(TypeError):
            made = kind(self.logger)
        return self.checked(made, "start")

    def build(self, graph: bytes) -> bytes:
        """A plan for an `Engine`, in the graph's own precision. This can take minutes."""
        api = self.api
        with self.device.current():
            builder = self.started(api.Builder)
            network = builder.create_network(1 << int(api.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
            parser = api.OnnxParser(network, self.logger)
            if not parser.parse(graph):
                raise BackendError(f"TensorRT cannot read the generator: {parser.get_error(0).desc()}")
            config = builder.create_builder_config()
            config.set_memory_pool_limit(api.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
            config.clear_flag(api.BuilderFlag.TF32)
            for limits in PROFILES:
                profile = builder.create_optimization_profile()
                for tensor in map(network.get_input, range(network.num_inputs)):
                    if VARYING in tuple(tensor.shape):
                        profile.set_shape(tensor.name, *(api.Dims(_sized(tensor.shape, rows)) for rows in limits))
                config.add_optimization_profile(profile)
            return bytes(self.checked(builder.build_serialized_network(network, config), "build an engine"))


class Engine:
    """A loaded plan, whose buffers stay on the device. Any thread may call it; they take turns."""

    def __init__(self, library: TensorRT, plan: bytes, precision: str, outputs: list[str]) -> None:
        self.description = f"{library.description}, {precision} precision"
        self._library, self._outputs, self._turn = library, outputs, threading.Lock()
        api, device, checked = library.api, library.device, library.checked
        with device.current():
            self._runtime = library.started(api.Runtime)  # It must outlive the engine.
            self._engine = engine = checked(self._runtime.deserialize_cuda_engine(plan), "load the engine")
            names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
            self._shapes = {name: tuple(engine.get_tensor_shape(name)) for name in names}
            self._types = {name: np.dtype(api.nptype(engine.get_tensor_dtype(name))) for name in names}
            self._inputs = [name for name in names if name not in outputs]
            self._varying = [name for name in self._inputs if VARYING in self._shapes[name]]
            self._contexts = [checked(engine.create_execution_context(), "start the engine") for _ in PROFILES]
            for index, context in enumerate(self._contexts):
                checked(context.set_optimization_profile_async(index, device.stream), "choose a profile")
            largest = self._contexts[-1]
            self._set_rows(largest, MOST_ROWS)
            self._addresses = {
                name: device.allocate(math.prod(largest.get_tensor_shape(name)) * self._types[name].itemsize)
                for name in names
            }
            for context in self._contexts:
                for name, address in self._addresses.items():
                    checked(context.set_tensor_address(name, address), f"place {name}")
            device.finish()

    def __call__(self, inputs: Inputs) -> list[Array]:
        parts = []
        with self._turn, self._library.device.current():
            for start in range(0, len(inputs[self._varying[0]]), MOST_ROWS):
                rows = {name: inputs[name][start : start + MOST_ROWS] for name in self._varying}
                parts.append(self._run({**inputs, **rows}))
        return [np.concatenate(output) for output in zip(*parts, strict=True)]

    def _run(self, inputs: Inputs) -> list[Array]:
        device, rows = self._library.device, len(inputs[self._varying[0]])
        context = next(context for context, (*_, most) in zip(self._contexts, PROFILES, strict=True) if rows <= most)
        self._set_rows(context, rows)
        arrays = {name: np.asarray(inputs[name], self._types[name], order="C") for name in self._inputs}
        for name, array in arrays.items():
            # The copy is of bare bytes, and would run past the buffer.
            if list(array.shape) != _sized(self._shapes[name], rows):
                raise ValueError(f"{name} has the shape {array.shape}, not {self._shapes[name]}")
        outputs = {name: np.empty(tuple(context.get_tensor_shape(name)), self._types[name]) for name in self._outputs}
        try:
            for name, array in arrays.items():
                device.upload(self._addresses[name], array)
            self._library.checked(context.execute_async_v3(device.stream), "run the engine")
            for name, array in outputs.items():
                device.download(array, self._addresses[name])
        finally:
            device.finish()
        return list(outputs.values())

    def _set_rows(self, context: Any, rows: int) -> None:
        for name in self._varying:
            self._library.checked(context.set_input_shape(name, _sized(self._shapes[name], rows)), f"size {name}")


def _sized(shape: Any, rows: int) -> list[int]:
    return [rows if size == VARYING else size for size in shape]


def _logger(api: Any, errors: list[str]) -> Any:
    class Logger(api.ILogger):  # type: ignore[misc]
        def log(self, severity: Any, message: str) -> None:
            if int(severity) <= int(api.ILogger.Severity.ERROR):
                errors.append(message)

    return Logger()
