"""Writes trained networks as ONNX graphs with half-precision weights."""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from inkpad.align import tremor
from inkpad.align.trace import FEATURES
from inkpad.glyphs.appearance import PICTURE_FEATURES
from inkpad.glyphs.codec import COEFFICIENTS, VARIATIONS
from inkpad.storage.files import save_file
from inkpad.style.portrait import TEXTURES
from inkpad.training.aligner import Aligner
from inkpad.training.generator import Writer
from inkpad.training.networks import DSD_SIZE
from inkpad.training.portrait import Portrait
from inkpad.training.reader import Reader
from inkpad.training.steadier import Steadier

OPSET = 17  # Read by every current onnxruntime, and by TensorRT 10 and 11.
LEAST_HALVED = 1000  # Smaller tensors are not worth the loss of precision.
ROWS = 7

Graph = tuple[nn.Module, dict[str, Tensor], list[str]]  # With example inputs, and the names of its outputs.


class _AlignerGraph(nn.Module):
    def __init__(self, aligner: Aligner) -> None:
        super().__init__()
        self.aligner = aligner

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.aligner(features), self.aligner.log_prior


class _EncoderGraph(nn.Module):
    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self.encoder, self.inverses = writer.encoder, nn.Parameter(writer.characters.inverses())

    def forward(self, shape: Tensor, token: Tensor, pieces: Tensor, joins: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.encoder(shape, token, pieces, joins)
        return vectors, (self.inverses[token] @ vectors[:, :, None])[:, :, 0]


class _CharactersGraph(nn.Module):
    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self.characters, self.matrices = writer.characters, nn.Parameter(torch.linalg.inv(writer.characters.inverses()))

    def forward(self, writer: Tensor) -> tuple[Tensor, Tensor]:
        return (self.matrices @ writer[:, None])[:, :, 0], self.characters.allograph_logits(writer[None])[0]


def export_networks(aligner: Aligner, reader: Reader, writer: Writer, folder: Path) -> None:
    whole, shape = torch.ones(ROWS, dtype=torch.int64), torch.zeros(ROWS, COEFFICIENTS)
    generator_inputs = {
        "shape": shape,
        "tokens": whole[:, None].repeat(1, 3),
        "pieces": whole,
        "flags": torch.zeros(ROWS, 5),
        "style": torch.zeros(ROWS, 2 * DSD_SIZE),
        "noise": torch.zeros(ROWS, 1, VARIATIONS),
    }
    graphs: dict[str, Graph] = {
        "aligner": (_AlignerGraph(aligner), {"features": torch.zeros(ROWS, FEATURES)}, ["scores", "log_prior"]),
        "reader": (reader, {"pictures": torch.zeros(ROWS, PICTURE_FEATURES), "token": whole}, ["legibility"]),
        "encoder": (_EncoderGraph(writer), _glyph_inputs(), ["writer_character", "writer"]),
        "characters": (_CharactersGraph(writer), {"writer": torch.zeros(DSD_SIZE)}, ["writer_character", "logits"]),
        "generator": (writer.generator, generator_inputs, ["usual", "varied"]),
    }
    _save(graphs, folder)


def export_steadier(steadier: Steadier, folder: Path) -> None:
    _save({"steadier": (steadier, {"features": torch.zeros(ROWS, tremor.FEATURES)}, ["shake"])}, folder)


def export_portrait(portrait: Portrait, folder: Path) -> None:
    inputs = _glyph_inputs() | {"texture": torch.zeros(ROWS, TEXTURES)}
    _save({"portrait": (portrait, inputs, ["identity", "lean", "lean_weight"])}, folder)


def _glyph_inputs() -> dict[str, Tensor]:
    token, pieces = torch.ones(2, ROWS, dtype=torch.int64)
    return {"shape": torch.zeros(ROWS, COEFFICIENTS), "token": token, "pieces": pieces, "joins": torch.zeros(ROWS, 2)}


def _save(graphs: Mapping[str, Graph], folder: Path) -> None:
    for name, graph in graphs.items():
        axes = {given: {0: "rows"} for given, example in graph[1].items() if len(example) == ROWS}
        save_graph(folder / f"{name}.onnx", graph, axes)


def save_graph(path: Path, graph: Graph, free_axes: Mapping[str, Mapping[int, str]]) -> None:
    (network, inputs, outputs), stream = graph, io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is the one that writes opset 17, and it records no source paths.
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free_axes,
            opset_version=OPSET,
            dynamo=False,
        )
    save_file(path, halve_weights(onnx.load_from_string(stream.getvalue())).SerializeToString(), overwrite=True)


def halve_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Store large weights as float16, each behind a cast that the runtime folds away when it loads."""
    for tensor in model.graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.size >= LEAST_HALVED:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    return model
