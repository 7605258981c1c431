"""The container of hands, drafts, cards and jobs: a ZIP whose checksums cover every member.

Its head names the format and version, and accounts for all the other members. It stands first, and again last, so
that `salvage` has one whichever end is lost.
"""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from inkpad.errors import DamagedError, InkError, InkpadError, NewerError, SettingError
from inkpad.storage.files import MEGABYTE

T = TypeVar("T")
Members = Mapping[str, bytes]

SIGNATURE, SPARE = b"PK\x03\x04", "spare/"
DEFLATED = (".npz",)  # All else is stored as it is, so that damage stays where it fell.
# What decoding may raise on bytes that are not what they should be.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, msgspec.MsgspecError, InkError, SettingError),
    *(EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError, OverflowError, OSError),
)


class Head(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class Format:
    noun: str
    versions: Mapping[str, int]  # The latest that can be read, for each name that a head may give its format.
    head: str  # The member's name, which ends in .json or .msgpack.
    most_bytes: int = 500 * MEGABYTE
    damaged: type[DamagedError] = DamagedError
    newer: type[InkpadError] = NewerError

    def pack(self, head: bytes, members: Members) -> bytes:
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            for name, content in {self.head: head, **members, SPARE + self.head: head}.items():
                method = zipfile.ZIP_DEFLATED if name.endswith(DEFLATED) else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=3)  # It bears no date.
        return stream.getvalue()

    @contextmanager
    def reading(self, name: str | Path) -> Iterator[None]:
        """Whatever goes wrong inside is the file's fault. A `Path` says that it could be rescued."""
        try:
            yield
        except DAMAGE as error:
            damage = self.damaged(f"{name} is damaged, or is not an inkpad {self.noun}, and was left as it is")
            damage.path = name if isinstance(name, Path) else None
            raise damage from error

    def members(self, content: bytes) -> Members:
        """Each is checked when it is asked for. What is not a ZIP is a bare head, as early drafts and jobs were."""
        return _Zipped(content, self.most_bytes) if content.startswith(SIGNATURE) else {self.head: content}

    def read_head(self, members: Members, name: str | Path, shape: type[T]) -> T:
        content = members[self.head]
        decode = msgspec.json.decode if self.head.endswith(".json") else msgspec.msgpack.decode
        head = decode(content, type=Head)
        if head.version > self.versions[head.format]:
            raise self.newer(
                f"{name} was saved by a newer inkpad ({self.noun} format {head.version}); upgrade to open it"
            )
        return decode(content, type=shape)


class _Zipped(Mapping[str, bytes]):
    def __init__(self, content: bytes, most_bytes: int) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in self._archive.infolist()) > most_bytes:
            raise ValueError("it unpacks to more than inkpad ever saves")

    def __getitem__(self, name: str) -> bytes:
        return self._archive.read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._archive.namelist())

    def __len__(self) -> int:
        return len(self._archive.infolist())
