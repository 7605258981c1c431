"""Keeps TensorRT's plans on disk, and has them built.

A build runs this module as a process of its own. It then holds no lock that the window needs, takes its memory with it
when it ends, and goes on to the end if the command that wanted it does not.
"""

import faulthandler
import hashlib
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from inkpad.errors import BackendError, InkpadError
from inkpad.runtime.engine import PROFILES, Engine, TensorRT
from inkpad.runtime.probe import check_agreement
from inkpad.runtime.sessions import Session
from inkpad.storage import files

FORMAT_VERSION = 1  # Raise it when a change here or in `half` makes other plans.
DIGEST_BYTES = hashlib.sha256().digest_size
LONGEST_BUILD_S = 1800
POLL_S = 0.05


def open_engine(graph: bytes, cpu: Session, in_background: bool) -> Engine:
    """An engine that agrees with the CPU, from the cache or a new build."""
    library = TensorRT()
    path = _plan_path(graph, library)
    if plan := _read(path):
        with suppress(BackendError):
            return _proven(library, plan, cpu)
    if not in_background:
        logging.getLogger("inkpad").warning("Building a TensorRT engine for this GPU. It is kept for next time.")
    _build_elsewhere(graph, in_background)
    if not (plan := _read(path)):
        raise BackendError(f"the build left no engine at {path}")
    return _proven(library, plan, cpu)


def _plan_path(graph: bytes, library: TensorRT) -> Path:
    key = hashlib.sha256(graph + f"{FORMAT_VERSION} {PROFILES} {library.description}".encode())
    return files.home() / "engines" / f"{key.hexdigest()[:24]}.plan"


def _read(path: Path) -> bytes | None:
    """A line naming the precision, then the plan. That holds machine code, so a damaged one must never be loaded."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, plan = content[:DIGEST_BYTES], content[DIGEST_BYTES:]
    return plan if hashlib.sha256(plan).digest() == digest else None


def _proven(library: TensorRT, plan: bytes, cpu: Session) -> Engine:
    precision, _, serialised = plan.partition(b"\n")
    engine = Engine(library, serialised, precision.decode(errors="replace"), cpu.outputs)
    check_agreement(engine, cpu)
    return engine


def _build_elsewhere(graph: bytes, in_background: bool) -> None:
    # Files, as pipes would break when this process ends, and our own output would keep a shell's pipeline waiting.
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as complaints:
        source.write(graph)
        source.seek(0)
        builder = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=source,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        while builder.poll() is None:
            if in_background and not threading.main_thread().is_alive():
                raise BackendError("the engine is still being built")
            time.sleep(POLL_S)
        if builder.returncode:
            complaints.seek(0)
            last_line = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise BackendError(last_line or f"the engine's build stopped with status {builder.returncode}")


def _build_here(graph: bytes) -> None:
    from filelock import FileLock

    from inkpad.runtime.half import halve_products

    library, cpu = TensorRT(), Session(graph)
    path = _plan_path(graph, library)
    with files.reporting(f"keep engines in {path.parent}"):
        files.home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if plan := _read(path):  # Another process may have built it while this one waited.
                with suppress(BackendError):
                    return _keep(path, library, plan, cpu)
            with suppress(BackendError):
                return _keep(path, library, b"half\n" + library.build(halve_products(graph)), cpu)
            return _keep(path, library, b"full\n" + library.build(graph), cpu)


def _keep(path: Path, library: TensorRT, plan: bytes, cpu: Session) -> None:
    _proven(library, plan, cpu)
    files.save_file(path, hashlib.sha256(plan).digest() + plan, overwrite=True)


if __name__ == "__main__":
    faulthandler.dump_traceback_later(LONGEST_BUILD_S, exit=True)
    try:
        _build_here(sys.stdin.buffer.read())
    except (InkpadError, ModuleNotFoundError) as error:
        sys.exit(" ".join(str(error).split()))
