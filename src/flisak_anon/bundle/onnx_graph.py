"""An ONNX file's graph, read without running it or opening any other file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flisak_anon.errors import BadInputError


def read_graph(path: Path) -> Any:
    """Return the graph of a self-contained ONNX file."""
    import onnx

    remedy = "Copy it again, or run `flisak-anon compress` again."
    content = path.read_bytes()
    try:
        graph = onnx.load_model_from_string(content).graph
    except Exception as error:  # protobuf's error type depends on its backend.
        raise BadInputError(f"{path} is truncated, or is not an ONNX file.", remedy) from error
    if not graph.node:
        raise BadInputError(f"{path} holds no ONNX graph.", remedy)
    if any(tensor.data_location == tensor.EXTERNAL for _, tensor in stored_tensors(graph)):
        raise BadInputError(
            f"{path} keeps weights in other files, which its hash would not cover.",
            "Export it as a single file.",
        )
    return graph


def all_nodes(graph: Any) -> Iterator[Any]:
    """Yield every node, those inside branches and loops too."""
    for part in _with_subgraphs(graph):
        yield from part.node


def stored_tensors(graph: Any) -> Iterator[tuple[str, Any]]:
    """Yield every initialiser and constant, with the name that nodes know it by."""
    for part in _with_subgraphs(graph):
        yield from ((tensor.name, tensor) for tensor in part.initializer)
        for node in part.node:
            for attribute in node.attribute:
                if attribute.HasField("t"):
                    yield "".join(node.output[:1]), attribute.t


def _with_subgraphs(graph: Any) -> Iterator[Any]:
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _with_subgraphs(attribute.g)
