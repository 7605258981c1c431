"""Reading within limits, saving atomically, and where inkpad keeps things."""

import fnmatch
import io
import os
import signal
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkpad.errors import FileError, NameTakenError
from inkpad.storage import staging
from inkpad.storage.staging import Stage

PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000
LOCK_WAIT_S = 120
NOTE = ".saving"  # Says where a save is running, since that folder may never be saved to again.


class Saved(NamedTuple):
    path: Path
    title: str
    changed: datetime

    @classmethod
    def at(cls, path: Path, title: str) -> "Saved":
        return cls(path, title, datetime.fromtimestamp(path.stat().st_mtime))


def home() -> Path:
    """The folder of a user's hands: `$INKPAD_HOME`, or the platform's folder for application data."""
    if chosen := os.environ.get("INKPAD_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("inkpad", appauthor=False)


@contextmanager
def reporting(action: str) -> Iterator[None]:
    """Turn the system's errors into "cannot <action>: <reason>"."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action}: {error.strerror or error}") from error


def read_stream(stream: IO[bytes], name: str, most_bytes: int) -> bytes:
    content = stream.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise FileError(f"{name} is larger than the limit of {most_bytes // MEGABYTE} MB; split it")
    return content


def read_bytes(path: PathLike, most_bytes: int, *, afresh: bool = False) -> bytes:
    """`afresh` reads from the medium itself where the system allows, not from its memory of what was written."""
    with reporting(f"read {path}"), open(path, "rb") as stream:
        if afresh and hasattr(os, "posix_fadvise"):
            os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return read_stream(stream, str(path), most_bytes)


def files_under(paths: Iterable[Path], wanted: Callable[[Path], bool], what: str) -> list[Path]:
    """Each file once, with a folder's `wanted` files, however deep, in its place. Hidden ones are passed over."""
    found: list[Path] = []
    for path in paths:
        with reporting(f"read {path}"):
            if not stat.S_ISDIR(path.stat().st_mode):
                found.append(path)
                continue
            shown = (own for own in path.rglob("*") if not any(p.startswith(".") for p in own.relative_to(path).parts))
            if not (inside := sorted(own for own in shown if own.is_file() and wanted(own))):
                raise FileError(f"there is no {what} in {path}")
        found += inside
    return list(dict.fromkeys(found))


def clear_leftovers(folder: Path | None = None) -> None:
    """Undo and clear the saves that were killed: those noted in the home folder, and any in `folder`."""
    for leftover in _hidden(folder, staging.UNFINISHED) if folder else []:
        staging.clear(leftover)
    for note in _hidden(home(), NOTE):
        with suppress(OSError, ValueError):
            staging.clear(stage := Path(os.fsdecode(note.read_bytes()), note.stem + staging.UNFINISHED))
            if not stage.exists():
                note.unlink()


def _hidden(folder: Path, suffix: str) -> list[Path]:
    with suppress(OSError):
        return [folder / name for name in fnmatch.filter(os.listdir(folder), f"{staging.PREFIX}*{suffix}")]
    return []


@contextmanager
def locked(folder: Path, what: str) -> Iterator[None]:
    """Wait for other writers of one of inkpad's own folders. The system frees the lock of one that is killed."""
    from filelock import FileLock, Timeout

    with reporting(f"use {folder}"):
        try:
            lock = FileLock(private_folder(folder) / ".lock", mode=0o600).acquire(timeout=LOCK_WAIT_S)
        except Timeout:
            raise FileError(f"another inkpad is still changing {what}; try again when it has finished") from None
    with lock:
        clear_leftovers(folder)
        yield


def erase(path: Path) -> None:
    """Overwrite a file, or those of a folder, and remove it. Its name goes first, so a kill leaves only a leftover."""
    if not os.path.lexists(path):
        return
    with reporting(f"erase {path.name}"), staged(path.parent) as stage:
        path.rename(stage.path / "erased")
        staging.sync_folder(path.parent)
        for each in stage.path.rglob("*"):
            status = each.lstat()
            # A link leads to a copy that is not ours to spoil, such as a backup.
            if stat.S_ISREG(status.st_mode) and status.st_nlink == 1 and status.st_size:
                each.chmod(0o600)
                with open(each, "r+b") as stream:
                    stream.write(bytes(status.st_size))
                    stream.flush()
                    os.fsync(stream.fileno())


def unused(path: Path) -> Path:
    """`path`, or the first of `name-2`, `name-3` and so on that is free."""
    candidates = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))


def private_folder(folder: Path) -> Path:
    """Make it, and its parent, for the owner alone."""
    with reporting(f"use {folder}"):
        for each in (folder.parent, folder):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def save_files(contents: Iterable[tuple[Path, bytes]], *, overwrite: bool, remove: Iterable[Path] = ()) -> None:
    """Save owner-only files and `remove` others: all of it, or after a failure or a kill, none.

    They all get one modification time, by which `saved_together` knows them.
    """
    stages: dict[Path, Stage] = {}
    targets: dict[Path, None] = {}
    now = time.time_ns()
    with _cleaning_up_if_terminated(), ExitStack() as stack:

        def stage_for(target: Path) -> Stage:
            targets[target] = None
            if target.parent not in stages:
                clear_leftovers(target.parent)
                stages[target.parent] = stack.enter_context(staged(target.parent))
            return stages[target.parent]

        for path, content in contents:
            with reporting(f"save {path}"):
                refuse_to_replace(path, overwrite)
                stage_for(target := Path(os.path.realpath(path))).add(target.name, content, now)
        for target in targets:  # Again, since making the contents may have taken minutes.
            refuse_to_replace(target, overwrite)
        for path in remove:
            with reporting(f"remove {path}"):
                if (target := Path(os.path.realpath(path.parent), path.name)) not in targets:
                    stage_for(target).remove(target.name)
        with reporting(f"save {next(iter(targets), '')}"):
            for step in (Stage.journal, Stage.apply, Stage.commit) if len(targets) > 1 else (Stage.apply,):
                for stage in stages.values():
                    step(stage)


@contextmanager
def staged(folder: Path) -> Iterator[Stage]:
    """A hidden folder within `folder`, which is cleared afterwards, or at the next start if this process is killed."""
    stage = Stage(folder)
    note = home() / stage.path.with_suffix(NOTE).name
    try:
        stage.open()
        with suppress(OSError):  # A missing, full or read-only home must not stop a save elsewhere.
            note.touch(mode=0o600)
            note.write_bytes(os.fsencode(folder.absolute()))
        yield stage
    finally:
        stage.close()
        with suppress(OSError):
            if not stage.path.exists():
                note.unlink()


@contextmanager
def _cleaning_up_if_terminated() -> Iterator[None]:
    """A signal that would end the process at once lets `finally` clauses run first."""
    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in ending if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    caught: list[int] = []

    def unwind(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            raise SystemExit(128 + number)

    try:
        for number in unhandled:
            signal.signal(number, unwind)
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


def saved_together(paths: Iterable[Path]) -> list[Path]:
    """The first of these files, and the others that the same save made and that nothing has changed since."""
    times = {path: found[0] for path in paths if (found := staging.stamp(path))}
    first = next(iter(times.values()), None)
    return [path for path, own in times.items() if own == first]


def save_file(path: Path, content: bytes, *, overwrite: bool) -> None:
    save_files([(path, content)], overwrite=overwrite)


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if not os.path.exists(path):
        return
    if not path.is_file():
        raise FileError(f"cannot save {path}: it is a folder or a device")
    if not overwrite and path.stat().st_size:
        raise NameTakenError(f"{path} exists")


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, **arrays)
    return stream.getvalue()


def save_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    save_file(path, pack_arrays(arrays), overwrite=True)
