"""Where deleted files wait until they are put back or erased. Each lies at `bin/WHEN/KIND/NAME`."""

import contextlib
import shutil
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from inkpad.storage import files
from inkpad.storage.staging import sync_folder

ORIGINALS = "originals"  # The kind of a damaged file that a rescue replaced. Other kinds name the folder they left.


@dataclass(frozen=True)
class Binned:
    path: Path

    @property
    def kind(self) -> str:
        return self.path.parent.name

    @property
    def deleted(self) -> datetime:
        return datetime.fromtimestamp(int(self.path.parents[1].name) / 1e9)

    def move_to(self, target: Path) -> None:
        with files.reporting(f"put back {target.name}"):
            _move(self.path, target)
            shutil.rmtree(self.path.parents[1])

    def erase(self) -> None:
        files.erase(self.path.parents[1])


class Wastebin:
    def __init__(self, home: Path) -> None:
        self.folder = home / "bin"

    def items(self) -> list[Binned]:
        """The latest first."""
        found = (path for path in self.folder.glob("[0-9]*/*/[!.]*") if path.parents[1].name.isdecimal())
        return sorted(map(Binned, found), key=lambda item: -int(item.path.parents[1].name))

    def put(self, path: Path) -> None:
        """Move one of the files in inkpad's own folders here."""
        with files.reporting(f"delete {path.name}"):
            path.lstat()
            _move(path, self._place(path.parent.name) / path.name)

    def keep(self, kind: str, name: str, content: bytes) -> None:
        """For what is about to be taken out of a file."""
        files.save_file(self._place(kind) / name, content, overwrite=False)

    def _place(self, kind: str) -> Path:
        with files.reporting(f"use {files.private_folder(self.folder)}"):
            while True:
                with contextlib.suppress(FileExistsError):
                    (place := self.folder / str(time.time_ns())).mkdir(mode=0o700)
                    return files.private_folder(place / kind)


def _move(path: Path, target: Path) -> None:
    shutil.move(path, files.private_folder(target.parent) / target.name)
    for folder in (target.parent, target.parents[1], path.parent):
        sync_folder(folder)
