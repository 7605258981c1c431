import os
import shutil
from types import SimpleNamespace

import pytest

from inkpad.runtime.models import shipped_folder
from inkpad.workflows import diagnostics


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    """Keeps this machine's own tablets and GPU out of it."""
    found = SimpleNamespace(devices=[], problem="No pen tablet was found.", remedy="")
    monkeypatch.setattr(diagnostics, "survey", lambda: found)
    monkeypatch.setattr(diagnostics, "GPU_BACKENDS", ())
    monkeypatch.setenv("INKPAD_BACKEND", "cpu")
    return found


def test_having_no_gpu_or_tablet_is_no_fault_and_nothing_is_written(run, home):
    done = run("doctor")
    assert done.exit_code == 0 and "In use: cpu" in done.output and "No pen tablet" in done.output
    assert not home.exists()


def test_two_onnxruntimes_are_a_fault(run, tmp_path, monkeypatch):
    for name in ("onnxruntime", "onnxruntime_gpu"):
        (tmp_path / f"{name}-1.0.dist-info").mkdir()
        (tmp_path / f"{name}-1.0.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    done = run("doctor")
    assert done.exit_code == 1 and "FAULT: onnxruntime and onnxruntime-gpu overwrite" in done.output


@pytest.mark.parametrize("name", ["reader.onnx", "letters.npz"])
def test_a_damaged_model_is_named_and_the_other_checks_go_on(run, tmp_path, monkeypatch, name):
    folder = shutil.copytree(shipped_folder(), tmp_path / "models", ignore=shutil.ignore_patterns("hands"))
    (folder / name).write_bytes(b"damaged")
    monkeypatch.setenv("INKPAD_MODELS", str(folder))
    done = run("doctor")
    assert done.exit_code == 1 and f"{name} is damaged" in done.output and "Tablets" in done.output


def test_a_home_that_cannot_hold_hands_is_a_fault(run, home):
    home.write_text("a file")
    assert "FAULT: cannot keep hands" in run("doctor").output


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_hand_that_others_can_read_is_a_fault(run, home, mine):
    assert run("doctor").exit_code == 0
    (home / "hands").chmod(0o755)
    (home / "hands/mine.hand").chmod(0o644)
    assert "FAULT: other users can open" in run("doctor").output


def test_a_tablet_without_permission_is_a_fault_with_its_remedy(run, no_devices):
    no_devices.devices = [SimpleNamespace(name="Pen", path="event7", permitted=False)]
    no_devices.problem, no_devices.remedy = "It cannot be read.", "Add a rule."
    done = run("doctor")
    assert done.exit_code == 1 and "Pen at event7: no permission" in done.output and "Add a rule." in done.output
