"""The trained models, and the one place that runs them."""

import functools
import hashlib
import io
import os
import threading
import zipfile
from pathlib import Path

import numpy as np

from inkpad.errors import ModelError
from inkpad.ink.ink import Array
from inkpad.runtime.backends import GPU_BACKENDS, Backends, checked_choice, chosen_backend
from inkpad.runtime.sessions import REINSTALL, Session, load_onnxruntime

# A folder of your own must hold these. Any other model that it lacks is the shipped one.
FILES = ("aligner.onnx", "reader.onnx", "encoder.onnx", "characters.onnx", "generator.onnx", "letters.npz")
ACCELERATED = "generator"


def shipped_folder() -> Path:
    """`models/`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "models" if (package / "models").is_dir() else package.parent / "models"


class Models:
    """One folder of models. Each graph is prepared when it is first run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        found = {path.name: path for own in (shipped_folder(), folder) for path in own.glob("*.onnx")}
        self.paths = dict(sorted((found | {name: folder / name for name in FILES}).items()))
        digest = hashlib.sha256()
        for name in sorted(self.paths):
            digest.update(_read(self.paths[name]))
        self.fingerprint = digest.hexdigest()[:16]  # It keys stored styles, so a change to a model renews them.
        self._sessions: dict[str, Session] = {}
        self._backends: Backends | None = None
        self._preparing = threading.RLock()

    @functools.cached_property
    def letters(self) -> dict[str, Array]:
        """The allographs and the zones of each character."""
        try:
            return dict(np.load(io.BytesIO(_read(self.paths["letters.npz"]))))
        except (ValueError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"the model {self.folder / 'letters.npz'} is damaged; install inkpad again") from error

    @property
    def backends(self) -> Backends:
        """The generator. The other graphs run once for a hand, not once for a letter, and stay on the CPU."""
        with self._preparing:
            if self._backends is None:
                self._backends = Backends(_read(self.paths[f"{ACCELERATED}.onnx"]), self.session(ACCELERATED))
            return self._backends

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        """Any thread may call this."""
        if graph == ACCELERATED:
            return (self._backends or self.backends)(inputs)
        return self.session(graph)(inputs)

    def session(self, graph: str) -> Session:
        """A graph on the CPU."""
        if graph not in self._sessions:
            with self._preparing:
                if graph not in self._sessions:
                    self._sessions[graph] = self._prepare(f"{graph}.onnx")
        return self._sessions[graph]

    def _prepare(self, name: str) -> Session:
        content = _read(path := self.paths.get(name, self.folder / name))
        try:
            load_onnxruntime()
        except (ImportError, AttributeError) as error:
            raise ModelError(f"onnxruntime cannot be loaded ({error}); {REINSTALL}") from error
        try:
            return Session(content)
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise ModelError(f"the model {path} is damaged; install inkpad again") from error


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error


_opened = functools.cache(Models)


def current_models() -> Models:
    """The models in `$INKPAD_MODELS`, or the shipped ones."""
    return _opened(Path(os.environ.get("INKPAD_MODELS") or shipped_folder()))


def use_backend(name: str) -> None:
    """Write with "auto", "tensorrt", "cuda" or "cpu" from now on, in this process.

    A GPU back end is made ready now, which may mean building an engine. If it cannot run, nothing changes.
    """
    if (choice := checked_choice(name)) in GPU_BACKENDS:
        current_models().backends.open(choice)
    Backends.asked_for = choice


def prepare_backend() -> None:
    """Make ready a GPU back end that the environment names, so that no later word waits for it or fails."""
    if (choice := chosen_backend()) in GPU_BACKENDS:
        current_models().backends.open(choice)
