"""From one writer's samples to their glyphs: each sample is aligned to its text, and cut."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkpad.align import viterbi
from inkpad.align.accents import claim_accents
from inkpad.align.cutting import Letter, cut_as_labelled, cut_letters
from inkpad.align.strays import drop_strays, return_marks
from inkpad.align.trace import POINTS_PER_FRAME, Trace, frame_features, trace_ink
from inkpad.errors import InkError
from inkpad.glyphs import codec
from inkpad.glyphs.codec import Glyphs
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.text import alphabet, spelling

MOST_SAMPLE_LETTERS = 1000  # A page. Aligning costs the square of a sample's length.
# Confidences are the aligner's mean log probabilities.
LEAST_SAMPLE_CONFIDENCE = -2.6  # Below it a sample does not say what its text says.
LEAST_GLYPH_CONFIDENCE = -2.5  # Below it a glyph is probably another letter.
LEAST_LABELLED_CONFIDENCE = -1.5  # Given cuts outrank the aligner, which doubts any unusual stroke order.
LEAST_PAPER_CONFIDENCE = -2.4  # So do cuts from a picture, but by less: their stroke order is a guess.
IN_CAPITALS, CASE_MARGIN = -1.7, 0.3  # Ink that reads below the first as typed, and above both as capitals, is those.
LETTER_CHANNEL = "LETTER"  # Each point's index among the text's non-space characters, or -1.
DOUBT_CHANNEL = "DOUBT"  # On ink from paper: minus the log probability that the picture shows each point's letter.
UNREAD = 10.0  # A doubt this great means that the letter's label is only a guess. It is never written.

# Frame features to (log probabilities, log prior).
Scorer = Callable[[Array], Sequence[Array]]
# Mends cuts in place, given the letters, which of them may be cut from the one before afresh, and the trace's points.
Recutter = Callable[[list[Letter], Array, Array], None]


@dataclass(frozen=True, eq=False)
class Origin:
    """Where in its sample a glyph was found. Ranges are start and stop points of the raw ink."""

    letter: int  # Index among the text's non-space characters.
    body: tuple[int, int]
    strokes: list[tuple[int, int]]
    struck: bool
    doubt: float
    accent: str  # The mark that the last of its strokes are, if that is sure.

    @property
    def usable(self) -> bool:
        return not self.struck and self.doubt < UNREAD


@dataclass(frozen=True, eq=False)
class AlignedRow:
    """One written row of glyphs, still where the pen left them and in the trace's units."""

    glyphs: Glyphs
    heights: Array  # (letters, 2) bottom and top of each body
    unit_mm: float
    origins: list[Origin]

    @property
    def x(self) -> Array:
        return self.glyphs.points[..., 0].mean(1)


def cut_sample(sample: Sample, number: int, score: Scorer, recut: Recutter | None = None) -> list[AlignedRow]:
    """The sample's rows, or an `InkError` that says why it does not match its text.

    Someone who writes in capitals copies any text in capitals, so ink that reads poorly is tried as those too.
    """
    capitals = sample.text.translate(alphabet.AS_CAPITALS)
    if capitals == sample.text or LETTER_CHANNEL in sample.ink.channels:
        return _cut(sample, number, score, recut)
    try:
        rows, refusal = _cut(sample, number, score, recut), None
    except InkError as error:
        rows, refusal = [], error
    if mean_confidence(rows) < IN_CAPITALS:
        with contextlib.suppress(InkError):
            if (
                mean_confidence(other := _cut(replace(sample, text=capitals), number, score, recut))
                > IN_CAPITALS + CASE_MARGIN
            ):
                return other
    if refusal:
        raise refusal
    return rows


def mean_confidence(rows: Sequence[AlignedRow]) -> float:
    return float(np.concatenate([row.glyphs.confidence for row in rows]).mean()) if rows else -np.inf


def _cut(sample: Sample, number: int, score: Scorer, recut: Recutter | None) -> list[AlignedRow]:
    typed = spelling.visible(sample.text).split()
    words = [spelling.bases(word) for word in typed]
    text = alphabet.tokens("".join(words))
    parts = np.array([len(spelling.parts_of(character)) for character in "".join(typed)])
    # An accented letter is found by its base, but must not be taken for it.
    kept_as, changed = text.copy(), spelling.changed_parts("".join(typed))
    kept_as[list(changed)] = alphabet.OTHER
    if not 0 < len(text) <= MOST_SAMPLE_LETTERS:
        raise InkError(
            f"it has over {MOST_SAMPLE_LETTERS} letters; label it line by line" if words else "it has no text"
        )
    if (kept_as == alphabet.OTHER).mean() > 0.7:
        raise InkError("most of its characters are ones that inkpad cannot learn")
    trace = trace_ink(sample.ink, len(text))
    character_of = np.repeat(np.arange(len(parts)), parts)
    if LETTER_CHANNEL in sample.ink.channels:
        kept_as[parts[character_of] > 1] = alphabet.OTHER  # Such a label does not tell the parts of "æ" apart.
        owner = _owners(sample.ink.channels[LETTER_CHANNEL][trace.source], character_of)
        least = LEAST_PAPER_CONFIDENCE if DOUBT_CHANNEL in sample.ink.channels else LEAST_LABELLED_CONFIDENCE
        letters = cut_as_labelled(trace, kept_as, owner)
        confidence = np.maximum(_labelled_confidence(trace, text, owner, score), least)
    else:
        alignment = _align(trace, text, score)
        letters, confidence = cut_letters(trace, kept_as, alignment.letter), alignment.confidence
    claim_accents(letters, changed, trace.xy)
    if DOUBT_CHANNEL in sample.ink.channels:
        return_marks(letters, trace.xy)
    drop_strays(letters, trace.xy)
    first = geometry.positions_within(np.array([len(word) for word in words])) == 0
    if recut and (movable := ~first & _movable(letters, trace, sample)).any():
        recut(letters, movable, trace.xy)
    inked = np.array([letter.has_ink() for letter in letters])
    if not (inked & (kept_as != alphabet.OTHER)).any():
        raise InkError("none of its letters were found")
    letters = [letter for letter in letters if letter.has_ink()]
    before, after = alphabet.neighbours(text, first)
    points = np.hstack([trace.xy, sample.ink.inking[trace.source]], dtype=np.float32)
    found = glyphs_of(letters, points, before[inked], after[inked], confidence[inked], number)
    bodies = [letter.body for letter in letters]
    heights = np.array([(trace.xy[body, 1].min(), trace.xy[body, 1].max()) for body in bodies])
    spans = zip(*geometry.runs(trace.row[[body[0] for body in bodies]]), strict=True)
    origins = [find_origin(*own, trace, sample) for own in zip(letters, character_of[inked].tolist(), strict=True)]
    return [
        AlignedRow(found[start:stop], heights[start:stop], trace.unit_mm, origins[start:stop]) for start, stop in spans
    ]


def _movable(letters: Sequence[Letter], trace: Trace, sample: Sample) -> Array:
    """(letters,) whether the cut before each is a guess. A person's own cuts have no doubt."""
    doubts = sample.ink.channels.get(
        DOUBT_CHANNEL, np.full(len(sample.ink.xy), LETTER_CHANNEL not in sample.ink.channels)
    )
    doubted = np.array([own.has_ink() and doubts[trace.source[own.body[len(own.body) // 2]]] != 0 for own in letters])
    return doubted | np.roll(doubted, 1)


def glyphs_of(
    letters: Sequence[Letter], points: Array, before: Array, after: Array, confidence: Array, sample: int
) -> Glyphs:
    """`points` is (points, 4): x, y and `Ink.inking`."""
    strokes = [letter.strokes() for letter in letters]
    pieces = np.array([len(own) for own in strokes])
    flat = [stroke for own in strokes for stroke in own]
    piece = np.repeat(np.arange(len(flat)), [len(stroke) for stroke in flat])
    sampled = codec.sample_pieces(points[np.concatenate(flat)], piece, pieces)
    return Glyphs(
        points=sampled[..., :2].copy(),
        token=np.array([letter.token for letter in letters]),
        pieces=pieces,
        joined_in=np.array([letter.joined_in for letter in letters]),
        exit_piece=np.array([letter.exit_piece() for letter in letters]),
        before=before,
        after=after,
        confidence=confidence,
        sample=np.full(len(letters), sample),
        gap=np.full(len(letters), np.nan, np.float32),
        inking=sampled[..., 2:].astype(np.float16),
    )


def _align(trace: Trace, text: Array, score: Scorer) -> viterbi.Alignment:
    features = frame_features(trace.path)
    if not viterbi.can_align(len(features), len(text)):
        raise InkError("there is too little ink for its text")
    scores, log_prior = score(features)
    [alignment] = viterbi.align([scores], [text], [viterbi.pen_lifts(trace.path)], log_prior)
    if alignment.confidence.mean() < LEAST_SAMPLE_CONFIDENCE:
        unread = (alignment.confidence < LEAST_SAMPLE_CONFIDENCE).sum()
        raise InkError(f"the ink does not read as its text ({unread} of {len(text)} letters were not found)")
    return alignment


def _owners(labels: Array, character_of: Array) -> Array:
    """(points,) the first part of the character that each label names, or -1."""
    return np.where((labels >= 0) & (labels <= character_of[-1]), np.searchsorted(character_of, np.rint(labels)), -1)


def _labelled_confidence(trace: Trace, text: Array, owner: Array, score: Scorer) -> Array:
    letter = np.clip(owner[trace.path_source[::POINTS_PER_FRAME]], 0, len(text) - 1)
    return viterbi.confidence(score(frame_features(trace.path))[0], text, letter)


def find_origin(letter: Letter, index: int, trace: Trace, sample: Sample) -> Origin:
    strokes = [(trace.source.item(own[0]), trace.source.item(own[-1]) + 1) for own in letter.pieces + letter.marks]
    # The longest stroke stands for the body: other letters may have been written between two of them.
    start, stop = max(strokes[: len(letter.pieces) or None], key=lambda span: span[1] - span[0])
    middle = (start + stop - 1) // 2
    struck, doubts = any(low <= middle < high for low, high in sample.struck), sample.ink.channels.get(DOUBT_CHANNEL)
    return Origin(index, (start, stop), strokes, struck, 0.0 if doubts is None else doubts.item(middle), letter.accent)


def label_points(ink: Ink, rows: Sequence[AlignedRow]) -> Array:
    """(points,) the cuts that gave these rows, as a LETTER_CHANNEL."""
    labels = np.full(len(ink.xy), np.nan)
    for origin in (origin for row in rows for origin in row.origins):
        for start, stop in origin.strokes:
            labels[start:stop] = origin.letter
    for stroke in np.split(labels, ink.ends[:-1]):
        # Where the pen rested, a stroke has points beyond those that its letters took.
        known = np.flatnonzero(~np.isnan(stroke))
        stroke[:] = stroke[np.clip(np.arange(len(stroke)), known[0], known[-1])] if len(known) else -1
    return np.nan_to_num(labels, nan=-1)
