"""The hidden folder in which a save is made ready, and from which one that was cut short is undone.

New files are written there in full. Before several take their names, a journal lists them and the old ones are kept
beside it. Removing the journal completes the save; whoever finds one that nobody holds puts the old files back.
"""

import json
import os
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path

PREFIX, UNFINISHED = ".inkpad-", ".part"
_HOLD, _JOURNAL = "hold", "journal"


def hidden_name() -> str:
    return f"{PREFIX}{secrets.token_hex(6)}{UNFINISHED}"


class Stage:
    """The changes of one save to one folder. Nothing there changes before `apply`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / hidden_name()
        self._changes: list[tuple[str, bool]] = []  # A name, and whether it has new content or is only removed.
        self._hold: int | None = None

    def open(self) -> None:
        # Another process may take it for a leftover before it is held.
        while self._hold is None or not (self.path / _HOLD).exists():
            self.path.mkdir(mode=0o700, exist_ok=True)
            self._hold = _hold(self.path)

    def add(self, name: str, content: bytes, time_ns: int) -> None:
        _write(new := self.path / f"new-{len(self._changes)}", content)
        with suppress(OSError):  # Phones and some shares keep their own times.
            os.utime(new, ns=(time_ns, time_ns))
        self._changes.append((name, True))

    def remove(self, name: str) -> None:
        self._changes.append((name, False))

    def journal(self) -> None:
        """From here until `commit`, `close` undoes everything."""
        entries = [(name, stamp(self.path / f"new-{number}")) for number, (name, _) in enumerate(self._changes)]
        for number, (name, _) in enumerate(self._changes):
            if (target := self.folder / name).exists():
                _keep(target, self.path / f"old-{number}")
        _write(self.path / _JOURNAL, json.dumps(entries).encode())
        sync_folder(self.path)

    def apply(self) -> None:
        for number, (name, has_content) in enumerate(self._changes):
            if has_content:
                os.replace(self.path / f"new-{number}", self.folder / name)
            else:
                (self.folder / name).unlink(missing_ok=True)
        sync_folder(self.folder)

    def commit(self) -> None:
        (self.path / _JOURNAL).unlink()
        sync_folder(self.path)

    def close(self) -> None:
        _settle(self.path, self._hold)


def clear(leftover: Path) -> None:
    """Undo and remove a stage, unless its save is still running. inkpad 0.2.0 left plain files under such names."""
    with suppress(OSError):
        if leftover.is_symlink() or not leftover.is_dir():
            leftover.unlink()
        elif _is_own(leftover) and (hold := _hold(leftover)) is not None:
            _settle(leftover, hold)


def stamp(path: Path) -> list[int] | None:
    """Changes when the file does."""
    with suppress(OSError):
        status = path.stat()
        return [status.st_mtime_ns, status.st_size]
    return None


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and journals renames itself."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _write(path: Path, content: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _keep(target: Path, old: Path) -> None:
    try:
        os.link(target, old)
    except OSError:  # Sticks and cards have no links.
        _write(old, target.read_bytes())


def _settle(stage: Path, hold: int | None) -> None:
    """A stage that cannot be undone now stays, with the old files, for a later try."""
    with suppress(OSError):
        try:
            _undo(stage)
            shutil.rmtree(stage, ignore_errors=True)
        finally:
            if hold is not None:
                os.close(hold)
        if sys.platform == "win32":  # It keeps a file that is open.
            shutil.rmtree(stage)


def _undo(stage: Path) -> None:
    try:
        entries = [(stage.parent / Path(name).name, new) for name, new in json.loads((stage / _JOURNAL).read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):  # With no whole journal, nothing has been half done.
        return
    for number, (target, new) in enumerate(entries):
        if (stage / f"new-{number}").exists() or stamp(target) not in (new, None):
            continue  # It never took its name, or someone has saved there since.
        if (old := stage / f"old-{number}").exists():
            os.replace(old, target)
        else:
            target.unlink(missing_ok=True)
    sync_folder(stage.parent)
    (stage / _JOURNAL).unlink()


def _hold(stage: Path) -> int | None:
    """A descriptor that marks the stage as in use until it is closed or its process dies. None if another has it.

    `filelock` would do, but loading it takes a quarter of a short command's time.
    """
    try:
        if sys.platform == "win32":
            (stage / _HOLD).unlink(missing_ok=True)  # Refused while it is open.
        descriptor = os.open(stage / _HOLD, os.O_RDWR | os.O_CREAT, 0o600)
    except FileNotFoundError:
        return None
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        except OSError:  # A share with no locks must still take files.
            pass
    return descriptor


def _is_own(path: Path) -> bool:
    return sys.platform == "win32" or path.stat().st_uid == os.getuid()
