"""The hands that visitors chose to keep."""

import contextlib
import os
import time
from pathlib import Path

from inkpad.errors import HandError
from inkpad.hand.enrolment import style_key
from inkpad.hand.record import MOST_BYTES, Record, pack, unpack
from inkpad.hand.sharing import SharedHand
from inkpad.hand.store import SUFFIX
from inkpad.runtime.models import current_models
from inkpad.storage import files
from inkpad.workflows.kiosk.codes import key_of

DAY_S = 86_400


class Vault:
    """Each is an ordinary hand file, named by `key_of` its code. Its modification time starts its retention."""

    def __init__(self, folder: Path, keep_days: int) -> None:
        self.folder, self.keep_days = folder / "hands", keep_days

    def __len__(self) -> int:
        return sum(1 for _ in self.folder.glob(f"*{SUFFIX}"))

    def keep(self, code: str, record: Record) -> None:
        files.private_folder(self.folder)
        files.save_file(self._path(code), pack(record), overwrite=True)

    def claim(self, code: str, style_key: str | None = None) -> Record | None:
        """Its retention starts again."""
        if not (path := self._path(code)).exists() or self._expired(path):
            return None
        record = unpack(files.read_bytes(path, MOST_BYTES), "the kept hand", style_key)
        with contextlib.suppress(OSError):
            os.utime(path)
        return record

    def hand_over(self, code: str, target: Path) -> None:
        """Save a shared hand, which inkpad at home can import. It has nothing that the visitor wrote or when."""
        if (record := self.claim(code, style_key(models := current_models()))) is None:
            raise HandError("no hand is kept under that code; it may have expired")
        SharedHand.of(record, models).save(target)

    def erase(self, code: str) -> None:
        files.erase(self._path(code))

    def expire(self) -> None:
        with files.reporting("erase expired hands"):
            for path in filter(self._expired, list(self.folder.glob(f"*{SUFFIX}"))):
                files.erase(path)

    def _path(self, code: str) -> Path:
        return self.folder / f"{key_of(code)}{SUFFIX}"

    def _expired(self, path: Path) -> bool:
        """Turning keeping off must not erase what was promised, so those hands stay until they are erased."""
        return bool(self.keep_days) and time.time() - path.stat().st_mtime > self.keep_days * DAY_S
