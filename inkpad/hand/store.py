"""The folder of a user's hands, and the demo hands that stand behind it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from inkpad.errors import HandError, NoSuchHandError
from inkpad.hand.record import MOST_BYTES, Record, pack, unpack
from inkpad.runtime.models import shipped_folder
from inkpad.storage import files
from inkpad.storage.staging import sync_folder

SUFFIX = ".hand"
DEMO_PREFIX = "demo-"
LONGEST_NAME = 60
LOCK_WAIT_S = 120
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def check_name(name: str) -> str:
    """The name as it is stored. It is a safe file name on every system."""
    name = unicodedata.normalize("NFC", name.strip())
    allowed = all(c in " .'\u2019_-" or unicodedata.category(c)[0] in "LMN" for c in name)
    if not (allowed and name[:1].isalnum() and len(name) <= LONGEST_NAME) or _WINDOWS_DEVICE.fullmatch(name):
        raise HandError(
            f"{name[:LONGEST_NAME]!r} cannot be a hand's name; start with a letter or digit, "
            f"and use up to {LONGEST_NAME} letters, digits, spaces and . ' _ -"
        )
    return name


def is_demo(name: str) -> bool:
    return name.casefold().startswith(DEMO_PREFIX)


class Store:
    """Names match in any letter case. Change a hand only inside `changing`."""

    def __init__(self, home: files.PathLike | None = None) -> None:
        self.folder = (files.home() if home is None else Path(home)) / "hands"

    def names(self) -> list[str]:
        """The user's own hands."""
        return _names_in(self.folder)

    def demo_names(self) -> list[str]:
        return _names_in(shipped_folder() / "hands")

    def find(self, name: str) -> str | None:
        """The name as the store spells it, if there is such a hand."""
        name = check_name(name)
        known = self.demo_names() if is_demo(name) else self.names()
        return next((own for own in known if unicodedata.normalize("NFC", own).casefold() == name.casefold()), None)

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise NoSuchHandError(f"there is no hand called {name!r}")
        return found

    def require_free(self, name: str) -> str:
        if self.find(name):
            raise HandError(f"there is already a hand called {name!r}; choose another name")
        return check_name(name)

    def path(self, name: str) -> Path:
        return (shipped_folder() / "hands" if is_demo(name) else self.folder) / f"{check_name(name)}{SUFFIX}"

    def read(self, name: str, style_key: str | None) -> Record:
        path = self.path(name)
        return unpack(files.read_bytes(path, MOST_BYTES), str(path), style_key)

    def write(self, name: str, record: Record) -> None:
        files.save_file(self._own_path(name), pack(record), overwrite=True)

    def add(self, name: str, record: Record) -> str:
        """Returns the new hand's name as it is stored."""
        with self.changing(name):
            self.write(name := self.require_free(name), record)
        return name

    def move(self, name: str, new_name: str) -> None:
        with files.reporting(f"rename {name!r}"):
            self._own_path(name).rename(self._own_path(new_name))
            sync_folder(self.folder)

    def remove(self, name: str) -> None:
        with files.reporting(f"delete {name!r}"):
            self._own_path(name).unlink()

    def _own_path(self, name: str) -> Path:
        """The path of a hand that may be changed."""
        if is_demo(name):
            raise HandError(f"names that start with {DEMO_PREFIX!r} belong to the demo hands, which cannot be changed")
        return self.path(name)

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Wait for other processes to finish their changes. The system frees the lock of one that is killed."""
        from filelock import FileLock, Timeout

        self._own_path(name)
        with files.reporting(f"use {self.folder}"):
            files.private_folder(self.folder)
            try:
                lock = FileLock(self.folder / ".lock", mode=0o600).acquire(timeout=LOCK_WAIT_S)
            except Timeout:
                raise HandError(
                    "another inkpad is still changing these hands; try again when it has finished"
                ) from None
            with lock:
                files.clear_leftovers(self.folder)
                yield


class MemoryStore(Store):
    """Hands that never touch a disk."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}

    def names(self) -> list[str]:
        return list(self._records)

    def read(self, name: str, style_key: str | None) -> Record:
        if is_demo(name):
            return super().read(name, style_key)
        record = self._records[name]
        return record if record.style_key == style_key else record.with_sessions(record.sessions)

    def write(self, name: str, record: Record) -> None:
        self._records[name] = record

    def move(self, name: str, new_name: str) -> None:
        self._records[new_name] = self._records.pop(name)

    def remove(self, name: str) -> None:
        del self._records[name]

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        yield


def free_name(store: Store, wanted: str) -> str:
    """`wanted` made into a name that no hand has."""
    words = "".join(c if c.isalnum() or c in "'_-" else " " for c in wanted).strip("'_- ").split()
    stem = " ".join(words)[: LONGEST_NAME - 5].strip()
    stem = "Hand" if not stem or is_demo(stem) or _WINDOWS_DEVICE.fullmatch(stem) else stem
    return next(name for name in chain([stem], (f"{stem} {n}" for n in count(2))) if not store.find(name))


def _names_in(folder: Path) -> list[str]:
    with files.reporting(f"list {folder}"):
        paths = list(folder.iterdir()) if folder.exists() else []
    return sorted((path.stem for path in paths if path.suffix == SUFFIX and path.name[0] != "."), key=str.casefold)
