"""The trained models, and the one place that runs them."""

import functools
import hashlib
import io
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from inkpad.errors import ModelError
from inkpad.ink.ink import Array

GRAPHS = ("aligner", "reader", "encoder", "characters", "generator")
FILES = (*(f"{name}.onnx" for name in GRAPHS), "letters.npz")


def shipped_folder() -> Path:
    """`models/`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "models" if (package / "models").is_dir() else package.parent / "models"


class Models:
    """One folder of models. Each graph is prepared when it is first run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self._files = {name: (folder / name).read_bytes() for name in FILES}
        except OSError as error:
            raise ModelError(f"cannot read the model {error.filename}: {error.strerror}") from error
        self.fingerprint = hashlib.sha256(b"".join(self._files.values())).hexdigest()[:16]
        self._sessions: dict[str, Any] = {}

    @functools.cached_property
    def letters(self) -> dict[str, Array]:
        """The allographs and the zones of each character."""
        try:
            return dict(np.load(io.BytesIO(self._files["letters.npz"])))
        except (ValueError, EOFError, zipfile.BadZipFile) as error:
            raise ModelError(f"the model {self.folder / 'letters.npz'} is damaged; install inkpad again") from error

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        if graph not in self._sessions:
            self._sessions[graph] = self._prepare(f"{graph}.onnx")
        outputs: list[Array] = self._sessions[graph].run(None, inputs)
        return outputs

    def _prepare(self, name: str) -> Any:
        # onnxruntime's official builds report to Microsoft unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Idle threads that spin would take the cores from the NumPy work between two runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(self._files[name], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise ModelError(f"the model {self.folder / name} is damaged; install inkpad again") from error


_opened = functools.cache(Models)


def current_models() -> Models:
    """The models in `$INKPAD_MODELS`, or the shipped ones."""
    return _opened(Path(os.environ.get("INKPAD_MODELS") or shipped_folder()))
