"""What works on this machine and what does not, for `inkpad doctor`."""

import os
import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata

from inkpad.errors import InkpadError
from inkpad.hand.store import Store
from inkpad.runtime.backends import GPU_BACKENDS, chosen_backend
from inkpad.runtime.models import current_models
from inkpad.runtime.sessions import REINSTALL, cpu_threads
from inkpad.tablet.devices import survey

ONNXRUNTIMES = ("onnxruntime", "onnxruntime-gpu", "onnxruntime-directml", "onnxruntime-openvino")
TENSORRTS = ("tensorrt-cu12", "tensorrt-cu13")


@dataclass(frozen=True)
class Finding:
    text: str
    fault: bool = False  # Something to mend. To have no GPU or no tablet is not a fault.


def check_machine() -> Iterator[tuple[str, list[Finding]]]:
    """Each topic with its findings. Trying TensorRT builds its engine, if there is none yet."""
    topics: dict[str, Callable[[], Iterator[Finding]]] = {
        "Packages": _packages,
        "Models": _models,
        "Back ends": _backends,
        "Hands": _hands,
        "Tablets": _tablets,
    }
    for topic, check in topics.items():
        findings: list[Finding] = []
        try:
            findings.extend(check())
        except InkpadError as error:
            findings.append(Finding(str(error), fault=True))
        yield topic, findings


def _packages() -> Iterator[Finding]:
    installed = {(found.name or "").lower().replace("_", "-"): found.version for found in metadata.distributions()}
    yield Finding(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    names = ("inkpad", "numpy", *ONNXRUNTIMES, "tensorrt", *TENSORRTS, "cuda-bindings")
    yield Finding(", ".join(f"{name} {installed[name]}" for name in names if name in installed))
    for rivals, remedy in ((ONNXRUNTIMES, REINSTALL), (TENSORRTS, "uninstall both with their -libs and -bindings")):
        if len(present := [name for name in rivals if name in installed]) > 1:
            yield Finding(f"{' and '.join(present)} overwrite each other's files; {remedy}", fault=True)


def _models() -> Iterator[Finding]:
    models = current_models()
    yield Finding(f"{models.folder}, fingerprint {models.fingerprint}")
    graphs = [path.stem for path in models.paths.values() if path.suffix == ".onnx"]
    for graph in graphs:
        models.session(graph)
    _ = models.letters
    yield Finding(f"These load: {', '.join(graphs)}, letters")


def _backends() -> Iterator[Finding]:
    backends, choice = current_models().backends, chosen_backend()
    for name in GPU_BACKENDS:
        fault = backends.fault(name)
        yield Finding(f"{name}: {fault or f'agrees with the CPU; {backends.open(name).description}'}")
    yield Finding(f"cpu: works; {backends.cpu.description}, threads: {cpu_threads()}")
    reason = "the fastest that works" if choice == "auto" else "asked for by name"
    yield Finding(f"In use: {backends.settle()} ({reason})")


def _hands() -> Iterator[Finding]:
    store = Store()
    nearest = next(folder for folder in (store.folder, *store.folder.absolute().parents) if os.path.exists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)):
        yield Finding(f"cannot keep hands in {nearest}; make it a folder of yours, or set INKPAD_HOME", fault=True)
        return
    yield Finding(f"{len(store.names())} of your own in {store.folder}, and {len(store.demo_names())} demo hands")
    if os.name == "posix" and nearest == store.folder:
        for name in store.names():
            if store.path(name).stat().st_mode & 0o077 and store.folder.stat().st_mode & 0o011:
                yield Finding(f"other users can open {store.path(name)}; give it mode 600 with chmod", fault=True)


def _tablets() -> Iterator[Finding]:
    found = survey()
    for device in found.devices:
        yield Finding(f"{device.name} at {device.path}{'' if device.permitted else ': no permission to read it'}")
    if found.problem:
        yield Finding(f"{found.problem}\n{found.remedy}".strip(), fault=bool(found.remedy))
