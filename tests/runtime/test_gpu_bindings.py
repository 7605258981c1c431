"""Holds inkpad against TensorRT's operator table and NVIDIA's real Python bindings, with no GPU.

`$INKPAD_NVIDIA_BINDINGS` is a folder that scripts/fetch_nvidia_bindings.sh has filled.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from inkpad.runtime import probe
from inkpad.runtime.models import current_models, shipped_folder

ROOT = Path(__file__).parents[2]
STAND_INS = ROOT / "tests/runtime/stand_ins"

# Operators that docs/operators.md of onnx-tensorrt lists as supported in 10.15. One not here may yet be there: look it
# up, with its restrictions. The random ones are left out because TensorRT ignores their seed.
FLOATS_ONLY = """AveragePool BatchNormalization Ceil Clip Conv ConvTranspose Cos Einsum Elu Erf Exp Floor Gemm
    GlobalAveragePool GridSample HardSigmoid InstanceNormalization LayerNormalization LeakyRelu Log LogSoftmax MatMul
    MaxPool Reciprocal Resize Round Sigmoid Sin Softmax Softplus Sqrt Tanh"""
INTEGERS_TOO = """Abs Add And ArgMax ArgMin Cast Concat Constant ConstantOfShape Div Equal Expand Flatten Gather
    GatherElements Greater GreaterOrEqual Identity Less LessOrEqual Max Min Mod Mul Neg Not Or Pad Pow Range ReduceL2
    ReduceMax ReduceMean ReduceMin ReduceSum Relu Reshape Shape Sign Slice Split Squeeze Sub Tile Transpose Unsqueeze
    Where"""
CONSTANT_AXES = ("Reduce", "Squeeze", "Unsqueeze")
OPSETS = range(9, 21)  # Those of TensorRT 10.0; later versions read more.


@pytest.fixture
def onnx():
    return pytest.importorskip("onnx", reason="reading graphs needs onnx, from the train or tensorrt extra")


def check_operators(onnx, graph):
    model = onnx.shape_inference.infer_shapes(onnx.load_from_string(graph), check_type=True)
    assert all(not opset.domain and opset.version in OPSETS for opset in model.opset_import)
    nodes, kinds = model.graph.node, onnx.TensorProto
    types = {value.name: value.type.tensor_type.elem_type for value in (*model.graph.value_info, *model.graph.output)}
    constants = {node.output[0] for node in nodes if node.op_type == "Constant"}
    constants |= {tensor.name for tensor in model.graph.initializer}
    assert set(types.values()) <= {kinds.FLOAT, kinds.FLOAT16, kinds.INT32, kinds.INT64, kinds.BOOL}
    for node in nodes:
        real = types[node.output[0]] in (kinds.FLOAT, kinds.FLOAT16)
        assert node.op_type in INTEGERS_TOO.split() or (real and node.op_type in FLOATS_ONLY.split()), node.op_type
        assert len(node.output) == 1 or node.op_type == "Split", node.name
        assert not node.op_type.startswith(CONSTANT_AXES) or set(node.input[1:]) <= constants, node.name


@pytest.mark.parametrize("path", sorted(shipped_folder().glob("*.onnx")), ids=lambda path: path.stem)
def test_tensorrt_s_parser_lists_every_operator(onnx, path):
    check_operators(onnx, path.read_bytes())


def test_the_half_precision_graph_is_listed_too_and_passes_the_probe(onnx):
    from onnx.reference import ReferenceEvaluator

    from inkpad.runtime.half import halve_products

    graph, cpu = halve_products((shipped_folder() / "generator.onnx").read_bytes()), current_models().backends.cpu
    check_operators(onnx, graph)
    inputs = probe.made_up_inputs(cpu, 8)
    for found, wanted in zip(ReferenceEvaluator(graph).run(None, inputs), cpu(inputs), strict=True):
        assert 1e-5 < np.abs(found - wanted).max() / np.abs(wanted).max() < probe.TOLERANCE


def test_only_the_generator_s_rows_vary():
    cpu = current_models().backends.cpu
    assert all(isinstance(size, int) for tensor in cpu.inputs for size in tensor.shape[1:])
    assert all(len(output) == 3 for output in cpu(probe.made_up_inputs(cpu, 3)))


def bindings(name):
    folder = Path(os.environ.get("INKPAD_NVIDIA_BINDINGS", "nowhere"), name)
    if not folder.is_dir():
        pytest.skip("needs NVIDIA's bindings in $INKPAD_NVIDIA_BINDINGS; see scripts/fetch_nvidia_bindings.sh")
    return folder


def compile_library(source, target):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler, to make libraries for the bindings to load")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", target], check=True)


def python(code, packages, **variables):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, packages))} | variables
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


# Each call into the stand-in TensorRT during a failed and a good build and a run, as [name, types of its arguments].
RECORD_CALLS = """
import contextlib, json, os, sys, tensorrt
from inkpad.errors import BackendError
from inkpad.runtime import engine, models, probe
calls, cpu = set(), models.current_models().backends.cpu
def record(frame, event, _):
    code = frame.f_code
    if event == "call" and code.co_filename == tensorrt.__file__ != frame.f_back.f_code.co_filename:
        if frame.f_back.f_code.co_filename == engine.__file__:
            values = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount] if name != "self"]
            calls.add((code.co_qualname, tuple(type(value).__name__ for value in values)))
library, graph = engine.TensorRT(), (models.shipped_folder() / "generator.onnx").read_bytes()
sys.setprofile(record)
engine.Engine(library, library.build(graph), "full", cpu.outputs)(probe.made_up_inputs(cpu, 2))
os.environ["STAND_IN"] = "unreadable"
with contextlib.suppress(BackendError):
    library.build(graph)
sys.setprofile(None)
print(json.dumps(sorted(calls)))
"""

# Given empty functions of these names, the bindings load without TensorRT. Their docstrings hold their signatures.
ENTRY_POINTS = """createInferBuilder_INTERNAL createInferRefitter_INTERNAL createInferRuntime_INTERNAL
    createNvOnnxParserRefitter_INTERNAL createNvOnnxParser_INTERNAL getBuilderPluginRegistry getNvOnnxParserVersion
    getPluginRegistry initLibNvInferPlugins"""
READ_BINDINGS = """
import json
import tensorrt_bindings as trt
class Logger(trt.ILogger):
    def log(self, severity, message): pass
Logger()
assert list(trt.Dims([-1, 3])) == [-1, 3] and int(trt.ILogger.Severity.ERROR) < int(trt.ILogger.Severity.WARNING)
assert trt.nptype(trt.DataType.INT64).__name__ == "int64"
docs = {}
for name, thing in vars(trt).items():
    if isinstance(thing, type):
        docs |= {f"{name}.{member}": str(getattr(thing, member, None).__doc__) for member in dir(thing)}
print(json.dumps(docs))
"""
ATTRIBUTES = """NetworkDefinitionCreationFlag.STRONGLY_TYPED MemoryPoolType.WORKSPACE BuilderFlag.TF32 ITensor.name
    ITensor.shape INetworkDefinition.num_inputs INetworkDefinition.get_input ICudaEngine.num_io_tensors"""
ACCEPTED_AS = {"int": ("SupportsInt", "int"), "bytes": ("Buffer", "buffer"), "Logger": ("ILogger",)}


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    done = python(RECORD_CALLS, [STAND_INS, ROOT], STAND_IN_BUILDS=str(tmp_path_factory.mktemp("calls") / "builds"))
    assert not done.stderr
    return [(name, kinds) for name, kinds in json.loads(done.stdout) if "." in name]


def fits(kinds, signature):
    parameters = [part for part in re.split(r", (?=\w+: )", signature) if not part.startswith("self:")]
    if not sum(" = " not in part for part in parameters) <= len(kinds) <= len(parameters):
        return False
    declared = (re.findall(r"\w+", part.split(" = ")[0].split(": ", 1)[1]) for part in parameters)
    return all({*ACCEPTED_AS.get(kind, [kind])} & {*words} for kind, words in zip(kinds, declared, strict=False))


@pytest.mark.parametrize("version", [10, 11])
def test_every_call_fits_tensorrt_s_own_signatures(version, request, tmp_path):
    folder = bindings(f"tensorrt{version}")
    (tmp_path / "empty.c").write_text("".join(f"void {name}(void) {{}}\n" for name in ENTRY_POINTS.split()))
    for library in ("nvinfer", "nvinfer_plugin", "nvonnxparser"):
        compile_library(tmp_path / "empty.c", tmp_path / f"lib{library}.so.{version}")
    done = python(READ_BINDINGS, [folder], LD_LIBRARY_PATH=str(tmp_path))
    assert not done.stderr
    docs, calls = json.loads(done.stdout), request.getfixturevalue("calls")
    assert len(calls) > 20
    for name, kinds in calls:
        signatures = re.findall(rf"{name.split('.')[1]}\((self: .*)\) ->", docs[name])
        assert any(fits(kinds, signature) for signature in signatures), (name, kinds, signatures)
    assert not fits(["str"], re.findall(r"\((self: .*)\) ->", docs["IExecutionContext.execute_async_v3"])[0])
    assert set(ATTRIBUTES.split()) <= set(docs)


ROUND_TRIP = """
import numpy as np
from inkpad.runtime.device import Device
device, sent, back = Device(), np.arange(999.0), np.zeros(999)
with device.current():
    address = device.allocate(sent.nbytes)
    device.upload(address, sent)
    device.download(back, address)
    device.finish()
print(device.description, device.stream, np.array_equal(sent, back))
"""


@pytest.mark.parametrize("version", [12, 13])
def test_buffers_work_through_the_real_cuda_bindings(version, tmp_path):
    packages, driver = [bindings(f"cuda{version}"), ROOT], {"LD_LIBRARY_PATH": str(tmp_path)}
    compile_library(STAND_INS / "libcuda.c", tmp_path / "libcuda.so.1")
    done = python(ROUND_TRIP, packages, **driver)
    assert done.stdout == "Stand-in (compute 8.7, driver for CUDA 13.2) 7 True\n", done.stderr
    assert "cuInit with CUDA_ERROR_NO_DEVICE" in python(ROUND_TRIP, packages, NO_DEVICE="1", **driver).stderr
