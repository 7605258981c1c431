"""Adds ink to a hand's record, and keeps its style up to date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from inkpad.errors import HandError, InkError
from inkpad.hand.record import Record, Session
from inkpad.ink.ink import Ink, Sample
from inkpad.runtime.models import Models
from inkpad.style.extraction import Row
from inkpad.style.learning import learn_style, read_sample

STYLE_VERSION = 1  # Raise it when a change to the code makes stored styles stale.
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
        self._read: dict[Sample, list[Row] | str] = {}

    def read(self, sample: Sample) -> list[Row] | str:
        """The sample's rows, or why it has none."""
        if sample not in self._read:
            try:
                self._read[sample] = read_sample(sample, len(self._read), self.models)
            except InkError as error:
                self._read[sample] = str(error)
        return self._read[sample]

    def fit(self, sample: Sample) -> float:
        rows = self.read(sample)
        return (
            -np.inf if isinstance(rows, str) else float(np.concatenate([row.glyphs.confidence for row in rows]).mean())
        )

    def restyle(self, record: Record) -> Record:
        """The record with a style learned from the sessions that are not excluded."""
        _check_size(record.sessions)
        read = [self.read(sample) for session in record.sessions if not session.excluded for sample in session.samples]
        rows = [row for own in read if not isinstance(own, str) for row in own]
        if not rows:
            raise HandError("that would leave the hand no usable ink")
        return replace(record, style=learn_style(rows, self.models), style_key=style_key(self.models))


def add_samples(record: Record, samples: Sequence[Sample], models: Models) -> tuple[Record, Report]:
    """New samples become a session. Those set aside are kept in it, since a later model may read them."""
    stored = [sample for session in record.sessions for sample in session.samples]
    fresh, repeats = _find_repeats(stored, samples)
    session = Session(datetime.now().astimezone().replace(microsecond=0), tuple(fresh))
    _check_size([*record.sessions, session])
    learner = Learner(models)
    better = {
        old: Sample(new.text, old.ink)
        for new, old in repeats
        if old in stored
        and len(new.ink.xy) == len(old.ink.xy)
        and new.text != old.text
        and learner.fit(new) > learner.fit(old)
    }
    set_aside = tuple(SetAside(sample.text, why) for sample in fresh if isinstance(why := learner.read(sample), str))
    report = Report(len(fresh) - len(set_aside), len(repeats) - len(better), len(better), set_aside)
    if not report.added and not better:
        if repeats and stored and not all(isinstance(learner.read(old), str) for _, old in repeats):
            return record, report
        text, why = (
            (set_aside[0].text, set_aside[0].reason) if set_aside else (samples[0].text, learner.read(samples[0]))
        )
        others = f" (nor could the other {len(samples) - 1} samples be used)" if samples[1:] else ""
        raise InkError(f"nothing was enrolled: for {text[:60]!r}, {why}{others}")
    sessions = [
        replace(old, samples=tuple(better.get(sample, sample) for sample in old.samples)) for old in record.sessions
    ]
    return learner.restyle(replace(record, sessions=tuple(sessions + [session] * bool(fresh)))), report


def _check_size(sessions: Sequence[Session]) -> None:
    if (letters := sum(session.letters for session in sessions)) > MOST_LETTERS:
        raise HandError(f"a hand holds at most {MOST_LETTERS:,} letters, and this one would have {letters:,}")


def _find_repeats(stored: list[Sample], samples: Sequence[Sample]) -> tuple[list[Sample], list[tuple[Sample, Sample]]]:
    """The new samples, and each repeat with the sample that it repeats.

    Strokes are compared, wherever they lie, so that a line is recognised in its words and in another file format.
    """
    owner = {mark: sample for sample in stored for mark in _stroke_marks(sample.ink)}
    fresh, repeats = [], []
    for sample in samples:
        marks = _stroke_marks(sample.ink)
        known = [mark for mark in marks if mark in owner]
        if sum(map(len, known)) > 0.8 * sum(map(len, marks)):
            repeats.append((sample, owner[known[0]]))
        else:
            fresh.append(sample)
            owner |= dict.fromkeys(marks, sample)
    return fresh, repeats


def _stroke_marks(ink: Ink) -> list[bytes]:
    strokes = [stroke for stroke in ink.strokes if len(stroke) >= LEAST_STROKE_POINTS] or ink.strokes
    return [np.rint((stroke - stroke[0]) * 1000).astype(np.int64).tobytes() for stroke in strokes]
