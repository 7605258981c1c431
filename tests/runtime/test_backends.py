"""The choice of back end, the engine cache and the ways that a GPU fails, with stand-ins for NVIDIA's libraries."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from inkpad import Hand
from inkpad.errors import BackendError, ModelError, SettingError
from inkpad.runtime import backends, models, plans, probe, sessions
from inkpad.runtime.models import Models, current_models, shipped_folder, use_backend

STAND_INS = Path(__file__).with_name("stand_ins")
NVIDIA = ("tensorrt", "cuda", "cuda.bindings", "cuda.bindings.driver")


class Gpu:
    def __init__(self, monkeypatch, folder):
        self.monkeypatch, self.log, self.hold = monkeypatch, folder / "builds", folder / "builds.hold"
        self.log.touch()

    def restart(self, *words):
        """As a new process would find things."""
        models._opened.cache_clear()
        for name in NVIDIA:
            sys.modules.pop(name, None)
        self.become(*words)

    def become(self, *words):
        self.monkeypatch.setenv("STAND_IN", " ".join(words))

    @property
    def builds(self):
        return self.log.read_text().split()

    @property
    def runs(self):
        return sys.modules["tensorrt"].runs


@pytest.fixture
def real_builder(monkeypatch, tmp_path):
    """A stand-in GPU, with builds in a process of their own."""
    pytest.importorskip("onnx", reason="half precision needs onnx, from the train or tensorrt extra")
    before = {name: sys.modules[name] for name in NVIDIA if name in sys.modules}
    gpu = Gpu(monkeypatch, tmp_path)
    monkeypatch.syspath_prepend(STAND_INS)
    monkeypatch.setenv("STAND_IN_BUILDS", str(gpu.log))
    monkeypatch.setenv("INKPAD_BACKEND", "auto")
    monkeypatch.setattr(sessions, "CUDA", "NoSuchProvider")
    monkeypatch.setattr(probe, "PROBED_ROWS", (1, 32))
    gpu.restart()
    yield gpu
    gpu.hold.unlink(missing_ok=True)
    finish_search()
    gpu.restart()
    sys.modules.update(before)


@pytest.fixture
def gpu(real_builder, monkeypatch):
    """The same with builds in this process, which is quicker."""
    monkeypatch.setattr(plans, "_build_elsewhere", lambda graph, in_background: plans._build_here(graph))
    return real_builder


def finish_search():
    for thread in threading.enumerate():
        if thread.name == "inkpad-gpu":
            thread.join()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ink(text="Many happy returns"):
    """Where its strokes end. Rounding can change which points are kept between."""
    strokes = Hand.load("demo-mixed").write(text, seed=1).sheets[0].lines[0].ink.strokes
    return np.array([stroke[[0, -1]] for stroke in strokes])


def same_ink(one, other):
    return one.shape == other.shape and np.allclose(one, other, atol=0.2)


def rate(monkeypatch, gpu_slowness):
    monkeypatch.setattr(probe, "slowness", lambda runner, cpu: 1 if runner is cpu else gpu_slowness)


def test_an_engine_is_built_once_and_writes_what_the_cpu_does(gpu, home):
    wanted = ink()
    for _ in range(2):
        gpu.restart()
        use_backend("TensorRT")
        gpu.runs.clear()
        assert same_ink(ink(), wanted) and gpu.runs
    assert gpu.builds == ["half"]
    assert os.name != "posix" or not home.stat().st_mode & 0o077


def test_any_number_of_rows_runs_from_any_thread_in_the_same_buffers(gpu):
    found = current_models().backends
    engine, allocations = found.open("tensorrt"), sys.modules["cuda.bindings.driver"].allocations
    buffers, jobs = len(allocations), [probe.made_up_inputs(found.cpu, n, n) for n in (1, 128, 129, 1025, 5, 7)]
    with ThreadPoolExecutor(4) as pool:
        for inputs, outputs in zip(jobs, pool.map(engine, jobs), strict=True):
            assert all(np.allclose(*pair, atol=0.01) for pair in zip(outputs, found.cpu(inputs), strict=True))
    assert len(allocations) == buffers


@pytest.mark.parametrize("change", ["swapped", "older"])
def test_another_gpu_or_version_gets_its_own_engine(gpu, change):
    use_backend("tensorrt")
    gpu.restart(change)
    use_backend("tensorrt")
    assert gpu.builds == ["half", "half"]


def test_another_model_gets_its_own_engine(gpu):
    library = plans.TensorRT()
    assert plans._plan_path(b"one graph", library) != plans._plan_path(b"another", library)


def signed(plan):
    return hashlib.sha256(plan).digest() + plan


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-9],
        lambda content: signed(b"refused by TensorRT"),
        lambda content: signed(content[32:].replace(b"false]", b"true]", 1)),
    ],
    ids=["cut short", "will not load", "gives wrong answers"],
)
def test_a_damaged_engine_is_rebuilt(gpu, home, damage):
    use_backend("tensorrt")
    [path] = home.glob("engines/*.plan")
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    gpu.restart()
    use_backend("tensorrt")
    assert path.read_bytes() == sound


def test_full_precision_is_used_where_half_disagrees(gpu):
    gpu.restart("coarse")
    assert current_models().backends.open("tensorrt").description.endswith("full precision")
    assert gpu.builds == ["half", "full"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("driverless", "no NVIDIA driver"),
        ("absent", "CUDA_ERROR_NO_DEVICE"),
        ("ancient", "8.6.1 is installed"),
        ("unreadable", "no importer for Det"),
        ("cramped", "cannot build an engine: out of memory"),
        ("wrong", "differs from the CPU's"),
    ],
)
def test_a_named_back_end_that_cannot_run_is_an_error(gpu, monkeypatch, home, fault, cause):
    gpu.restart(fault)
    with pytest.raises(BackendError, match=cause):
        use_backend("tensorrt")
    assert current_models().backends.settle() == "cpu" and not list(home.glob("engines/*.plan"))
    monkeypatch.setenv("INKPAD_BACKEND", "tensorrt")
    with pytest.raises(BackendError, match=cause):
        ink()


@pytest.mark.parametrize(("fault", "cause"), [("cramped", "out of memory$"), ("crashing", "status 139")])
def test_the_building_process_reports_its_failure(real_builder, fault, cause):
    real_builder.restart(fault)
    with pytest.raises(BackendError, match=cause):
        use_backend("tensorrt")


def test_onnxruntime_s_silent_fall_back_is_an_error(gpu, monkeypatch):
    onnxruntime = sessions.load_onnxruntime()
    real = onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [sessions.CUDA])
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda graph, *_, **__: real(graph, providers=["CPUExecutionProvider"])
    )
    with pytest.raises(BackendError, match="cannot load CUDA"):
        use_backend("cuda")


def test_cuda_is_probed_too(gpu, monkeypatch):
    cpu = current_models().backends.cpu
    monkeypatch.setattr(backends, "open_cuda", lambda graph: lambda inputs: [-output for output in cpu(inputs)])
    with pytest.raises(BackendError, match="differs from the CPU's"):
        use_backend("cuda")


def test_the_probe_catches_a_back_end_that_repeats_itself():
    cpu, answers = current_models().backends.cpu, {}

    def stuck(inputs):
        return answers.setdefault(max(map(len, inputs.values())), cpu(inputs))

    with pytest.raises(BackendError, match="differs"):
        probe.check_agreement(stuck, cpu)


@pytest.mark.parametrize(("gpu_slowness", "winner"), [(0.5, "tensorrt"), (2, "cpu")])
def test_auto_takes_the_fastest(gpu, monkeypatch, gpu_slowness, winner):
    rate(monkeypatch, gpu_slowness)
    assert current_models().backends.settle() == winner


def test_the_cpu_serves_while_an_engine_builds(real_builder, monkeypatch):
    rate(monkeypatch, 0.5)
    monkeypatch.setattr(backends, "PATIENCE_S", 0)
    real_builder.hold.touch()
    wanted = ink()
    wait_for(lambda: real_builder.builds)
    assert np.array_equal(ink(), wanted) and not real_builder.runs
    real_builder.hold.unlink()
    finish_search()
    real_builder.runs.clear()
    assert same_ink(ink(), wanted) and real_builder.runs


def python(code):
    path = os.pathsep.join([str(STAND_INS), str(Path(__file__).parents[2])])
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, timeout=50
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_short_job_never_touches_the_gpu_and_sends_no_telemetry(real_builder, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    loaded = python(
        "import inkpad, os, sys, threading; inkpad.Hand.load('demo-print').write('Hello');"
        "print(threading.active_count(), os.environ['ORT_DISABLE_TELEMETRY'], *sys.modules)"
    ).split()
    assert loaded[:2] == ["1", "1"] and not {"tensorrt", "cuda", "onnx"} & set(loaded)


def test_a_build_outlives_the_job_that_began_it(real_builder, home):
    real_builder.hold.touch()
    python(
        "import inkpad, os, time; from inkpad.runtime import backends; backends.PATIENCE_S = 0\n"
        "inkpad.Hand.load('demo-print').write('Hello')\n"
        "while not os.path.getsize(os.environ['STAND_IN_BUILDS']): time.sleep(0.02)"
    )
    assert not list(home.glob("engines/*.plan"))
    real_builder.hold.unlink()
    wait_for(lambda: list(home.glob("engines/*.plan")))
    use_backend("tensorrt")
    assert real_builder.builds == ["half"]


@pytest.mark.parametrize(("choice", "fault"), [("auto", "lost"), ("tensorrt", "overflowing")])
def test_losing_the_gpu_loses_no_text(gpu, monkeypatch, caplog, choice, fault):
    wanted, found = ink(), current_models().backends
    rate(monkeypatch, 0.5)
    use_backend(choice)
    assert found.settle() == "tensorrt"
    caplog.clear()
    gpu.become(fault)
    assert np.array_equal(ink(), wanted) and np.array_equal(ink(), wanted)
    assert caplog.text.count("the CPU takes over") == 1
    assert found.settle() == "cpu" and "stopped working" in found.fault("tensorrt")


def test_bad_inputs_do_not_cost_the_gpu(gpu):
    use_backend("tensorrt")
    found = current_models().backends
    with pytest.raises(Exception, match="INVALID_ARGUMENT"):
        found({name: np.stack([array] * 2, -1) for name, array in probe.made_up_inputs(found.cpu, 1024).items()})
    assert found.settle() == "tensorrt"


def test_an_unknown_back_end_is_named(monkeypatch):
    monkeypatch.setenv("INKPAD_BACKEND", "gpu")
    with pytest.raises(SettingError, match="no back end 'gpu'"):
        ink()


@pytest.mark.parametrize("model", sorted({path.name for path in shipped_folder().glob("*.onnx")} - {"lines.onnx"}))
def test_a_change_to_any_model_that_makes_styles_changes_the_fingerprint(tmp_path, model):
    folder = shutil.copytree(shipped_folder(), tmp_path / "models", ignore=shutil.ignore_patterns("hands"))
    assert Models(folder).fingerprint == current_models().fingerprint
    (folder / model).write_bytes((folder / model).read_bytes() + b" ")
    assert Models(folder).fingerprint != current_models().fingerprint


def test_a_missing_model_is_named():
    with pytest.raises(ModelError, match=r"missing\.onnx"):
        current_models().run("missing")


def test_doctor_names_the_back_end_in_use_and_why_others_are_not(gpu, monkeypatch, run):
    rate(monkeypatch, 0.5)
    done = run("doctor")
    assert "In use: tensorrt" in done.output and "TensorRT 11.4.0.106 on Stand-in" in done.output
    assert "onnxruntime-gpu is not installed" in done.output


def test_doctor_fails_when_the_named_back_end_cannot_run(gpu, monkeypatch, run):
    gpu.restart("absent")
    monkeypatch.setenv("INKPAD_BACKEND", "tensorrt")
    done = run("doctor")
    assert done.exit_code == 1 and "CUDA_ERROR_NO_DEVICE" in done.output and "In use" not in done.output


def test_bench_times_each_back_end_that_runs(gpu, monkeypatch, run):
    monkeypatch.setattr("inkpad.cli.commands.bench.BULK_CHARACTERS", 200)
    monkeypatch.setattr(probe, "BULK_ROWS", 64)
    rows = {line.split()[0]: line for line in run("bench").output.splitlines() if line}
    assert " ms" in rows["cpu"] and " ms" in rows["tensorrt"] and "not installed" in rows["cuda:"]
    assert os.environ["INKPAD_BACKEND"] == "auto"


def test_the_option_refuses_a_back_end_that_cannot_run(gpu, run):
    done = run("bench", "--backend", "CUDA")
    assert done.exit_code == 1 and "the cuda back end cannot run" in done.output and " ms" not in done.output
