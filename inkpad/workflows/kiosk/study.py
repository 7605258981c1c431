"""Collects ink for a study. It is kept apart from visitors' hands, under pseudonyms."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from inkpad.errors import FileError
from inkpad.hand import record
from inkpad.hand.record import SampleEntry
from inkpad.ink.ink import Sample
from inkpad.storage import files
from inkpad.storage.archives import DAMAGE, Format
from inkpad.tablet.resampling import RATE_HZ
from inkpad.tablet.samples import Surface
from inkpad.workflows.kiosk.codes import key_of
from inkpad.workflows.kiosk.config import StudyPlan

PSEUDONYM_LENGTH = 10
FORMAT = Format("study session", {}, "session.json")


class About(msgspec.Struct, frozen=True):
    """What is recorded with a session's ink."""

    date: datetime
    consent: str  # The words that were agreed to, at that date.
    device: str
    true_size: bool  # Only a tablet measures millimetres.
    rate_hz: float = RATE_HZ


class _Head(msgspec.Struct):
    about: About
    samples: list[SampleEntry]
    format: Literal[1] = 1


@dataclass(frozen=True)
class StudySession:
    pseudonym: str
    number: int
    about: About
    samples: tuple[Sample, ...]


class Sitting:
    """One participant's way through the prompts. Each line is saved as it is finished."""

    def __init__(self, folder: Path, plan: StudyPlan) -> None:
        self.plan, self.began = plan, datetime.now().astimezone().replace(microsecond=0)
        self.order = [prompt for _ in range(plan.sets) for prompt in random.sample(plan.prompts, len(plan.prompts))]
        self.done = 0
        self._samples: list[Sample] = []
        self._path = folder / f"{max(map(_number, folder.glob('*.zip')), default=0) + 1:03}.zip"

    @property
    def finished(self) -> bool:
        return self.done == len(self.order)

    @property
    def rest_is_due(self) -> bool:
        return not self.finished and (self.done % self.plan.rest_every == 0 or self.done % len(self.plan.prompts) == 0)

    def add(self, sample: Sample, surface: Surface | None) -> None:
        """Any ink is taken: a study may be of writing that nothing can read."""
        samples = [*self._samples[: self.done], sample, *self._samples[self.done + 1 :]]
        about = About(self.began, self.plan.consent, surface.name if surface else "mouse or touch", bool(surface))
        members: dict[str, bytes] = {}
        head = msgspec.json.encode(_Head(about, record.pack_samples(members, "1", samples)))
        files.save_file(self._path, FORMAT.pack(head, members), overwrite=bool(self._samples))
        self._samples, self.done = samples, self.done + 1

    def redo(self) -> None:
        """Ask for the last line again. Its first ink stays until the new ink is saved."""
        self.done -= 1


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "study"

    def knows(self, code: str) -> bool:
        return self._folder_of(code).is_dir()

    def enrol(self, code: str) -> None:
        files.private_folder(self._folder_of(code))

    def sitting(self, code: str, plan: StudyPlan) -> Sitting:
        return Sitting(self._folder_of(code), plan)

    def withdraw(self, code: str) -> None:
        files.erase(self._folder_of(code))

    def sessions(self) -> Iterator[StudySession]:
        """By participant, then in order."""
        for path in sorted(self.folder.glob("[!.]*/*.zip")):
            try:
                members = FORMAT.members(files.read_bytes(path, FORMAT.most_bytes))
                head = msgspec.json.decode(members[FORMAT.head], type=_Head)
                samples = record.unpack_samples(members, "1", head.samples)
            except DAMAGE as error:
                raise FileError(f"the study session {path} is damaged; move it away to export the rest") from error
            yield StudySession(f"w{path.parent.name[:PSEUDONYM_LENGTH]}", _number(path), head.about, samples)

    def _folder_of(self, code: str) -> Path:
        return self.folder / key_of(code)


def _number(path: Path) -> int:
    return int(path.stem) if path.stem.isdecimal() else 0
