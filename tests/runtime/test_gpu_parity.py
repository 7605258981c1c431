"""Compares each GPU back end with the CPU. These run wherever there is a GPU and its packages."""

import importlib.util
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from inkpad import Hand
from inkpad.runtime import models, probe, sessions
from inkpad.runtime.models import current_models, use_backend

TEXT = "Dear Zoë, 12 quick brown foxes jumped over my LAZY dog! With all our love"
FULL_TOLERANCE = 1e-4  # Of an output's largest value.
USUAL_MM, MOST_MM = 0.02, 0.3


def has_gpu():
    if Path("/etc/nv_tegra_release").exists():
        return True
    return shutil.which("nvidia-smi") and b"GPU" in subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    return tmp_path_factory.mktemp("engines")


@pytest.fixture(params=["tensorrt", "cuda"])
def backend(request, monkeypatch, engines):
    """Skips only for what is absent. A back end that is installed and cannot run fails."""
    name = request.param
    if not has_gpu():
        pytest.skip("needs an NVIDIA GPU")
    if name == "tensorrt" and not importlib.util.find_spec("tensorrt"):
        pytest.skip("needs the tensorrt extra")
    if name == "cuda" and sessions.CUDA not in sessions.load_onnxruntime().get_available_providers():
        pytest.skip("needs onnxruntime-gpu")
    monkeypatch.setenv("INKPAD_HOME", str(engines))
    monkeypatch.setenv("INKPAD_BACKEND", name)
    models._opened.cache_clear()
    yield name
    assert current_models().backends.fault(name) is None
    models._opened.cache_clear()


def test_the_generator_agrees_at_every_size_and_from_any_thread(backend):
    found = current_models().backends
    tolerance = probe.TOLERANCE if "half precision" in found.open(backend).description else FULL_TOLERANCE
    jobs = [probe.made_up_inputs(found.cpu, rows, rows) for rows in (1, 2, 33, 128, 129, 768, 1024, 1025, 3000, 5)]
    with ThreadPoolExecutor(4) as pool:
        for inputs, outputs in zip(jobs, pool.map(found.open(backend), jobs), strict=True):
            for output, wanted in zip(outputs, found.cpu(inputs), strict=True):
                assert np.abs(output - wanted).max() <= tolerance * np.abs(wanted).max()


def stroke_ends(hand, word, backend):
    """Rounding can change which points are kept along a line, so only its ends can be paired."""
    use_backend(backend)
    return np.array([stroke[[0, -1]] for stroke in hand.write(word, seed=3).sheets[0].lines[0].ink.strokes])


def test_a_seed_gives_the_cpu_s_ink(backend):
    moved = [
        np.abs(stroke_ends(hand, word, backend) - stroke_ends(hand, word, "cpu")).max()
        for hand in map(Hand.load, ("demo-cursive", "demo-print"))
        for word in TEXT.split()
    ]
    assert np.median(moved) < USUAL_MM and max(moved) < MOST_MM
