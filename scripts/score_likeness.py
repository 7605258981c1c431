"""Measure identification, borrowed characters and the tremor filter on real writers.

    python scripts/score_likeness.py TRAINING_CORPUS SCORING_CORPUS

The scoring writers must be ones that the models never saw. It takes about three minutes.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click
import numpy as np

from inkpad import Ink, InkpadError, Sample
from inkpad.align.extraction import AlignedRow, label_points
from inkpad.align.tremor import find_tremor, steady
from inkpad.glyphs.warping import warp_onto
from inkpad.hand.enrolment import Learner
from inkpad.hand.identifying import STRANGER_BELOW
from inkpad.ink.ink import Array
from inkpad.runtime.models import current_models
from inkpad.style.character_matrix import estimate_matrix
from inkpad.style.identity import Identity
from inkpad.style.learning import learn_style
from inkpad.style.style import Style
from inkpad.text import alphabet
from inkpad.training.corpus import read_corpus

ENROLLED, WRITERS, WORDS, DRAWS = 250, 20, 50, 20
DONORS, DONOR_LETTERS, TURNED = 100, 80, "aehr"
SECONDS_PER_LETTER, SHAKEN_LETTERS = 0.35, 80
MODELS, RANDOM = current_models(), np.random.default_rng(0)


@dataclass
class Writer:
    style: Style
    enrolled: list[Sample]
    others: list[Sample]  # With no text in common with those enrolled.


def rows_of(samples: list[Sample]) -> list[AlignedRow]:
    return [row for own in Learner(MODELS).read_sitting(samples) if not isinstance(own, str) for row in own]


def writers(corpus: Path, letters: int) -> Iterator[Writer]:
    """In a seeded order, those who wrote `letters` to enrol, in words or lines of small letters."""
    texts: dict[str, dict[str, Sample]] = defaultdict(dict)
    for record in read_corpus(corpus):
        text = record.sample.text
        if 3 < len(text) < 60 and sum(map(str.islower, text)) > 0.6 * len(text):
            texts[record.writer].setdefault(text, record.sample)
    for name in RANDOM.permutation(sorted(texts)):
        own = [texts[name][text] for text in RANDOM.permutation(list(texts[name]))]
        total = np.cumsum([len(sample.text.replace(" ", "")) for sample in own])
        count = np.searchsorted(total, letters) + 1
        if total[-1] >= letters and (rows := rows_of(own[:count])):
            yield Writer(learn_style(rows, MODELS), own[:count], own[count:])


def words_of(samples: list[Sample]) -> Iterator[list[AlignedRow]]:
    """Each word of two or more letters, read by itself. Lines are split where the aligner cuts them."""
    for sample in samples:
        labels, start = label_points(sample.ink, rows_of([sample])), 0
        for word in sample.text.split():
            within, start = (labels >= start) & (labels < start + len(word)), start + len(word)
            strokes = [
                own[kept] for own, kept in zip(sample.ink.strokes, np.split(within, sample.ink.ends[:-1]), strict=True)
            ]
            if sum(map(str.isalpha, word)) > 1 and within.any():
                yield rows_of([Sample(word, Ink.from_strokes(strokes))])


def score_identification(scored: list[Writer]) -> None:
    """An unreadable word counts as a miss."""
    hands = [Identity.of_style(writer.style, MODELS) for writer in scored]
    pools = [list(islice(words_of(writer.others), 2 * WORDS)) for writer in scored]

    def likenesses(words: list[list[AlignedRow]]) -> Array:
        try:
            ink = Identity.of_rows(rows, MODELS) if (rows := [row for word in words for row in word]) else None
        except InkpadError:
            ink = None
        return np.array([ink.likeness(hand) if ink else -1 for hand in hands])

    for count in (1, 5, WORDS):
        trials = [
            (number, likenesses([pool[index] for index in chosen]))
            for number, pool in enumerate(pools)
            for chosen in (
                np.arange(len(pool))[:WORDS, None]
                if count == 1
                else [RANDOM.permutation(len(pool))[:count] for _ in range(DRAWS)]
            )
        ]
        own, others = (
            np.array([found[n] for n, found in trials]),
            np.array([np.delete(found, n) for n, found in trials]),
        )
        click.echo(
            f"{count} words: {(own > others.max(1)).mean():.1%} of {len(own)} right; under the limit are "
            f"{(own < STRANGER_BELOW).mean():.1%} of the writer's own "
            f"and {(others < STRANGER_BELOW).mean():.1%} of others'"
        )
    click.echo(f"Words a writer: {min(map(len, pools))} to {max(map(len, pools))}")


def turned(style: Style, letter: str) -> Array | None:
    """The writer's best unjoined one-stroke letter, upside down: a character that no network has seen."""
    own = style.templates[style.templates.own & (style.templates.token == alphabet.tokens(letter)[0])]
    own = own[(own.pieces == 1) & ~own.joins.any(1)]
    return [0, 1] - own.points[:1] if len(own) else None


def score_borrowing(donors: list[Writer], scored: list[Writer]) -> None:
    errors = defaultdict(list)
    for letter in TURNED:
        given, wanted = (
            [(w.style.writer, own) for w in group if (own := turned(w.style, letter)) is not None]
            for group in (donors, scored)
        )
        click.echo(f"Turned {letter}: {len(given)} donors, {len(wanted)} scoring writers")
        for count in (1, 10, DONORS) * DRAWS if len(given) >= DONORS else ():
            vectors, drawings = zip(*(given[index] for index in RANDOM.permutation(len(given))[:count]), strict=True)
            matrix = estimate_matrix(np.array(vectors), drawings)
            real = np.concatenate([own for _, own in wanted])
            for way, writer_of in (("matrix", lambda own: own), ("mean alone", lambda _, mean=matrix.writer: mean)):
                guess = np.concatenate([matrix.drawing_for(writer_of(vector)) for vector, _ in wanted])
                apart = guess - warp_onto(guess, real, np.ones(len(real), int))
                errors[count, way].append(np.sqrt((apart**2).sum(2).mean(1)).mean())
    for (count, way), own in errors.items():
        click.echo(f"{count} samples, {way}: {np.mean(own):.3f} x-heights from the writer's own")


def shaken(sample: Sample, hertz: float, size: float, axes: Array) -> Ink:
    """At an even pace, with a tremor of `size` x-heights that wanders by 5% in frequency and 15% in size."""
    ink = sample.ink
    seconds = (
        np.linspace(0, SECONDS_PER_LETTER * len(sample.text.replace(" ", "")), len(ink.xy)) + 0.15 * ink.stroke_of_point
    )
    slow = np.interp(seconds, np.arange(0, 99, 0.5), RANDOM.normal(size=198))
    phase = 2 * np.pi * (np.cumsum(hertz * (1 + 0.05 * slow) * np.diff(seconds, prepend=0)) + RANDOM.random())
    shake = np.column_stack([np.cos(phase), np.sin(phase)]) @ axes * (1 + 0.15 * slow[::-1, None])
    return Ink(ink.xy + size * 2 * ink.xy[:, 1].std() * shake, ink.ends, {"T": 1000 * seconds})


def score_tremor(scored: list[Writer]) -> None:
    for hertz, size in [(6, 0), *((hertz, size) for hertz in (4, 6, 8, 10) for size in (0.07, 0.15, 0.3))]:
        left = []
        for writer in scored:
            samples = writer.enrolled[: 1 + len(writer.enrolled) * SHAKEN_LETTERS // ENROLLED]
            turn = np.exp(1j * RANDOM.uniform(0, np.pi)) * np.array([1, 1j * RANDOM.uniform(-0.7, 0.7)])
            inks = [shaken(sample, hertz, size, np.column_stack([turn.real, turn.imag])) for sample in samples]
            tremor, clean = find_tremor(inks, MODELS), Ink.join([sample.ink for sample in samples]).xy
            before, after = (
                Ink.join(own).xy - clean for own in (inks, steady(inks, tremor, MODELS) if tremor else inks)
            )
            left.append((tremor is not None, np.linalg.norm(after) / np.linalg.norm(before) if size else 0))
        found, share = np.mean(left, axis=0)
        click.echo(f"{hertz} Hz, {size} x-heights: found in {found:.0%} of writers; {share:.0%} of it is left")


@click.command()
@click.argument("training", type=Path)
@click.argument("scoring", type=Path)
def main(training: Path, scoring: Path) -> None:
    scored = list(writers(scoring, ENROLLED))
    scored.sort(key=lambda writer: -sum(len(sample.text.split()) for sample in writer.others))
    score_identification(scored[:WRITERS])
    score_tremor(scored[:WRITERS])
    score_borrowing(list(writers(training, DONOR_LETTERS)), scored)


if __name__ == "__main__":
    main()
