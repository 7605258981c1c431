"""The hand that users hold."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from inkpad.document import Document
from inkpad.errors import DamagedHandError, FrozenHandError, HandError, InkError, UnlabelledError, WhichHandError
from inkpad.hand.enrolment import Learner, Report, add_samples, style_key
from inkpad.hand.record import FORMAT, MOST_BYTES, Record, Session, unpack
from inkpad.hand.rescuing import may_be_frozen
from inkpad.hand.sharing import SharedHand
from inkpad.hand.shoebox.finds import Progress
from inkpad.hand.shoebox.piles import Pile
from inkpad.hand.shoebox.sorting import Shoebox, sort_writing
from inkpad.hand.store import Store, check_name
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Sample
from inkpad.page.composing import compose
from inkpad.page.frame import own_size
from inkpad.page.pens import own_ink
from inkpad.page.phrases import Phrase, phrases_of
from inkpad.page.settings import Page
from inkpad.page.writer import DEFAULT_NEATNESS, Writer
from inkpad.runtime.models import Models, current_models
from inkpad.storage import files
from inkpad.storage.files import PathLike
from inkpad.style.style import Style
from inkpad.synthesis.writer import StyleWriter
from inkpad.text.alphabet import CHARACTERS
from inkpad.text.mentions import check_phrase_name, name_key

DEFAULT_DEMO = "demo-mixed"
SPECIMEN = (
    "The quick brown fox jumps over the lazy dog.\n"
    "With love and best wishes, now and always!\n"
    "A B C D E F G H I J K L M\n"
    "N O P Q R S T U V W X Y Z\n"
    "0 1 2 3 4 5 6 7 8 9\n"
    "! \" # $ % & ' ( ) * + , - . / : ;\n"
    "< = > ? @ [ \\ ] ^ _ ` { | } ~"
)
SEED_RANGE = 1_000_000
MOST_PHRASES, MOST_PHRASE_POINTS = 200, 50_000


@dataclass(frozen=True)
class Enrolment(Report):
    hand: "Hand"
    notes: list[str]  # What became of each picture.
    sign_offs: list[Sample]  # Found in the pictures, and ready for `keep_phrase`.


class Hand:
    """One person's handwriting. A method that changes it saves the change and returns the hand as it then is."""

    def __init__(self, name: str, record: Record, store: Store, models: Models) -> None:
        """Use `load`, `enroll` or `import_file`."""
        self.name, self.record, self._store, self.models = name, record, store, models

    def __repr__(self) -> str:
        return f"<Hand {self.name!r}>"

    @classmethod
    def load(cls, name: str | None = None, *, store: Store | None = None) -> "Hand":
        """The hand of that name. With no name: the user's only hand, or a demo hand if they have none."""
        store, models = store or Store(), current_models()
        if name is None:
            if len(own := store.names()) > 1:
                raise WhichHandError(f"there are {len(own)} hands, and none was named")
            name = own[0] if own else DEFAULT_DEMO
        name = store.require(name)
        return cls(name, store.read(name, style_key(models), Learner(models).with_style), store, models)

    @classmethod
    def enroll(
        cls,
        name: str,
        *ink: PathLike | Sample | Pile,
        text: str | None = None,
        store: Store | None = None,
        same_session: bool = False,
        progress: Progress = lambda share: None,
    ) -> Enrolment:
        """Make a hand from pictures, ink files, folders, samples or piles, or add them to the hand of that name.

        What files hold of someone else's writing is left out: `sort_writing` gives piles to choose from. `text` says
        what the pictures or unlabelled files read. With `same_session`, it joins the latest session.
        """
        store, samples = store or Store(), [own for own in ink if isinstance(own, Sample)]
        piles, paths = (
            [own for own in ink if isinstance(own, Pile)],
            [o for o in ink if not isinstance(o, Sample | Pile)],
        )
        if text is not None and not paths and ink:
            raise InkError("a text describes files; a sample carries its own")
        if not all(sample.text.strip() for sample in samples):
            raise UnlabelledError("a sample does not say what it reads")
        if ink and not paths:
            return cls._add(name, samples, Pile.join(piles) if piles else None, store, same_session)
        cls.check_open(name, store=store)
        with sort_writing(*paths, text=text, store=store, progress=progress) as box:
            box.check_chosen(own := cls.piles_for(name, box, store=store), name)
            done = cls._add(name, samples, Pile.join([*piles, *own]), store, same_session)
            left_out = [f"Left out as someone else's: {pile}." for pile in box.piles if pile not in own]
        return replace(done, notes=[*box.notes, *left_out, *done.notes])

    @classmethod
    def piles_for(cls, name: str, box: Shoebox, *, store: Store | None = None) -> list[Pile]:
        """Those that may join the hand of that name, or begin it, without anyone's being asked."""
        store = store or Store()
        if not store.find(name):
            return box.main_piles()
        hand = cls.load(name, store=store)
        return box.piles_like(hand.record, hand.style)

    @staticmethod
    def check_open(name: str, *, store: Store | None = None) -> None:
        """Raise now what enrolment under that name would raise after all its reading."""
        store = store or Store()
        with store.changing(name):
            if found := store.find(name):
                _refuse_frozen(found, store.read(found, None))

    @classmethod
    def _add(cls, name: str, samples: list[Sample], pile: Pile | None, store: Store, same_session: bool) -> Enrolment:
        models, samples = current_models(), samples + (pile.samples() if pile else [])
        with store.changing(name):
            found = store.find(name)
            name = found or check_name(name)
            before = store.read(name, style_key(models)) if found else Record()
            _refuse_frozen(name, before)
            record, report = add_samples(before, samples, models, pile.learner if pile else None)
            if same_session and len(record.sessions) > len(before.sessions) > 0:
                *earlier, last, new = record.sessions
                if not last.excluded:
                    record = replace(record, sessions=(*earlier, replace(last, samples=last.samples + new.samples)))
            if record is not before:
                store.write(name, record)
        kept = {name_key(phrase.text) for phrase in record.phrases}
        offered = [phrase for phrase in pile.sign_offs() if name_key(phrase.text) not in kept] if pile else []
        return Enrolment(
            **vars(report), hand=cls(name, record, store, models), notes=pile.notes if pile else [], sign_offs=offered
        )

    @classmethod
    def import_file(cls, path: PathLike, name: str | None = None, *, store: Store | None = None) -> "Hand":
        """Add a backup or a shared hand, under its file's name unless given another."""
        store, models, path = store or Store(), current_models(), Path(path)
        record = unpack(files.read_bytes(path, MOST_BYTES), path, None)
        with FORMAT.reading(str(path)):
            hand = cls("", Learner(models).with_style(record), store, models)
            hand.specimen()  # Letters that cannot be written with are better refused now.
        return cls(store.add(path.stem if name is None else name, hand.record), hand.record, store, models)

    @cached_property
    def style(self) -> Style:
        """The writer vector, glyphs and habits that the current models find in the ink."""
        return self.record.style or Learner(self.models).style_of(self.record)

    @property
    def sessions(self) -> tuple[Session, ...]:
        """Oldest first. `exclude` and `restore` count them from 1."""
        return self.record.sessions

    @property
    def dynamics(self) -> Dynamics:
        """How hard and how fast the person writes, where their tablet measured it."""
        return self.style.dynamics

    @property
    def samples(self) -> list[Sample]:
        """Those of the sessions that are not excluded."""
        return [sample for session in self.sessions if not session.excluded for sample in session.samples]

    @property
    def phrases(self) -> tuple[Sample, ...]:
        """Signatures and phrases kept verbatim. `[[its text]]` places one in any text."""
        return self.record.phrases

    @cached_property
    def placeable_phrases(self) -> Mapping[str, Phrase]:
        return phrases_of(self.phrases)

    @property
    def frozen(self) -> bool:
        return self.record.frozen

    @property
    def seen(self) -> str:
        """The characters that are written from the person's own glyphs."""
        return self.style.seen

    @property
    def unseen(self) -> str:
        """The characters that the model makes up in their style."""
        seen = self.seen
        return "".join(character for character in CHARACTERS if character not in seen)

    @property
    def lacking(self) -> dict[str, str]:
        """The capitals, small letters and digits among `unseen`, under those names."""
        kinds = {"capitals": str.isupper, "small letters": str.islower, "digits": str.isdigit}
        found = {kind: "".join(c for c in self.unseen if c.isascii() and test(c)) for kind, test in kinds.items()}
        return {kind: own for kind, own in found.items() if own}

    def page(self, **settings: Any) -> Page:
        """A page with these settings, and for the rest the hand's own size, pen and ink."""
        settings = {"size_mm": self.size_on(Page(**settings))} | settings
        own = own_ink(self.dynamics.pen, self.style.habits.x_height_mm, settings["size_mm"])
        return Page(**own | settings)

    def size_on(self, page: Page) -> float:
        """The x-height in mm that the person would use on this paper."""
        return own_size(self.style.page.size_mm, page.line_mm, page.rule_mm)

    def writer(self, neatness: float = DEFAULT_NEATNESS, letter_spacing: float = 1.0) -> Writer:
        """What makes this hand's ink, a word at a time."""
        return StyleWriter(self.style, self.models, neatness, letter_spacing)

    def write(
        self, text: str, page: Page | None = None, *, neatness: float = DEFAULT_NEATNESS, seed: int | None = None
    ) -> Document:
        """`neatness` runs from 0 (just as I write) to 1 (my best). With no `seed`, every call differs."""
        page, seed = page or self.page(), secrets.randbelow(SEED_RANGE) if seed is None else seed
        sheets = compose(text, self.writer(neatness, page.letter_spacing), page, seed, self.placeable_phrases)
        return Document(tuple(sheets), page, seed, self.dynamics)

    def specimen(self) -> Document:
        """Every character, in this hand."""
        return self.write(SPECIMEN, Page("none", margin_mm=8), seed=0)

    def shared(self, *, phrases: bool = False) -> SharedHand:
        """What someone else may have of the hand as it is now stored. Kept phrases go with it only if asked."""
        return SharedHand.of(self._store.read(self.name, style_key(self.models)), self.models, phrases)

    def export(self, path: PathLike, *, overwrite: bool = False, phrases: bool = False) -> None:
        """Save `shared`: letter shapes and habits, and nothing that was said. Only `back_up` saves everything."""
        self.shared(phrases=phrases).save(path, overwrite=overwrite)

    def back_up(self, folder: PathLike) -> Path:
        """Save the whole hand under a new dated name in `folder`, and check it by reading it back."""
        self._store.read(self.name, None)
        return self._store.back_up(self.name, folder)

    def keep_phrase(self, sample: Sample) -> "Hand":
        """Keep a signature or phrase verbatim, under its text. It is never learned from."""
        sample = replace(sample, text=check_phrase_name(sample.text))
        if not 1 < len(sample.ink.xy) <= MOST_PHRASE_POINTS or not np.ptp(sample.ink.xy, axis=0).any():
            raise InkError(f"a phrase needs a line of ink, with at most {MOST_PHRASE_POINTS:,} points")

        def keep(record: Record) -> Record:
            if name_key(sample.text) in {name_key(kept.text) for kept in record.phrases}:
                raise HandError(f"{self.name!r} already has a phrase called {sample.text!r}; choose another name")
            if len(record.phrases) >= MOST_PHRASES:
                raise HandError(f"a hand holds at most {MOST_PHRASES} phrases")
            return replace(record, phrases=(*record.phrases, sample))

        return self._edit(keep)

    def forget_phrase(self, name: str) -> "Hand":
        """Move a kept phrase to the bin."""

        def forget(record: Record) -> Record:
            others = tuple(kept for kept in record.phrases if name_key(kept.text) != name_key(name))
            if len(others) == len(record.phrases):
                raise HandError(f"{self.name!r} has no phrase called {name!r}")
            self._store.bin_phrase(self.name, next(kept for kept in record.phrases if kept not in others))
            return replace(record, phrases=others)

        return self._edit(forget)

    def strike(self, session: int, sample: int, span: tuple[int, int], *, struck: bool = True) -> "Hand":
        """Stop or resume using the letter at these points of a sample. Both numbers count from 0."""

        def mark(record: Record) -> Record:
            sessions, samples = list(record.sessions), list(record.sessions[session].samples)
            middle = sum(span) / 2
            others = tuple(own for own in samples[sample].struck if not own[0] <= middle < own[1])
            samples[sample] = replace(samples[sample], struck=others + (span,) * struck)
            sessions[session] = replace(sessions[session], samples=tuple(samples))
            return record.with_sessions(sessions)

        return self._edit(mark)

    def keep_tremor(self, keep: bool = True) -> "Hand":
        """Write with the ink's tremor, or with it taken out. The raw ink is kept either way."""
        return self._edit(lambda record: replace(record.with_sessions(record.sessions), keep_tremor=keep))

    def rename(self, new_name: str) -> "Hand":
        with self._store.changing(self.name):
            name = self._store.require(self.name)
            new_name = (
                check_name(new_name) if self._store.find(new_name) == name else self._store.require_free(new_name)
            )
            self._store.move(name, new_name)
        return Hand(new_name, self.record, self._store, self.models)

    @staticmethod
    def delete(name: str, *, for_good: bool = False, store: Store | None = None) -> None:
        """Move a hand to the bin, or erase it `for_good`. One that is or may be frozen is refused."""
        store = store or Store()
        with store.changing(name):
            try:
                _refuse_frozen(name := store.require(name), store.read(name, None))
            except DamagedHandError:
                if may_be_frozen(store.content(name), name):
                    raise DamagedHandError(f"{name!r} is damaged, and may be frozen, so it was not deleted") from None
            store.remove(name, for_good)

    def freeze(self) -> "Hand":
        """Refuse new ink, changes to sessions and deletion until `unfreeze`."""
        return self._change(self.name, self._store, lambda record: replace(record, frozen=True))

    def unfreeze(self) -> "Hand":
        return self._change(self.name, self._store, lambda record: replace(record, frozen=False))

    def exclude(self, session: int) -> "Hand":
        """Stop learning from a session. Its ink is kept."""
        return self._mark(session, excluded=True)

    def restore(self, session: int) -> "Hand":
        return self._mark(session, excluded=False)

    def _mark(self, number: int, excluded: bool) -> "Hand":
        def mark(record: Record) -> Record:
            if not 1 <= number <= len(record.sessions):
                raise HandError(f"{self.name!r} has no session {number}; it has {len(record.sessions)}")
            sessions = list(record.sessions)
            sessions[number - 1] = replace(sessions[number - 1], excluded=excluded)
            return record.with_sessions(sessions)

        return self._edit(mark)

    def _edit(self, change: Callable[[Record], Record]) -> "Hand":
        def unless_frozen(record: Record) -> Record:
            _refuse_frozen(self.name, record)
            return change(record)

        return self._change(self.name, self._store, unless_frozen)

    @classmethod
    def _change(cls, name: str, store: Store, change: Callable[[Record], Record]) -> "Hand":
        """Apply `change` to what is stored now, which another process may have added to."""
        models = current_models()
        with store.changing(name):
            record = change(store.read(store.require(name), style_key(models)))
            record = Learner(models).with_style(record)
            store.write(name, record)
        return cls(name, record, store, models)


def _refuse_frozen(name: str, record: Record) -> None:
    if record.frozen:
        raise FrozenHandError(f"{name!r} is frozen")
