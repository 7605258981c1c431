"""Small JSON files of settings and counts. Each has a checksum, and a hidden spare copy beside it."""

import contextlib
import logging
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from inkpad.errors import DamagedError, NewerError
from inkpad.storage import files

T = TypeVar("T", bound=msgspec.Struct)
CHECKSUM, MOST_BYTES = "checksum", 10 * files.MEGABYTE
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings(Generic[T]):
    """`shape` has a default for every field, and its first field is its version."""

    path: Path
    shape: type[T]

    def load(self, warn: Callable[[str], object] = log.warning) -> T:
        """The defaults if there is no file. If it is damaged, `warn` is told, and the spare copy is used."""
        if not self.path.exists():
            return self.shape()
        try:
            return self._read(self.path)
        except DamagedError:
            with contextlib.suppress(DamagedError):
                if self._spare.exists():
                    value = self._read(self._spare)
                    warn(f"{self.path.name} is damaged or was edited, so the copy that inkpad last saved is used.")
                    return value
            raise

    def save(self, value: T) -> None:
        self.change(lambda _: value)

    def change(self, change: Callable[[T], T]) -> T:
        """Apply `change` to what is stored now. A damaged file is kept as `name.damaged`, and a newer one refused."""
        with files.locked(self.path.parent, self.path.name):
            problems: list[str] = []
            try:
                value = self.load(problems.append)
            except DamagedError as error:
                value, problems = self.shape(), [str(error)]
            content = _packed(msgspec.to_builtins(value := change(value)))
            contents = [(self.path, content), (self._spare, content)]
            if problems:
                contents += [(files.unused(self.path.with_suffix(".damaged")), files.read_bytes(self.path, MOST_BYTES))]
            files.save_files(contents, overwrite=True)
        return value

    @property
    def _spare(self) -> Path:
        return _spare_of(self.path)

    def _read(self, path: Path) -> T:
        """A file with no checksum is from inkpad 0.2.0, or was written by hand."""
        version = msgspec.structs.fields(self.shape)[0]
        try:
            table = msgspec.json.decode(files.read_bytes(path, MOST_BYTES), type=dict[str, Any])
            checksum = table.pop(CHECKSUM, None)
            if table.get(version.name, version.default) > version.default:
                raise NewerError(f"{path} was saved by a newer inkpad; upgrade to use or change it")
            if checksum not in (None, _checksum(table)):
                raise ValueError("its checksum does not match")
            return msgspec.convert(table, self.shape)
        except (msgspec.MsgspecError, ValueError, TypeError, RecursionError) as error:
            raise DamagedError(f"{path} is damaged ({error}); delete it to start afresh") from error


def scrub(path: Path, field: str, change: Callable[[Any], Any]) -> None:
    """Change one field of a settings file and of its spare, whatever else they hold. A damaged one is left alone."""
    if not path.exists():
        return
    with files.locked(path.parent, path.name):
        contents = []
        for own in filter(Path.exists, (path, _spare_of(path))):
            with contextlib.suppress(msgspec.MsgspecError, KeyError, AttributeError, TypeError):
                table = msgspec.json.decode(files.read_bytes(own, MOST_BYTES), type=dict[str, Any])
                sound = table.pop(CHECKSUM, None) in (None, _checksum(table))
                if sound and (value := change(table[field])) != table[field]:
                    contents.append((own, _packed(table | {field: value})))
        files.save_files(contents, overwrite=True)


def _spare_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.spare")


def _packed(table: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(table | {CHECKSUM: _checksum(table)}))


def _checksum(table: dict[str, Any]) -> str:
    return f"{zlib.crc32(msgspec.json.encode(table, order='sorted')):08x}"
