"""The person's own words: messages that they have saved, and what prediction learns from.

It learns from the drafts and cards that are kept anyway, so there is no second copy, and what is deleted is forgotten.
"""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from inkpad.errors import FileError, TextError
from inkpad.storage import files
from inkpad.storage.settings import Settings
from inkpad.workflows.addresses.book import AddressBook
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.editor import drafts

MOST_MESSAGES, LONGEST_MESSAGE = 200, 1000
MOST_NAMES = 500  # People. Each adds a little to the cost of a key.
MOST_LEARNED = 60_000  # Characters, of the latest writing.


class OwnWords(msgspec.Struct, frozen=True):
    version: int = 1
    messages: tuple[str, ...] = ()
    forgotten_at: float = 0.0  # Writing last changed before this time is not learned from.


def _stored() -> Settings[OwnWords]:
    return Settings(files.home() / "own-words.json", OwnWords)


def saved_messages() -> tuple[str, ...]:
    return _stored().load().messages


def save_message(text: str) -> None:
    def added(messages: tuple[str, ...]) -> tuple[str, ...]:
        if len(text) > LONGEST_MESSAGE or len(messages) >= MOST_MESSAGES:
            raise TextError(f"there is room for {MOST_MESSAGES} saved messages, of {LONGEST_MESSAGE:,} characters each")
        return tuple(dict.fromkeys([*messages, text.strip()]))

    _change(added)


def remove_message(text: str) -> None:
    _change(lambda messages: tuple(own for own in messages if own != text))


def forget_learned() -> None:
    _stored().change(lambda stored: msgspec.structs.replace(stored, forgotten_at=time.time()))


def _change(change: Callable[[tuple[str, ...]], tuple[str, ...]]) -> None:
    _stored().change(lambda stored: msgspec.structs.replace(stored, messages=change(stored.messages)))


def own_texts() -> list[str]:
    """The saved messages, then the latest writing."""
    stored, changed = _stored().load(), {}
    for path in (*drafts.folder().glob(f"*{drafts.SUFFIX}"), *typed_cards.folder().glob(f"*{typed_cards.SUFFIX}")):
        with contextlib.suppress(OSError):
            changed[path] = path.stat().st_mtime
    texts, room = list(stored.messages), MOST_LEARNED
    for path in sorted(changed, key=changed.__getitem__, reverse=True):
        if room <= 0 or changed[path] <= stored.forgotten_at:
            break
        with contextlib.suppress(FileError):
            texts.append(_text_of(path)[-room:])
            room -= len(texts[-1]) + 100  # Many empty ones must not take long either.
    return texts


def own_names() -> list[str]:
    """Those in the address book. A first name comes twice, since it is the likelier in a message."""
    with contextlib.suppress(FileError):
        return [f"{own.first_name} {own.name}" for own in AddressBook().people()[:MOST_NAMES]]
    return []


def _text_of(path: Path) -> str:
    if path.suffix == drafts.SUFFIX:
        return drafts.words_of(path)
    return "\n".join(typed_cards.read_wording(path).texts.values())
