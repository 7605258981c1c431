"""What is sound in a damaged hand."""

import contextlib
import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from inkpad.hand import record
from inkpad.hand.enrolment import style_key
from inkpad.hand.record import FORMAT, LETTERS, PHRASES, Head, Record, SampleEntry, Session
from inkpad.hand.shared_letters import Letters
from inkpad.ink.ink import Sample
from inkpad.runtime.models import Models
from inkpad.storage.archives import DAMAGE
from inkpad.storage.salvage import Salvage, salvage
from inkpad.style.sharing import without_words


def may_be_frozen(content: bytes, name: str) -> bool:
    """For a damaged file. One that still has ink, but no longer says whether it is frozen, may be."""
    found = salvage(content, FORMAT, mend=False)
    with contextlib.suppress(*DAMAGE):
        return FORMAT.read_head(found.sound, name, Head).frozen
    return bool(found.sound)


def rescue_hand(found: Salvage, name: str, models: Models) -> tuple[Record, list[str]]:
    """The hand, and what was lost of it. With no ink left, it is the letters of its cached style."""
    hand, lost = Record(), list[str]()
    if FORMAT.head in found.sound:
        head = FORMAT.read_head(found.sound, name, Head)
        sessions = [
            Session(datetime.fromisoformat(own.date), _sound_samples(found, str(n), own.samples, lost), own.excluded)
            for n, own in enumerate(head.sessions, 1)
        ]
        phrases = _sound_samples(found, PHRASES, head.phrases, lost)
        hand = Record(tuple(own for own in sessions if own.samples), head.frozen, None, "", phrases, head.keep_tremor)
        if head.letters_key is not None and LETTERS in found.sound:
            return replace(hand, letters=Letters(found.sound[LETTERS], head.letters_key)), lost
        lost += ["the shared letters"] * (head.letters_key is not None)
    if any(not session.excluded for session in hand.sessions):
        return hand, lost
    if style := record.with_cached_style(hand, found.sound, key := style_key(models)).style:
        return replace(hand, letters=Letters.of(without_words(style), key)), lost or ["all its ink but its letters"]
    raise ValueError("no ink and no style")


def _sound_samples(found: Salvage, group: str, entries: Sequence[SampleEntry], lost: list[str]) -> tuple[Sample, ...]:
    samples, whole = [], (member := record.ink_member(group)) in found.sound
    parts = record.points_of(found.sound.get(member) or found.spoilt.get(member, b""), entries)
    for number, (entry, points) in enumerate(zip(entries, parts, strict=True), 1):
        if zlib.crc32(points) == entry.checksum or (whole and entry.checksum is None):
            png = found.sound.get(record.picture_member(group, number))
            samples.append(record.unpack_sample(entry, points, png))
            lost += [f"the picture of “{entry.text}”"] * bool(entry.clipping and not png)
        else:
            lost.append(f"the ink of “{entry.text}”")
    return tuple(samples)
