"""TensorRT, played by onnxruntime. It has only what inkpad uses; test_gpu_bindings.py holds that against the real one.

`$STAND_IN` holds words that make it misbehave. Each build adds a line to the file `$STAND_IN_BUILDS`.
"""

import ctypes
import enum
import json
import math
import os
import time
from pathlib import Path

import numpy as np
from cuda.bindings.driver import is_, require_context

from inkpad.runtime.sessions import Session

__version__ = "8.6.1" if is_("ancient") else "10.16.1.11" if is_("older") else "11.4.0.106"
runs = []

NetworkDefinitionCreationFlag = enum.IntEnum("NetworkDefinitionCreationFlag", {"STRONGLY_TYPED": int(is_("older"))})
MemoryPoolType = enum.Enum("MemoryPoolType", ["WORKSPACE"])
BuilderFlag = enum.Enum("BuilderFlag", ["TF32"])
DataType = enum.Enum("DataType", {"FLOAT": "tensor(float)", "INT64": "tensor(int64)"})


def nptype(trt_type):
    return np.float32 if trt_type is DataType.FLOAT else np.int64


class Dims(list):
    pass


class ILogger:
    Severity = enum.IntEnum("Severity", {"ERROR": 1, "WARNING": 2})


class ITensor:
    name = shape = None


class INetworkDefinition:
    num_inputs = 0

    def get_input(self, index):
        return self._inputs[index]


class ParserError:
    def desc(self):
        return "no importer for Det"


class OnnxParser:
    def __init__(self, network, logger):
        self._network = network

    def parse(self, model):
        self._network._graph, self._network._inputs = model, []
        for found in Session(model).inputs:
            tensor = ITensor()
            tensor.name, tensor.shape = found.name, _dims(found)
            self._network._inputs.append(tensor)
        self._network.num_inputs = len(self._network._inputs)
        return not is_("unreadable")

    def get_error(self, index):
        return ParserError()


class IOptimizationProfile:
    def set_shape(self, input, min, opt, max):
        assert min <= opt <= max
        self._limits[input] = [min, max]


class IBuilderConfig:
    def set_memory_pool_limit(self, pool, pool_size):
        pass

    def clear_flag(self, flag):
        pass

    def add_optimization_profile(self, profile):
        self._profiles.append(profile._limits)


class Builder:
    def __init__(self, logger):
        require_context()
        self._logger = logger

    def create_network(self, flags):
        assert flags == 1 << NetworkDefinitionCreationFlag.STRONGLY_TYPED
        return INetworkDefinition()

    def create_builder_config(self):
        config = IBuilderConfig()
        config._profiles = []
        return config

    def create_optimization_profile(self):
        profile = IOptimizationProfile()
        profile._limits = {}
        return profile

    def build_serialized_network(self, network, config):
        half, log = b"half_output" in network._graph, Path(os.environ["STAND_IN_BUILDS"])
        with log.open("a") as lines:
            lines.write("half\n" if half else "full\n")
        deadline = time.monotonic() + 60
        while log.with_suffix(".hold").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        if is_("crashing"):
            os._exit(139)
        if is_("cramped"):
            self._logger.log(ILogger.Severity.ERROR, "out of memory")
            return None
        wrong = is_("wrong") or (half and is_("coarse"))
        return memoryview(json.dumps([config._profiles, wrong]).encode() + b"\n" + network._graph)


class Runtime:
    def __init__(self, logger):
        pass

    def deserialize_cuda_engine(self, serialized_engine):
        require_context()
        header, _, graph = serialized_engine.partition(b"\n")
        if not graph:
            return None
        engine = ICudaEngine()
        (engine._profiles, engine._wrong), engine._session = json.loads(header), Session(graph)
        engine._tensors = {one.name: one for one in (*engine._session._alone.get_outputs(), *engine._session.inputs)}
        engine.num_io_tensors = len(engine._tensors)
        return engine


class ICudaEngine:
    num_io_tensors = 0

    def get_tensor_name(self, index):
        return sorted(self._tensors)[index]

    def get_tensor_shape(self, name):
        return _dims(self._tensors[name])

    def get_tensor_dtype(self, name):
        return DataType(self._tensors[name].type)

    def create_execution_context(self):
        context = IExecutionContext()
        context._engine, context._addresses = self, {}
        context._shapes = {tensor.name: _dims(tensor) for tensor in self._session.inputs}
        context._example = self._session({name: context._zeros(name) for name in context._shapes})
        return context


class IExecutionContext:
    def set_optimization_profile_async(self, profile_index, stream_handle):
        self._limits = self._engine._profiles[profile_index]
        return True

    def set_input_shape(self, name, shape):
        low, high = self._limits[name]
        self._shapes[name], self._rows = Dims(shape), shape[0]
        return low <= shape <= high

    def get_tensor_shape(self, name):
        outputs = dict(zip(self._engine._session.outputs, self._example, strict=True))
        return self._shapes.get(name) or Dims([self._rows, *outputs[name].shape[1:]])

    def set_tensor_address(self, name, memory):
        self._addresses[name] = memory
        return True

    def execute_async_v3(self, stream_handle):
        require_context()
        runs.append(self._rows)
        session = self._engine._session
        for name, output in zip(session.outputs, session({n: self._view(n) for n in self._shapes}), strict=True):
            self._view(name)[:] = math.nan if is_("overflowing") else output * (1.05 if self._engine._wrong else 1)
        return True

    def _zeros(self, name):
        return np.zeros(np.abs(self._shapes[name]), nptype(self._engine.get_tensor_dtype(name)))

    def _view(self, name):
        shape, kind = self.get_tensor_shape(name), np.dtype(nptype(self._engine.get_tensor_dtype(name)))
        memory = (ctypes.c_char * (math.prod(shape) * kind.itemsize)).from_address(self._addresses[name])
        return np.frombuffer(memory, kind).reshape(shape)


def _dims(tensor):
    return Dims(size if isinstance(size, int) else -1 for size in tensor.shape)
