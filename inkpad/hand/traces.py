"""What other files say about a hand, so that it can go when the hand is erased."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inkpad.errors import FileError
from inkpad.hand.record import MOST_BYTES, Record, unpack
from inkpad.ink.ink import Sample
from inkpad.storage import files
from inkpad.storage.settings import scrub

BANKS, PREFERENCES, READING = "banks.json", "preferences.json", "reading"


def fingerprint(samples: Iterable[Sample]) -> str:
    return hashlib.sha256(b"".join(sample.ink.xy.astype("<f8").tobytes() for sample in samples)).hexdigest()[:24]


def bank_key(name: str, record: Record) -> str:
    """By its first ink, which stays the same when a hand is renamed, added to or restored."""
    first = [sample for session in record.sessions[:1] for sample in session.samples[:1]]
    return fingerprint(first) if first else name


@contextmanager
def forgetting(home: Path, hand_files: Callable[[], list[Path]], demos: list[str]) -> Iterator[None]:
    """Afterwards, the settings in `home` speak only of the hands that are still among `hand_files`, and of `demos`."""

    def keys() -> set[str | None]:
        return set(map(_key_of, hand_files())) if (home / BANKS).exists() else set()

    before, hands = keys(), set(hand_files())
    yield
    if hands - set(hand_files()):
        files.erase(home / READING)  # What a stopped enrolment had read may be theirs, and can be read again.
    after, names = keys(), [*demos, *(path.stem for path in hand_files())]

    def is_owned(key: str) -> bool:
        """An unknown key may be that of a hand that cannot be read today."""
        return key in after or (None in after and key not in before)

    scrub(home / BANKS, "hands", lambda banks: {key: own for key, own in banks.items() if is_owned(key)})
    scrub(home / PREFERENCES, "hand", lambda name: name if name in names else "")


def _key_of(path: Path) -> str | None:
    try:
        return bank_key(path.stem, unpack(files.read_bytes(path, MOST_BYTES), path, None))
    except FileError:
        return None
