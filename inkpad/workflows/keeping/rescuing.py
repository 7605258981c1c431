"""Saves what is sound in a damaged hand, draft, card or job."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from inkpad.errors import DamagedError, FileError, HandError
from inkpad.hand import record
from inkpad.hand.enrolment import Learner
from inkpad.hand.hand import DEFAULT_DEMO, Hand
from inkpad.hand.rescuing import rescue_hand
from inkpad.hand.store import Store
from inkpad.page.paper_policy import usual_paper
from inkpad.page.settings import Page
from inkpad.runtime.models import current_models
from inkpad.storage import files
from inkpad.storage.archives import DAMAGE
from inkpad.storage.salvage import Salvage, salvage
from inkpad.storage.wastebin import ORIGINALS
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.editor import drafts
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.filling import kept
from inkpad.workflows.keeping.kinds import KINDS, MOST_BYTES, kind_of
from inkpad.workflows.merge import jobs

WRITTEN_AGAIN = "its ink, so its words were written again"
UNCHECKED = "the means to check its words, so read them over"
# An item of an early draft, in MessagePack: a list of four, with a word and the white space before it.
_EARLY_WORD = re.compile(
    rb"\x94([\xa1-\xbf])([^\x00-\x09]{1,31}?)[\xa0-\xbf]([ \t]*)[\xa0-\xbf][^\x00]{0,31}?[\x96\x97\xc0]"
)

Found = tuple[bytes, list[str]]  # A whole file, and what it lacks.


@dataclass(frozen=True)
class Rescued:
    kind: str
    path: Path
    lost: tuple[str, ...]  # Empty if all of it was saved.


def rescue(path: files.PathLike, output: files.PathLike | None = None, *, store: Store | None = None) -> Rescued:
    """Save what is sound in a damaged file, as `output` if that is given.

    Else a file in inkpad's own folders is mended where it lies, and the damaged one goes to the bin. Any other is
    left as it is, with `name rescued` beside it.
    """
    path, store = Path(path), store or Store()
    content = files.read_bytes(path, MOST_BYTES)
    if not (kind := kind_of(content, path)):
        raise FileError(f"{path} is not a hand, draft, card or merge job")
    folder, suffix, form = KINDS[kind]
    found = salvage(content, form)
    try:
        whole, lost = _RESCUERS[kind](
            found if found.sound else Salvage({form.head: content}, found.spoilt), path, store
        )
    except (*DAMAGE, DamagedError) as error:
        raise FileError(f"nothing in {path} is sound enough to rescue; it was left as it is") from error
    with contextlib.suppress(*DAMAGE):
        if not output and dict(form.members(content)) == found.sound:
            raise FileError(f"{path} is not damaged")
    if output or path.resolve().parent != (store.home / folder).resolve():
        target = Path(output) if output else files.unused(path.with_name(f"{path.stem} rescued{suffix}"))
        files.save_file(target, whole, overwrite=False)
        return Rescued(kind, target, tuple(lost))
    with files.locked(store.home / folder, f"this {kind}"):
        if files.read_bytes(path, form.most_bytes) != content:
            raise FileError(f"{path} was changed meanwhile")
        store.bin.keep(ORIGINALS, path.name, content)
        files.save_file(path, whole, overwrite=True)
    return Rescued(kind, path, tuple(lost))


def _hand(found: Salvage, path: Path, store: Store) -> Found:
    hand, lost = rescue_hand(found, str(path), models := current_models())
    return record.pack(Learner(models).with_style(hand)), lost


def _draft(found: Salvage, path: Path, store: Store) -> Found:
    spare = Hand.load(DEFAULT_DEMO, store=store)
    with contextlib.suppress(*DAMAGE):
        draft, missing = drafts.unpack(found.sound, path, store, spare)
        return drafts.pack(draft, missing), []
    editor, name, title = Editor.blank(spare, spare.page(paper=usual_paper())), "", ""
    lost = [WRITTEN_AGAIN]
    with contextlib.suppress(*DAMAGE):
        head = drafts.FORMAT.read_head(found.sound, path, drafts.DraftHead)
        with contextlib.suppress(HandError):
            spare = Hand.load(head.hand, store=store)
        editor, name, title = (
            Editor.blank(spare, msgspec.convert(head.page, Page), head.neatness),
            head.hand,
            head.title,
        )
    if (words := found.sound.get(drafts.WORDS)) is None:
        early = _EARLY_WORD.findall(found.sound.get(drafts.FORMAT.head, b""))
        spelt = b"".join(lead + word for length, word, lead in early if len(word) == length[0] - 0xA0)
        words, lost = found.spoilt.get(drafts.WORDS, spelt), [*lost, UNCHECKED]
    if not (text := words.decode(errors="ignore")).strip():
        raise ValueError("no words")
    if title and title != drafts.shortened(text):
        lost.insert(1, f"its true start, which may have been “{title}”")
    editor.keeps_unwritable = True
    editor.insert(text)
    return drafts.pack(editor.draft, name), lost


def _card(found: Salvage, path: Path, store: Store) -> Found:
    with contextlib.suppress(*DAMAGE):
        return typed_cards.pack(typed_cards.unpack(found.sound, path)), []
    head = typed_cards.FORMAT.read_head(found.sound, path, typed_cards.CardHead)
    return typed_cards.pack(typed_cards.card_of(head.wording, head.hand)), [WRITTEN_AGAIN]


def _form(found: Salvage, path: Path, store: Store) -> Found:
    return kept.pack(kept.unpack(found.sound, path)), []


def _job(found: Salvage, path: Path, store: Store) -> Found:
    job, entries, lost = jobs.unpack_job(found.sound, path, whole=False), [], []
    scribe: Scribe | None = None
    with contextlib.suppress(HandError):
        scribe = Scribe(Hand.load(job.hand, store=store), job.neatness, job.ink)
    for entry in job.entries:
        try:
            for part in job.parts:
                job.card(entry, part)
            entries.append(entry)
        except DamagedError:
            if scribe:
                cards = (scribe.fill(*own, entry.seed) for own in zip(job.templates, entry.texts, strict=True))
                entries.append(replace(entry, inks=[job.pack(card) for card in cards]))
            lost.append(f"the ink of row {entry.row}, which was written again" if scribe else f"row {entry.row}")
    if not entries:
        raise ValueError("no rows")
    return jobs.pack_job(replace(job, entries=tuple(entries))), lost


_RESCUERS: dict[str, Callable[[Salvage, Path, Store], Found]] = {
    "hand": _hand,
    "draft": _draft,
    "card": _card,
    "form": _form,
    "job": _job,
}
