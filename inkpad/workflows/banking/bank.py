"""How complete a hand is, and the person's choices about the rest."""

import locale
import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import msgspec

from inkpad.errors import SettingError, TextError
from inkpad.hand import record
from inkpad.hand.hand import Hand
from inkpad.hand.store import Store, is_demo
from inkpad.hand.teaching import teach
from inkpad.hand.traces import BANKS, bank_key, fingerprint
from inkpad.ink.ink import Sample
from inkpad.storage import files
from inkpad.storage.settings import Settings
from inkpad.text.mentions import check_phrase_name
from inkpad.workflows.banking import wording
from inkpad.workflows.banking.tasks import SITTING_S, Task, tasks
from inkpad.workflows.banking.wants import Topic, Want, wants
from inkpad.workflows.capture.sitting import as_written

MOST_NAMES, LONGEST_NAME = 60, 30
TOPICS: tuple[Topic, ...] = (
    "Small letters",
    "Sign-offs",
    "Accents",
    "Family names",
    "Signature",
    "Capitals",
    "Digits",
    "Signs",
    "Doodles",
)


class Backup(msgspec.Struct, frozen=True):
    path: str
    day: date
    holds: str  # A fingerprint of the ink in it.
    same_disk: bool  # As the hand itself, so that one fault could take both.


class Choices(msgspec.Struct, frozen=True):
    languages: tuple[str, ...] | None = None  # None until the person has been asked.
    family: tuple[str, ...] | None = None
    skipped: tuple[str, ...] = ()  # The keys of wants.
    backup: Backup | None = None


class _Banks(msgspec.Struct, frozen=True):
    version: int = 1
    hands: dict[str, Choices] = {}


@dataclass(frozen=True)
class Progress:
    """Of one topic. Each list has the names of things."""

    topic: Topic
    banked: list[str]
    missing: list[str]
    skipped: list[str]


class Bank:
    """What a hand still lacks. A method that changes something saves it, and returns the bank as it then is."""

    def __init__(self, hand: Hand, store: Store | None = None) -> None:
        if is_demo(hand.name):
            raise SettingError("a demo hand is nobody's, so it has no bank; make a hand of your own first")
        self.hand, self._store = hand, store or Store()
        self._stored = Settings(self._store.home / BANKS, _Banks)
        self._key = bank_key(hand.name, hand.record)
        self.choices = self._stored.load().hands.get(self._key, Choices())

    @property
    def languages(self) -> tuple[str, ...]:
        """Those chosen, or else the computer's."""
        if self.choices.languages is not None:
            return tuple(own for own in self.choices.languages if own in wording.LANGUAGES)
        code = (locale.getlocale()[0] or "").partition("_")[0]
        return tuple(name for name, own in wording.LANGUAGES.items() if code in (own.code, name))

    @cached_property
    def wants(self) -> list[Want]:
        return wants(self.hand, self.languages, self.choices.family or ())

    @cached_property
    def missing(self) -> list[Want]:
        return [want for want in self.wants if not want.banked and want.key not in self.choices.skipped]

    @cached_property
    def checklist(self) -> list[Progress]:
        """By topic, the most valuable first."""
        found = {topic: Progress(topic, [], [], []) for topic in TOPICS}
        for want in self.wants:
            own = found[want.topic]
            (own.banked if want.banked else own.missing if want in self.missing else own.skipped).append(want.name)
        return list(found.values())

    @cached_property
    def tasks(self) -> list[Task]:
        """What to write, in order."""
        return list(tasks(self.missing))

    @property
    def sittings(self) -> int:
        """About how many, of five minutes each, are still to go."""
        return math.ceil(sum(task.seconds for task in self.tasks) / SITTING_S)

    @cached_property
    def is_backed_up(self) -> bool:
        """Whether the last backup has all the ink. One on a stick that has been put away still counts."""
        backup = self.choices.backup
        gone = backup and backup.same_disk and not os.path.isfile(backup.path)
        return bool(backup and not gone and backup.holds == _holdings(self.hand.record))

    def add(self, task: Task, sample: Sample, *, same_session: bool = False) -> "Bank":
        """Save the ink for a task, or raise an `InkError` and change nothing."""
        hand, store, sample = self.hand, self._store, replace(sample, text=task.text)
        if task.way == "phrase":
            hand = hand.keep_phrase(sample)
        elif task.way == "character":
            hand = teach(hand, task.text, [sample], store=store, same_session=same_session)
        else:
            hand = Hand.enroll(hand.name, as_written(sample), store=store, same_session=same_session).hand
        return (
            Bank(hand, store)
            if self.hand.sessions
            else Bank(hand, store)._choose(**msgspec.structs.asdict(self.choices))
        )

    def with_languages(self, languages: Iterable[str]) -> "Bank":
        """By English name or two-letter code."""
        known = {key.casefold(): name for name, own in wording.LANGUAGES.items() for key in (name, own.code)}
        languages = list(languages)
        if unknown := [own for own in languages if own.casefold() not in known]:
            raise SettingError(
                f"the accents of {unknown[0]!r} are not listed; there are {', '.join(wording.LANGUAGES)}"
            )
        return self._choose(languages=tuple(dict.fromkeys(known[own.casefold()] for own in languages)))

    def with_family(self, names: Iterable[str]) -> "Bank":
        """These names in place of any earlier ones."""
        family = tuple(dict.fromkeys(map(check_phrase_name, filter(str.strip, names))))
        if len(family) > MOST_NAMES or any(len(name) > LONGEST_NAME for name in family):
            raise TextError(f"there is room for {MOST_NAMES} names, of up to {LONGEST_NAME} letters each")
        return self._choose(family=family)

    def skip(self, *things: str | Task) -> "Bank":
        """Never ask again for these: tasks, topics, or things as the checklist names them."""
        keys = (want.key for thing in things for want in self._named(thing))
        return self._choose(skipped=tuple(dict.fromkeys([*self.choices.skipped, *keys])))

    def unskip(self) -> "Bank":
        return self._choose(skipped=())

    def back_up(self, folder: files.PathLike) -> "Bank":
        """Save the whole hand there, then open the copy as a restore would. `choices.backup` says where it is."""
        path = self.hand.back_up(folder).absolute()
        copy = record.unpack(files.read_bytes(path, record.MOST_BYTES), path, None)
        with files.reporting(f"check {path}"):
            same_disk = path.stat().st_dev == self._store.folder.stat().st_dev
        shown = os.fsencode(path).decode(errors="replace")
        return self._choose(backup=Backup(shown, date.today(), _holdings(copy), same_disk))

    def _named(self, thing: str | Task) -> Iterable[Want]:
        if isinstance(thing, Task):
            return thing.wants
        tests: list[Callable[[Want], bool]] = [
            lambda want: want.name == thing,
            lambda want: thing.casefold() in map(str.casefold, (want.topic, shown_name(want.name))),
        ]
        if not (found := next(filter(None, (list(filter(test, self.wants)) for test in tests)), None)):
            raise SettingError(f"the checklist has nothing called {thing!r}")
        return found

    def _choose(self, **changes: Any) -> "Bank":
        def change(banks: _Banks) -> _Banks:
            own = msgspec.structs.replace(banks.hands.get(self._key, Choices()), **changes)
            return _Banks(hands=banks.hands | {self._key: own})

        self._stored.change(change)
        return Bank(self.hand, self._store)


def shown_name(name: str) -> str:
    return wording.DOODLES.get(name, name)


def listed(names: Iterable[str]) -> str:
    shown = list(map(shown_name, names))
    return (" " if all(len(name) == 1 for name in shown) else ", ").join(shown)


def _holdings(own: record.Record) -> str:
    return fingerprint([*(sample for session in own.sessions for sample in session.samples), *own.phrases])
