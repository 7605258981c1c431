"""Reading within limits, saving atomically, and where inkpad keeps things."""

import codecs
import io
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkpad.errors import FileError, NameTakenError

PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000
UNFINISHED = ".part"
ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "cp1252")
OTHER_CODE_PAGES = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1257")
LEAST_CONFIDENCE_SHARE = 0.38  # Of the best guess's. A few Western names fit several code pages about as well.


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


def clear_leftovers(folder: Path, older_than_s: float = 0) -> None:
    """A save that was killed leaves a copy of someone's words or ink."""
    for leftover in folder.rglob(f".inkpad-*{UNFINISHED}"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime >= older_than_s:
                leftover.unlink()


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


def decode(content: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252. Another code page is refused, since a guess could misspell a name."""
    if b"\0" not in content:  # Loading the library would add a third to a command's time.
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")
    import chardet

    guesses = chardet.detect_all(content, ignore_threshold=True, include_encodings=[*ENCODINGS, *OTHER_CODE_PAGES])
    for guess in guesses:
        encoding = codecs.lookup(guess["encoding"] or "ascii").name
        if encoding in ENCODINGS and guess["confidence"] >= LEAST_CONFIDENCE_SHARE * guesses[0]["confidence"]:
            with suppress(UnicodeError):
                return content.decode(encoding)
    seems = f"seems to be in {guesses[0]['encoding']}" if guesses[0]["encoding"] else "is not a text file"
    raise FileError(f"{name} {seems}; save it as UTF-8")


def save_files(contents: Iterable[tuple[Path, bytes]], *, overwrite: bool) -> None:
    """Save owner-only files. None takes its name until all are whole and on disk, so a failed write changes nothing."""
    staged: list[tuple[Path, Path]] = []
    try:
        for path, content in contents:
            with reporting(f"save {path}"):
                refuse_to_replace(path, overwrite)
                target = Path(os.path.realpath(path))
                descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".inkpad-", suffix=UNFINISHED)
                staged.append((Path(name), target))
                with open(descriptor, "wb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(descriptor)
        for unfinished, target in staged:
            with reporting(f"save {target}"):
                refuse_to_replace(target, overwrite)
                unfinished.replace(target)
                sync_folder(target.parent)
    finally:
        for unfinished, _ in staged:
            unfinished.unlink(missing_ok=True)


def save_file(path: Path, content: bytes, *, overwrite: bool) -> None:
    save_files([(path, content)], overwrite=overwrite)


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if not os.path.exists(path):
        return
    if not path.is_file():
        raise FileError(f"cannot save {path}: it is a folder or a device")
    if not overwrite and path.stat().st_size:
        raise NameTakenError(f"{path} exists")


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows cannot open a folder, and journals renames itself."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    stream = io.BytesIO()
    np.savez(stream, allow_pickle=False, **arrays)
    return stream.getvalue()


def save_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    save_file(path, pack_arrays(arrays), overwrite=True)
