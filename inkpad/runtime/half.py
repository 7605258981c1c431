"""Puts a graph's matrix products into half precision. TensorRT 11 has no switch for this: it obeys the graph."""

import onnx
from onnx import TensorProto, helper


def halve_products(graph: bytes) -> bytes:
    """Only the linear layers change. They are nearly all the work, and sums and norms keep their range."""
    model, nodes = onnx.load_from_string(graph), []
    for node in model.graph.node:
        if node.op_type != "Gemm":
            nodes.append(node)
            continue
        [output] = node.output
        halves = [f"{output}.half_input_{index}" for index in range(len(node.input))]
        nodes += [_cast(name, half, TensorProto.FLOAT16) for name, half in zip(node.input, halves, strict=True)]
        node.input[:], node.output[:] = halves, [f"{output}.half_output"]
        nodes += [node, _cast(node.output[0], output, TensorProto.FLOAT)]
    old = model.graph
    model.graph.CopyFrom(helper.make_graph(nodes, old.name, old.input, old.output, old.initializer))
    return model.SerializeToString()


def _cast(source: str, target: str, kind: int) -> onnx.NodeProto:
    return helper.make_node("Cast", [source], [target], to=kind)
