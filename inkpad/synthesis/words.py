"""Writes words in a style."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.errors import TextError
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.runtime.models import Models
from inkpad.style import alphabet, spelling
from inkpad.style import glyphs as codec
from inkpad.style.glyphs import Shapes
from inkpad.style.habits import Habits
from inkpad.style.style import Style
from inkpad.synthesis import chance, joining, marks
from inkpad.synthesis.choosing import choose_templates, may_join

BATCH_LETTERS = 768  # Small enough to stay in the processor's cache.
# Each pair is the value at neatness 0, and at 1.
TIDYING = (0.1, 0.8)  # How far an own glyph moves towards the writer's usual form of it.
OWN_VARIATION = (0.4, 0.2)
ALLOGRAPH_VARIATION = (0.7, 0.3)
UNEVENNESS = (1.0, 0.2)  # The share kept of the writer's variation in spacing, size, slant and baseline.
LEAST_GAP = 0.17  # A little more than a pen is wide.
SIDE_BEARING = 0.5  # How much a stroke counts towards a word's width for each x-height outside the small letters.
GAP_SHARE = 0.6  # Part of the measured spread of gaps is only the shapes of the letters beside them.
MOST_NAMED = 8
SEPARATOR_CODES = "\x1c\x1d\x1e\x1f"  # White space to Python, but to nobody who types.


@dataclass(frozen=True, eq=False)
class Word:
    """Lengths are in x-heights, with y down. The word starts at x = 0 on the baseline, and loops may overhang."""

    ink: Ink
    width: float
    left: float  # Furthest ink.
    right: float
    space: float  # The gap that the writer would leave before it.


def check_writable(text: str, style: Style) -> None:
    """Raise a `TextError` that names each character that cannot be written."""
    spelled = {c: spelling.bases(c) for c in dict.fromkeys(text) if not c.isspace() or c in SEPARATOR_CODES}
    bases = "".join(spelled.values())
    unknown = {base for base, row in zip(bases, style.candidates(bases)[:, 0].tolist(), strict=True) if row < 0}
    bad = [character for character, own in spelled.items() if not unknown.isdisjoint(own)]
    if bad:
        named = [
            f"{spelling.describe(c)} on line {len((text[: text.index(c)] + '.').splitlines())}"
            for c in bad[:MOST_NAMED]
        ]
        more = f" and {len(bad) - MOST_NAMED} more" if len(bad) > MOST_NAMED else ""
        raise TextError(f"cannot write {', '.join(named)}{more}; replace or remove {'them' if bad[1:] else 'it'}")


def unevenness(neatness: float) -> float:
    return _dial(UNEVENNESS, neatness)


def write_words(words: Sequence[str], keys: Array, style: Style, neatness: float, models: Models) -> list[Word]:
    """Each word's ink depends only on its text, its key, the style and the neatness."""
    batch = np.cumsum([len(word) for word in words]) // BATCH_LETTERS
    spans = zip(*geometry.runs(batch), strict=True)
    return [
        word
        for start, stop in spans
        for word in _write_batch(words[start:stop], keys[start:stop], style, neatness, models)
    ]


def _dial(ends: tuple[float, float], neatness: float) -> float:
    return ends[0] + neatness * (ends[1] - ends[0])


def _write_batch(words: Sequence[str], keys: Array, style: Style, neatness: float, models: Models) -> list[Word]:
    spelled, parts = [spelling.bases(word) for word in words], spelling.changed_parts("".join(words))
    lengths, bases = np.array([len(word) for word in spelled]), "".join(spelled)
    place, word = geometry.positions_within(lengths), np.repeat(np.arange(len(words)), lengths)
    token = alphabet.tokens(bases)
    before, after = alphabet.neighbours(token, place == 0)
    tokens, letter_keys = np.column_stack([before, token, after]), chance.derive(keys[word], place + 1)
    for index, part in parts.items():
        if part.moved:
            tokens[index, ::2] = tokens[index - 1, 2] = tokens[(index + 1) % len(token), 0] = alphabet.EDGE
    chosen = choose_templates(style, style.candidates(bases), tokens, lengths, chance.derive(letter_keys, 0), neatness)
    noise, uneven = chance.bell(chance.derive(letter_keys, 1), codec.VARIATIONS + 1), unevenness(neatness)
    letters = _generate(style, chosen, tokens, noise[:, 1:], neatness, models)
    marks.reshape(letters, parts)
    gaps = np.maximum(
        style.habits.letter_gap + GAP_SHARE * uneven * style.habits.letter_gap_spread * noise[:, 0], LEAST_GAP
    )
    gaps[[index for index, part in parts.items() if part.tight]] = 0
    glyphs, word = marks.add_marks(joining.place(letters, gaps, place == 0), word, parts, noise)
    return _finish(glyphs, word, chance.bell(chance.derive(keys, 0), 4) * uneven, style.habits)


def _generate(style: Style, chosen: Array, tokens: Array, noise: Array, neatness: float, models: Models) -> Shapes:
    """Each template, bent by the generator. Letters join only where both templates do."""
    start = style.templates[chosen]
    own = start.own | (start.token == alphabet.OTHER)  # All that is known of a sign is its template.
    joined_in = start.joined_in & np.roll(start.joined_out, 1) & may_join(tokens)
    joined_out = np.roll(joined_in, -1)
    usual, varied = models.run(
        "generator",
        shape=style.shapes[chosen],
        tokens=tokens,
        pieces=start.pieces,
        flags=np.column_stack([start.joins, joined_in, joined_out, own]),
        style=np.hstack([np.tile(style.writer, (len(start), 1)), style.writer_character[start.token]]),
        noise=np.ascontiguousarray(noise[:, None]),
    )
    # A glyph that loses a join needs the whole bend, which takes its tail in.
    as_written = own & (start.joined_in == joined_in) & (start.joined_out == joined_out)
    pull = np.where(as_written, _dial(TIDYING, neatness), 1.0)
    variation = np.where(own, _dial(OWN_VARIATION, neatness), _dial(ALLOGRAPH_VARIATION, neatness))
    bend = (pull[:, None] * usual + variation[:, None] * varied[:, 0]).astype(np.float32)
    points = start.points + codec.decode(bend, start.pieces)
    bent = Shapes(points, start.token, start.pieces, start.joined_in, start.exit_piece)
    return joining.shorten_tails(bent, joined_in, style.habits.longest_link)


def _finish(glyphs: Shapes, word_of_glyph: Array, wobble: Array, habits: Habits) -> list[Word]:
    """Give each word its slant, size and height, and cut the ink into words."""
    index, lifts = joining.string_together(glyphs)
    word = word_of_glyph[index // codec.POINTS]
    starts, stops = geometry.runs(word)
    size, slant = np.exp(habits.size_spread * wobble[:, 0]), habits.slant + habits.slant_spread * wobble[:, 1]
    x, y = glyphs.points.reshape(-1, 2)[index].T * size[word]
    outside = SIDE_BEARING * np.maximum(np.abs(y - 0.5) - 0.5, 0)
    outside -= np.minimum.reduceat(outside, starts)[word]
    x = x - np.minimum.reduceat(x + outside, starts)[word]
    widths = np.maximum.reduceat(x - outside, starts)
    xy = np.column_stack([x + slant[word] * (y - 0.5), 0.5 * habits.drift * wobble[word, 2] - y]).astype(np.float32)
    ink, (low, high) = Ink(xy, np.flatnonzero(lifts) + 1), geometry.boxes(xy[:, 0], starts)
    spaces = habits.word_gap + GAP_SHARE * habits.word_gap_spread * wobble[:, 3]
    measures = np.column_stack([widths, low, high, spaces]).tolist()
    return [Word(ink.cut(start, stop), *row) for start, stop, row in zip(starts, stops, measures, strict=True)]
