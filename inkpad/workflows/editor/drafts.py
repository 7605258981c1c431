"""Drafts on disk, each with its ink. docs/hand-format.md describes the format."""

import contextlib
import secrets
import threading
import time
import weakref
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import msgpack

from inkpad.errors import FileError, HandError, InkpadError
from inkpad.hand.hand import Hand
from inkpad.hand.store import Store
from inkpad.ink.ink import Clipping, Ink
from inkpad.ink.word import Word
from inkpad.page.layout import Row
from inkpad.page.phrases import Phrase
from inkpad.page.settings import Page, check_range
from inkpad.page.writer import Ruling
from inkpad.storage import files
from inkpad.text.tokens import Token
from inkpad.workflows.editor.editor import Draft
from inkpad.workflows.editor.manuscript import Item, Manuscript, TextRow

FORMAT, VERSION, SUFFIX = "inkpad-draft", 1, ".inkpad"
MOST_BYTES = 500 * files.MEGABYTE
SAVE_DELAY_S = 0.5  # The most typing that a kill can lose, besides the time that a save takes.
TITLE_LENGTH = 60
ABANDONED_S = 600


class _Ink(msgspec.Struct, array_like=True):
    xy: bytes
    ends: list[int]
    measures: tuple[float, float, float, float]  # Width, left, right, space.
    start: float
    key: int
    phrase: tuple[str, Clipping | None] | None


class _Row(msgspec.Struct, array_like=True):
    items: list[tuple[str, str, str, _Ink | None]]  # Text, the white space before it, phrase key, ink.
    draws: tuple[float, float, float]


class _Head(msgspec.Struct):
    format: str
    version: int
    title: str = ""


class _File(_Head, kw_only=True):
    hand: str
    neatness: float
    page: dict[str, Any]
    ruling: Ruling
    rows: list[msgspec.Raw]


@dataclass(frozen=True)
class Saved:
    path: Path
    title: str
    changed: datetime

    @classmethod
    def at(cls, path: Path, title: str) -> "Saved":
        return cls(path, title, datetime.fromtimestamp(path.stat().st_mtime))


_packed_rows: weakref.WeakKeyDictionary[TextRow, msgspec.Raw] = weakref.WeakKeyDictionary()


def folder() -> Path:
    return files.home() / "drafts"


def new_path() -> Path:
    return folder() / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}{SUFFIX}"


def saved_drafts() -> list[Saved]:
    for leftover in folder().glob(f".inkpad-*{files.UNFINISHED}"):  # A killed save leaves a copy of someone's words.
        with contextlib.suppress(OSError):
            if time.time() - leftover.stat().st_mtime > ABANDONED_S:
                leftover.unlink()
    found = []
    for path in folder().glob(f"*{SUFFIX}"):
        title = "(damaged)"
        with contextlib.suppress(InkpadError, msgspec.MsgspecError):
            title = msgpack.decode(files.read_bytes(path, MOST_BYTES), type=_Head).title
        found.append(Saved.at(path, title))
    return found


def title_of(manuscript: Manuscript) -> str:
    return shortened("".join(row.text for row in manuscript.rows[:20]))


def shortened(text: str) -> str:
    return " ".join(text.split())[:TITLE_LENGTH]


def pack(draft: Draft) -> bytes:
    """Rows that have not changed since the last call are not encoded again."""
    manuscript = draft.manuscript
    for row in manuscript.rows:
        if row not in _packed_rows:
            _packed_rows[row] = msgspec.Raw(msgpack.encode(_pack_row(row)))
    return msgpack.encode(
        _File(
            FORMAT,
            VERSION,
            title_of(manuscript),
            hand=draft.hand.name,
            neatness=draft.neatness,
            page={field.name: getattr(manuscript.page, field.name) for field in fields(Page)},
            ruling=manuscript.ruling,
            rows=[_packed_rows[row] for row in manuscript.rows],
        )
    )


def _pack_row(row: TextRow) -> _Row:
    items = []
    for item, start in zip(row.items, [*row.row.starts, 0], strict=False):
        word, ink = item.word, None
        if word:
            measures = (word.width, word.left, word.right, word.space)
            phrase = (word.name, word.clipping) if isinstance(word, Phrase) else None
            ink = _Ink(word.ink.xy.astype("<f4").tobytes(), word.ink.ends.tolist(), measures, start, item.key, phrase)
        items.append((item.token.text, item.token.lead, item.token.phrase, ink))
    indent, first_phase, second_phase = row.draws
    return _Row(items, (indent, first_phase, second_phase))


def read_draft(path: Path, store: Store, spare: Hand) -> tuple[Draft, str]:
    """The draft, and the name of its hand if that is gone. Its ink stays; new words are then in `spare`."""
    content = files.read_bytes(path, MOST_BYTES)
    try:
        head = msgpack.decode(content, type=_Head)
        if head.format != FORMAT:
            raise ValueError("another format")
        if head.version > VERSION:
            raise FileError(f"{path.name} was saved by a newer inkpad; upgrade to open it")
        saved = msgpack.decode(content, type=_File)
        rows = [_unpack_row(msgpack.decode(row, type=_Row)) for row in saved.rows]
        if not rows[-1].closes:
            raise ValueError("no last paragraph")
        check_range("the neatness", saved.neatness, 0, 1)
        page = msgspec.convert(saved.page, Page)
        manuscript = Manuscript(page, saved.ruling).with_rows(0, rows)
    except (msgspec.MsgspecError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise FileError(f"{path.name} is damaged, or is not an inkpad draft; it was left as it is") from error
    try:
        return Draft(manuscript, Hand.load(saved.hand, store=store), saved.neatness), ""
    except HandError:
        return Draft(manuscript, spare, saved.neatness), saved.hand


def _unpack_row(saved: _Row) -> TextRow:
    items, written, starts = [], [], []
    for text, lead, phrase, ink in saved.items:
        token = Token(text, lead, 0, phrase)
        if ink is None:
            items.append(Item(token))
            continue
        strokes = Ink(np.frombuffer(ink.xy, "<f4").reshape(-1, 2), np.array(ink.ends, np.int64))
        whole = ink.ends[-1] == len(strokes.xy) and (np.diff(ink.ends, prepend=0) > 0).all()
        if not (whole and np.isfinite([*ink.measures, ink.start]).all() and (np.abs(strokes.xy) < 1e4).all()):
            raise ValueError("strokes that the ink does not hold")
        word = Phrase(strokes, *ink.measures, *ink.phrase) if ink.phrase else Word(strokes, *ink.measures)
        items.append(Item(token, word, ink.key))
        written.append((token, word))
        starts.append(ink.start)
    if not items or any(item.word is None for item in items[:-1]):
        raise ValueError("a paragraph that ends within a row")
    return TextRow(tuple(items), Row(written, starts), saved.draws)


def _stamp(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return None


class Autosaver:
    """Saves the latest draft that it was offered, soon and off the typing thread."""

    def __init__(self, path: Path, saved: Draft) -> None:
        self.path, self.problem = path, ""
        self._latest = self._saved = saved
        self._timer: threading.Timer | None = None
        self._saving = threading.Lock()
        self._stamp = _stamp(path)

    def offer(self, draft: Draft) -> None:
        if draft is not self._latest:
            self._latest = draft
            if self._timer is None:
                self._timer = threading.Timer(SAVE_DELAY_S, self.flush)
                self._timer.start()

    def flush(self) -> None:
        """Save now. A failure is left in `problem`, and the next change tries again."""
        with self._saving:
            self._timer = None
            if (draft := self._latest) is self._saved:
                return
            try:
                files.private_folder(self.path.parent)
                if _stamp(self.path) != self._stamp:  # Another window has changed it; keep both.
                    self.path = new_path()
                files.save_file(self.path, pack(draft), overwrite=True)
                self._stamp = _stamp(self.path)
            except FileError as error:
                self.problem = str(error)
            else:
                self._saved, self.problem = draft, ""
