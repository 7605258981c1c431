"""Drafts on disk, each with its ink. docs/hand-format.md describes the format."""

import secrets
import weakref
import zipfile
from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import msgpack

from inkpad.errors import FileError, HandError, NewerError
from inkpad.hand.hand import Hand
from inkpad.hand.store import Store
from inkpad.ink.ink import Clipping
from inkpad.ink.packing import pack_ink, unpack_ink
from inkpad.ink.word import Word
from inkpad.page.phrases import Phrase
from inkpad.page.rows import Row, Seat
from inkpad.page.settings import Page, check_range
from inkpad.page.sway import Sway
from inkpad.page.writer import Ruling
from inkpad.storage import files
from inkpad.storage.archives import Format, Head, Members
from inkpad.storage.files import Saved
from inkpad.text.emphasis import PLAIN, Emphasis
from inkpad.text.tokens import Token
from inkpad.workflows.editor.items import Draft
from inkpad.workflows.editor.manuscript import Item, Manuscript, TextRow

NAME, VERSION, SUFFIX = "inkpad-draft", 2, ".inkpad"
FORMAT = Format("draft", {NAME: VERSION}, "draft.msgpack")
WORDS, ROWS = "words.txt", "rows.msgpack"  # The words are there twice, so that they outlive damage to the ink.
TITLE_LENGTH = 60
FARTHEST = 1e4  # x-heights


class _Ink(msgspec.Struct, array_like=True):
    xy: bytes
    ends: list[int]
    measures: tuple[float, float, float, float]  # Width, left, right, space.
    start: float
    key: int
    phrase: tuple[str, Clipping | None] | None
    channels: dict[str, bytes] = {}
    scale: tuple[float, float] = (1.0, 1.0)  # Across and up.
    emphasis: Emphasis | None = None


class _Row(msgspec.Struct, array_like=True):
    items: list[tuple[str, str, str, _Ink | None]]  # Text, the white space before it, phrase key, ink.
    sway: Sway
    hang: float = 0.0


class DraftHead(Head):
    title: str
    hand: str
    neatness: float
    page: dict[str, Any]
    ruling: Ruling
    rows: msgspec.Raw = msgspec.Raw(b"\xc0")  # In version 1, the head was the whole file.


_packed_rows: weakref.WeakKeyDictionary[TextRow, msgspec.Raw] = weakref.WeakKeyDictionary()


def folder() -> Path:
    return files.home() / "drafts"


def new_path() -> Path:
    return folder() / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}{SUFFIX}"


def saved_drafts() -> list[Saved]:
    return [Saved.at(path, title_or_fault(title, path)) for path in folder().glob(f"*{SUFFIX}")]


def title(path: Path) -> str:
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path):
        return FORMAT.read_head(FORMAT.members(content), path, DraftHead).title


def has_checksums(path: Path) -> bool:
    """Version 1 had none."""
    return zipfile.is_zipfile(path)


def words_of(path: Path) -> str:
    """Without unpacking its ink. A draft in version 1 gives none."""
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path):
        return FORMAT.members(content).get(WORDS, b"").decode()


def title_or_fault(title: Callable[[Path], str], path: Path) -> str:
    try:
        return title(path)
    except FileError as error:
        return "(from a newer inkpad)" if isinstance(error, NewerError) else "(damaged)"


def title_of(manuscript: Manuscript) -> str:
    return shortened("".join(row.text for row in manuscript.rows[:20]))


def shortened(text: str) -> str:
    return " ".join(text.split())[:TITLE_LENGTH]


def pack(draft: Draft, hand: str = "") -> bytes:
    """Rows that have not changed since the last call are not encoded again. `hand` names one that is not here."""
    manuscript = draft.manuscript
    for row in manuscript.rows:
        if row not in _packed_rows:
            _packed_rows[row] = msgspec.Raw(msgpack.encode(_pack_row(row)))
    page = {field.name: getattr(manuscript.page, field.name) for field in fields(Page)}
    name = hand or draft.hand.name
    head = DraftHead(NAME, VERSION, title_of(manuscript), name, draft.neatness, page, manuscript.ruling)
    rows = msgpack.encode([_packed_rows[row] for row in manuscript.rows])
    return FORMAT.pack(msgpack.encode(head), {WORDS: manuscript.text.encode(), ROWS: rows})


def _pack_row(row: TextRow) -> _Row:
    items = []
    for item, (start, wide, tall) in zip(row.items, [*row.row.seats, Seat(0)], strict=False):
        word, ink = item.word, None
        if word:
            measures = (word.width, word.left, word.right, word.space)
            phrase = (word.name, word.clipping) if isinstance(word, Phrase) else None
            xy, ends, channels = pack_ink(word.ink)
            emphasis = None if item.token.emphasis == PLAIN else item.token.emphasis
            ink = _Ink(xy, ends, measures, start, item.key, phrase, channels, (wide, tall), emphasis)
        items.append((item.token.text, item.token.lead, item.token.phrase, ink))
    return _Row(items, row.sway, row.row.hang)


def read_draft(path: Path, store: Store, spare: Hand) -> tuple[Draft, str]:
    """The draft, and the name of its hand if that is gone. Its ink stays; new words are then in `spare`."""
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path):
        return unpack(FORMAT.members(content), path, store, spare)


def unpack(members: Members, name: str | Path, store: Store, spare: Hand) -> tuple[Draft, str]:
    saved = FORMAT.read_head(members, name, DraftHead)
    packed = msgpack.decode(saved.rows if saved.version == 1 else members[ROWS], type=list[_Row])
    rows = [_unpack_row(row) for row in packed]
    if not rows[-1].closes:
        raise ValueError("no last paragraph")
    check_range("the neatness", saved.neatness, 0, 1)
    manuscript = Manuscript(msgspec.convert(saved.page, Page), saved.ruling).with_rows(0, rows)
    if saved.version == 1 and title_of(manuscript) != saved.title:  # It has no checksum, but says its start twice.
        raise ValueError("words that differ from the title")
    try:
        return Draft(manuscript, Hand.load(saved.hand, store=store), saved.neatness), ""
    except HandError:
        return Draft(manuscript, spare, saved.neatness), saved.hand


def _unpack_row(saved: _Row) -> TextRow:
    items, written, seats = [], [], []
    for text, lead, phrase, ink in saved.items:
        token = Token(text, lead, 0, phrase, (ink and ink.emphasis) or PLAIN)
        if ink is None:
            items.append(Item(token))
            continue
        strokes = unpack_ink(ink.xy, ink.ends, ink.channels)
        if not (np.abs([*ink.measures, ink.start, *ink.scale]) < FARTHEST).all() or np.abs(strokes.xy).max() > FARTHEST:
            raise ValueError("a word far off the page")
        word = Phrase(strokes, *ink.measures, *ink.phrase) if ink.phrase else Word(strokes, *ink.measures)
        items.append(Item(token, word, ink.key))
        written.append((token, word))
        seats.append(Seat(ink.start, *ink.scale))
    if not items or any(item.word is None for item in items[:-1]):
        raise ValueError("a paragraph that ends within a row")
    return TextRow(tuple(items), Row(written, seats, saved.hang), saved.sway)
