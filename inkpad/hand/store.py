"""The folder of a user's hands, and the demo hands that stand behind it."""

import contextlib
import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import date
from itertools import chain, count
from pathlib import Path

from inkpad.errors import BinnedHandError, FileError, HandError, NoSuchHandError
from inkpad.hand import traces
from inkpad.hand.record import MOST_BYTES, PHRASES, Record, pack, unpack
from inkpad.ink.ink import Sample
from inkpad.runtime.models import shipped_folder
from inkpad.storage import files
from inkpad.storage.staging import sync_folder
from inkpad.storage.wastebin import ORIGINALS, Binned, Wastebin

SUFFIX = ".hand"
DEMO_PREFIX = "demo-"
LONGEST_NAME = 60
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
        self.home = files.home() if home is None else Path(home)
        self.folder, self.bin = self.home / "hands", Wastebin(self.home)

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
            if any(path.stem.casefold() == check_name(name).casefold() for path in self._binned_hands()):
                raise BinnedHandError(f"the hand {name!r} is in the bin")
            raise NoSuchHandError(f"there is no hand called {name!r}")
        return found

    def require_free(self, name: str) -> str:
        if self.find(name):
            raise HandError(f"there is already a hand called {name!r}; choose another name")
        return check_name(name)

    def path(self, name: str) -> Path:
        return (shipped_folder() / "hands" if is_demo(name) else self.folder) / f"{check_name(name)}{SUFFIX}"

    def content(self, name: str) -> bytes:
        """The hand's file, just as it is."""
        return files.read_bytes(self.path(name), MOST_BYTES)

    def read(self, name: str, style_key: str | None, learn: Callable[[Record], Record] | None = None) -> Record:
        """With `learn`, it has a style. That is cached apart from the hand, whose file reading never changes."""
        record = unpack(content := self.content(name), self.path(name), style_key)
        if record.style or not style_key:
            return record
        key, cache = f"{style_key}-{hashlib.sha256(content).hexdigest()}", self._cache(name)
        with contextlib.suppress(FileError):
            if style := unpack(files.read_bytes(cache, MOST_BYTES), cache, key).style:
                return replace(record, style=style, style_key=style_key)
        if learn:
            record = learn(record)
            with contextlib.suppress(FileError):  # A full or read-only disk must not stop the writing.
                if self.path(name).exists():
                    files.private_folder(cache.parent)
                    files.save_file(cache, pack(Record(style=record.style, style_key=key)), overwrite=True)
        return record

    def write(self, name: str, record: Record) -> None:
        files.save_file(self._own_path(name), pack(record), overwrite=True)
        self._erase_cache(name)

    def back_up(self, name: str, folder: files.PathLike) -> Path:
        """Copy a hand's file just as it is, even a damaged or newer one, and check the copy."""
        content = self.content(name := self.require(name))
        files.save_file(path := files.unused(Path(folder) / f"{name} {date.today()}{SUFFIX}"), content, overwrite=False)
        if files.read_bytes(path, MOST_BYTES, afresh=True) != content:
            raise FileError(f"the backup {path} does not read back as it was written; use another folder or stick")
        return path

    def add(self, name: str, record: Record) -> str:
        """Returns the new hand's name as it is stored."""
        with self.changing(name):
            self.write(name := self.require_free(name), record)
        return name

    def move(self, name: str, new_name: str) -> None:
        with files.reporting(f"rename {name!r}"):
            self._own_path(name).rename(self._own_path(new_name))
            sync_folder(self.folder)
            for part in self.binned_parts(name):
                part.path.rename(part.path.with_stem(new_name))
        self._erase_cache(name)

    def remove(self, name: str, for_good: bool) -> None:
        self._erase_cache(name)
        if not for_good:
            return self.bin.put(self._own_path(name))
        with self.forgetting():
            for part in self.binned_parts(name):
                part.erase()
            files.erase(self._own_path(name))

    def forgetting(self) -> AbstractContextManager[None]:
        """Erase hands inside this, and what the settings say about them goes too."""

        def hand_files() -> list[Path]:
            return [*self.folder.glob(f"*{SUFFIX}"), *self._binned_hands()]

        return traces.forgetting(self.home, hand_files, self.demo_names())

    def _binned_hands(self) -> list[Path]:
        return [item.path for item in self.bin.items() if item.kind == self.folder.name]

    def bin_phrase(self, name: str, phrase: Sample) -> None:
        self.bin.keep(PHRASES, self._own_path(name).name, pack(Record(phrases=(phrase,))))

    def binned_parts(self, name: str) -> list[Binned]:
        """The hand's deleted phrases, and its file as it was before a rescue."""
        own = self.path(name).name
        return [item for item in self.bin.items() if item.kind in (PHRASES, ORIGINALS) and item.path.name == own]

    def _cache(self, name: str) -> Path:
        return self.home / "styles" / f"{check_name(name)}.style"

    def _erase_cache(self, name: str) -> None:
        files.erase(self._cache(name))

    def _own_path(self, name: str) -> Path:
        """The path of a hand that may be changed."""
        if is_demo(name):
            raise HandError(f"names that start with {DEMO_PREFIX!r} belong to the demo hands, which cannot be changed")
        return self.path(name)

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Wait for other processes to finish their changes."""
        self._own_path(name)
        with files.locked(self.folder, "these hands"), files.reporting(f"use {self.folder}"):
            yield


class MemoryStore(Store):
    """Hands that never touch a disk."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}

    def names(self) -> list[str]:
        return list(self._records)

    def content(self, name: str) -> bytes:
        return super().content(name) if is_demo(name) else pack(self._records[name])

    def read(self, name: str, style_key: str | None, learn: Callable[[Record], Record] | None = None) -> Record:
        if is_demo(name):
            record = unpack(self.content(name), name, style_key)
        elif (record := self._records[name]).style_key != style_key:
            record = record.with_sessions(record.sessions)
        return learn(record) if learn else record

    def write(self, name: str, record: Record) -> None:
        self._records[name] = record

    def move(self, name: str, new_name: str) -> None:
        self._records[new_name] = self._records.pop(name)

    def remove(self, name: str, for_good: bool) -> None:
        del self._records[name]

    def _binned_hands(self) -> list[Path]:
        return []

    def bin_phrase(self, name: str, phrase: Sample) -> None:
        pass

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
