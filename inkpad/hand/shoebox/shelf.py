"""Keeps what has been read of a box on disk, so that it can be resumed and takes no memory meanwhile."""

import contextlib
import hashlib
import io
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from inkpad.errors import FileError
from inkpad.hand.record import SampleEntry, pack_samples, unpack_samples
from inkpad.hand.traces import READING
from inkpad.scan.traced import Guess, TracedLine
from inkpad.storage import files
from inkpad.storage.archives import Format

NAME, VERSION = "inkpad-reading", 1
FORMAT = Format("reading", {NAME: VERSION}, "reading.json")
LOOKS = "looks.npz"
KEPT_FOR_S = 7 * 24 * 3600  # A box that nobody came back to holds private words.


@dataclass
class _Head:
    format: str
    version: int
    samples: list[SampleEntry]
    blocks: list[int]
    guesses: list[tuple[Guess, ...]]
    sign_offs: list[SampleEntry]
    signed: list[int]  # The line that each sign-off is on.


def key_of(*parts: bytes | memoryview | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part.encode(errors="replace") if isinstance(part, str) else part).digest())
    return digest.hexdigest()[:32]


class Shelf:
    """One owner-only folder for each set of paths. It is made when something is first put on it."""

    def __init__(self, home: Path, paths: Iterable[Path]) -> None:
        self.folder = home / READING / key_of(*sorted(str(path.resolve()) for path in paths))
        for other in self.folder.parent.glob("[!.]*"):
            with contextlib.suppress(OSError, FileError):
                if time.time() - other.stat().st_mtime > KEPT_FOR_S:
                    files.erase(other)

    def save(self, name: str, content: bytes) -> Path:
        files.private_folder(self.folder.parent)
        files.save_file(path := files.private_folder(self.folder) / name, content, overwrite=True)
        return path

    def put(self, key: str, lines: Sequence[TracedLine]) -> None:
        members = {LOOKS: files.pack_arrays({str(number): line.looks for number, line in enumerate(lines)})}
        signed = {number: line.sign_off for number, line in enumerate(lines) if line.sign_off}
        samples = pack_samples(members, "lines", [line.sample for line in lines])
        sign_offs = pack_samples(members, "sign-offs", list(signed.values()))
        blocks, guesses = [line.block for line in lines], [line.guesses for line in lines]
        head = asdict(_Head(NAME, VERSION, samples, blocks, guesses, sign_offs, list(signed)))
        self.save(key, FORMAT.pack(json.dumps(head, default=lambda scalar: scalar.item()).encode(), members))

    def get(self, key: str) -> list[TracedLine]:
        """A `FileError` if they are not there, or not whole."""
        content = files.read_bytes(self.folder / key, FORMAT.most_bytes)
        with FORMAT.reading(key):
            head = FORMAT.read_head(members := FORMAT.members(content), key, _Head)
            signed = dict(zip(head.signed, unpack_samples(members, "sign-offs", head.sign_offs), strict=True))
            looks = np.load(io.BytesIO(members[LOOKS]))
            each = zip(unpack_samples(members, "lines", head.samples), head.blocks, head.guesses, strict=True)
            return [TracedLine(*own, looks[str(number)], signed.get(number)) for number, own in enumerate(each)]

    def clear(self) -> None:
        files.erase(self.folder)
