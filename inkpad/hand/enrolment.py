"""Adds ink to a hand's record, and keeps its style up to date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL, UNREAD, AlignedRow, label_points, mean_confidence
from inkpad.align.taught import TaughtRow, is_taught
from inkpad.align.tremor import find_tremor, steady
from inkpad.errors import HandError, InkError
from inkpad.hand.record import Record, Session
from inkpad.hand.shared_letters import remade
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.render.own_pen import PenStudy
from inkpad.runtime.models import Models
from inkpad.style.learning import learn_style, read_sample, taught_style
from inkpad.style.page_habits import learn_page
from inkpad.style.style import Style

STYLE_VERSION = 16  # Raise it when a change to the code makes stored styles stale.
MOST_LETTERS = 50_000  # In one hand: some thirty pages.
LEAST_STROKE_POINTS = 5  # Shorter strokes are alike by chance.


@dataclass(frozen=True)
class SetAside:
    text: str
    reason: str


@dataclass(frozen=True)
class Report:
    """What became of the samples of one enrolment."""

    added: int
    already_there: int
    relabelled: int  # Already there, but under a text that fitted it worse.
    set_aside: tuple[SetAside, ...]


def style_key(models: Models) -> str:
    return f"{STYLE_VERSION}-{models.fingerprint}"


class Learner:
    """Reads each sample at most once."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._steadied: dict[Ink, Ink] = {}
        self._pens, self._inkings = PenStudy(), dict[Ink, dict[str, Array]]()
        self._read: dict[Sample, list[AlignedRow] | str] = {}

    def listen(self, samples: Sequence[Sample]) -> None:
        """Look for tremor in the samples of one sitting. It shows better in all of them than in each alone."""
        new = [sample for sample in samples if sample.ink not in self._steadied]
        if inks := [sample.ink for sample in new]:
            self._inkings.update(zip(inks, self._pens.inkings(new), strict=True))
            tremor = find_tremor(inks, self.models)
            self._steadied.update(zip(inks, steady(inks, tremor, self.models) if tremor else inks, strict=True))

    def read(self, sample: Sample) -> list[AlignedRow] | str:
        """The sample's rows with any tremor taken out, or why it has none."""
        if sample not in self._read:
            self.listen([sample])
            self._read[sample] = self._cut(sample, self._steadied[sample.ink])
        return self._read[sample]

    def read_sitting(self, samples: Sequence[Sample], keep_tremor: bool = False) -> list[list[AlignedRow] | str]:
        self.listen(samples)
        return [self._read_shaken(sample) if keep_tremor else self.read(sample) for sample in samples]

    def _read_shaken(self, sample: Sample) -> list[AlignedRow] | str:
        """The ink as it was written, cut where the steadied ink was."""
        rows, ink = self.read(sample), sample.ink
        if isinstance(rows, str) or self._steadied[ink] is ink:
            return rows
        channels = {**ink.channels, LETTER_CHANNEL: label_points(ink, rows)}
        return self._cut(sample, replace(ink, channels=channels))

    def _cut(self, sample: Sample, ink: Ink) -> list[AlignedRow] | str:
        inked = replace(ink, channels={**ink.channels, **self._inkings[sample.ink]})
        try:
            return read_sample(replace(sample, ink=inked), len(self._read), self.models)
        except InkError as error:
            return str(error)

    def fit(self, sample: Sample) -> float:
        rows = self.read(sample)
        return mean_confidence([] if isinstance(rows, str) else rows)

    def _usable(self, sessions: Sequence[Session], keep_tremor: bool) -> list[tuple[Sample, list[AlignedRow]]]:
        _check_size(sessions)
        used = (session.samples for session in sessions if not session.excluded)
        tried = (pair for own in used for pair in zip(own, self.read_sitting(own, keep_tremor), strict=True))
        return [(sample, own) for sample, own in tried if not isinstance(own, str)]

    def learn(self, sessions: Sequence[Session], keep_tremor: bool = False) -> Style:
        read = self._usable(sessions, keep_tremor)
        if not (rows := [row for _, own in read for row in own]):
            raise HandError("the hand would have no usable ink")
        samples = [sample for session in sessions if not session.excluded for sample in session.samples]
        style = learn_style(rows, self.models)
        return replace(style, dynamics=self._pens.dynamics(samples), page=learn_page(read, self.models))

    def with_style(self, record: Record) -> Record:
        if record.style:
            return record
        return replace(record, style=self.style_of(record), style_key=style_key(self.models))

    def style_of(self, record: Record) -> Style:
        """From its ink, and from its letters if it was shared."""
        if not record.letters:
            return self.learn(record.sessions, record.keep_tremor)
        shared = record.letters.style(self.models, style_key(self.models))
        if not (rows := [row for _, own in self._usable(record.sessions, record.keep_tremor) for row in own]):
            return shared
        if all(isinstance(row, TaughtRow) for row in rows):
            return remade(shared, self.models, taught_style(rows, shared, self.models))
        return remade(shared, self.models, self.learn(record.sessions, record.keep_tremor))


def add_samples(
    record: Record, samples: Sequence[Sample], models: Models, learner: Learner | None = None
) -> tuple[Record, Report]:
    """New samples become a session. Those set aside are kept in it, since a later model may read them."""
    learner, now = learner or Learner(models), datetime.now().astimezone().replace(microsecond=0)
    _check_size([Session(now, tuple(samples))])
    for session in record.sessions:
        learner.listen(session.samples)
    fresh, repeats = _find_repeats(
        [sample for session in record.sessions for sample in session.samples], samples, learner
    )
    sessions = [*record.sessions, Session(now, tuple(fresh))] if fresh else record.sessions
    _check_size(sessions)
    learner.listen(fresh)
    better = {
        old: replace(new, struck=old.struck) if LETTER_CHANNEL in old.ink.channels else replace(old, text=new.text)
        for new, old in repeats
        if len(new.ink.xy) == len(old.ink.xy) and _better_labelled(new, old, learner)
    }
    set_aside = tuple(SetAside(s.text, why) for s in fresh if isinstance(why := learner.read(better.get(s, s)), str))
    report = Report(len(fresh) - len(set_aside), len(repeats) - len(better), len(better), set_aside)
    if report.added or better:
        mended = (replace(old, samples=tuple(better.get(sample, sample) for sample in old.samples)) for old in sessions)
        return learner.with_style(record.with_sessions(mended)), report
    if any(learner.fit(old) > -np.inf for _, old in repeats):
        return record, report
    others = f" (nor could the other {len(samples) - 1} be used)" if samples[1:] else ""
    raise InkError(f"nothing was enrolled: for {samples[0].text[:60]!r}, {learner.read(samples[0])}{others}")


def _better_labelled(new: Sample, old: Sample, learner: Learner) -> bool:
    """A person's word for what ink says outranks inkpad's own reading, which leaves some letters unread."""
    guessed, was_guessed = ((own.ink.channel(DOUBT_CHANNEL) >= UNREAD).sum() for own in (new, old))
    return bool(
        guessed < was_guessed
        or (guessed == was_guessed and new.text != old.text and learner.fit(new) > learner.fit(old))
    )


def _check_size(sessions: Sequence[Session]) -> None:
    if (letters := sum(session.letters for session in sessions)) > MOST_LETTERS:
        raise HandError(f"a hand holds at most {MOST_LETTERS:,} letters, and this one would have {letters:,}")


def _find_repeats(
    stored: list[Sample], samples: Sequence[Sample], learner: Learner
) -> tuple[list[Sample], list[tuple[Sample, Sample]]]:
    """The new samples, and each repeat with the sample that it repeats.

    Strokes are compared, wherever they lie, so that a line is recognised in its words and in another file format.
    """
    owner = {mark: sample for sample in stored for mark in _stroke_marks(sample.ink)}
    fresh, repeats = [], []
    for sample in samples:
        marks = _stroke_marks(sample.ink)
        old = owner[marks[0]] if marks and all(mark in owner for mark in marks) else None
        if old and old.text != sample.text and (is_taught(sample) or is_taught(old)):
            old = None  # One shape may well teach two characters, such as a Greek and a Cyrillic letter.
        # A part of something that was set aside gets its own chance.
        if old and (len(old.ink.xy) == len(sample.ink.xy) or learner.fit(old) > -np.inf):
            repeats.append((sample, old))
        else:
            fresh.append(sample)
            owner |= dict.fromkeys(marks, sample)
    return fresh, repeats


def _stroke_marks(ink: Ink) -> list[bytes]:
    strokes = [stroke for stroke in ink.strokes if len(stroke) >= LEAST_STROKE_POINTS] or ink.strokes
    # Adding zero turns -0.0 into 0.0.
    return [(np.rint((stroke - stroke[0]) * 1000) + 0.0).tobytes() for stroke in strokes]
