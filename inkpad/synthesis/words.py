"""Writes words in a style."""

from collections.abc import Sequence

import numpy as np

from inkpad import seeding
from inkpad.align.extraction import LETTER_CHANNEL
from inkpad.errors import UnwritableError
from inkpad.glyphs import codec
from inkpad.glyphs.codec import Shapes
from inkpad.glyphs.seams import round_seams
from inkpad.ink import geometry
from inkpad.ink.ink import TONE, WIDTH, Array, Ink
from inkpad.ink.word import BOXED_BEARING, Word, overhang
from inkpad.runtime.models import Models
from inkpad.style.habits import Habits
from inkpad.style.style import Style
from inkpad.synthesis import bars, joining, marks, spacing
from inkpad.synthesis.bending import bend_templates
from inkpad.synthesis.choosing import choose_templates, runs_on
from inkpad.synthesis.inking import ink_letters
from inkpad.synthesis.spelled import Spelled, spell
from inkpad.text import alphabet, spelling

BATCH_LETTERS = 768  # Small enough to stay in the processor's cache.
NEATEST_UNEVENNESS = 0.2  # The share of the writer's variation that is left at neatness 1.
WORD_SPREAD = 1.5  # Words move this much further apart than their letters do.
INKING_LEVELS = 64  # To a unit. Round values pack small.
MOST_NAMED = 8  # Characters in one error.
SEPARATOR_CODES = "\x1c\x1d\x1e\x1f"  # White space to Python, but to nobody who types.
# Of the writer's spread in size and height, what jumps from word to word. The rest drifts, and is the page's to draw.
WORD_SIZE_SHARE, WORD_RISE_SHARE = 0.4, 0.25


def check_writable(text: str, style: Style) -> None:
    """Raise a `TextError` that names each character that cannot be written."""
    spelled = {
        c: spelling.bases(c, style.taught) for c in dict.fromkeys(text) if not c.isspace() or c in SEPARATOR_CODES
    }
    bases = "".join(spelled.values())
    unknown = {base for base, row in zip(bases, style.candidates(bases)[:, 0].tolist(), strict=True) if row < 0}
    bad = [character for character, own in spelled.items() if not unknown.isdisjoint(own)]
    if bad:
        named = [
            f"{spelling.describe(c)} on line {len((text[: text.index(c)] + '.').splitlines())}"
            for c in bad[:MOST_NAMED]
        ]
        more = f" and {len(bad) - MOST_NAMED} more" if len(bad) > MOST_NAMED else ""
        raise UnwritableError(f"cannot write {', '.join(named)}{more}")


def unevenness(neatness: float) -> float:
    """The share kept of the writer's variation in spacing, size, slant and baseline."""
    return 1 - neatness * (1 - NEATEST_UNEVENNESS)


def write_words(
    words: Sequence[str],
    keys: Array,
    style: Style,
    neatness: float,
    models: Models,
    spread: float = 0.0,
    labelled: bool = False,
) -> list[Word]:
    """No word's ink depends on another's text or key. `spread` is further room between letters, in x-heights.

    With `labelled`, the ink has a `LETTER_CHANNEL`: the place of each point's letter in its word, or -1 in an accent.
    """
    keys = seeding.derive(keys, style.luck)
    batch = np.cumsum([len(word) for word in words]) // BATCH_LETTERS
    spans = (slice(*span) for span in zip(*geometry.runs(batch), strict=True))
    batches = (_write_batch(words[span], keys[span], style, neatness, models, spread, labelled) for span in spans)
    return [word for written in batches for word in written]


def _write_batch(
    words: Sequence[str], keys: Array, style: Style, neatness: float, models: Models, spread: float, labelled: bool
) -> list[Word]:
    text, uneven = spell(words, keys, style.taught, style.habits.in_capitals), unevenness(neatness)
    chosen = choose_templates(style, text, neatness)
    noise = seeding.bell(seeding.derive(text.keys, 1), codec.VARIATIONS + 1)
    letters = bend_templates(style, chosen, text.tokens, noise[:, 1:], neatness, models)
    spacing.sway(letters, text, style.habits, uneven)
    marks.reshape(letters, marks.forgotten_dots(text, style.habits.undotted, neatness) | text.parts)
    room = spacing.space(style, text, chosen, noise[:, 0], uneven, spread)
    crossed = bars.uncross(letters, style.templates[chosen], text.tokens, runs_on(style, chosen, text.tokens))
    room.gaps[crossed] = np.maximum(room.gaps[crossed], bars.STEM_GAP + spread)
    room.gaps[crossed - 1] += bars.LEAD_GAP
    placed = joining.place(letters, room, text.first)
    round_seams(placed, np.flatnonzero(placed.joined_in))
    bars.cross(placed, crossed, noise[:, 1])
    bearings = BOXED_BEARING * ~alphabet.LOWER_CASE[text.tokens[:, 1][np.stack(geometry.runs(text.word)) - [[0], [1]]]]
    wobble = seeding.bell(seeding.derive(keys, 0), 4) * uneven
    glyphs, word, letter = _complete(placed, text, chosen, noise, style)
    inking = ink_letters(style, chosen, placed, text.keys)[letter] * (letter >= 0)[:, None, None]
    bearings[0] += style.page.tidied(uneven).spaces(wobble[:, 3] / uneven) + WORD_SPREAD * spread
    if labelled:
        places = np.append(geometry.positions_within(np.bincount(text.word)), -1)[letter]
        inking = np.dstack([inking, np.repeat(places[:, None], codec.POINTS, 1)])
    return _finish(glyphs, word, inking, bearings, wobble, style.habits)


def _complete(letters: Shapes, text: Spelled, chosen: Array, noise: Array, style: Style) -> tuple[Shapes, Array, Array]:
    """With taught characters in full and the marks as further glyphs; each glyph's word; and its letter, or -1."""
    glyphs, words = marks.add_marks(letters, text.word, text.parts, noise, style.accents)
    drawing = style.templates.drawing[chosen]
    if not glyphs and (drawing < 0).all():
        return letters, text.word, np.arange(len(letters))
    places = [np.flatnonzero(drawing < 0)]
    written = [letters[places[0]]]
    for index in np.flatnonzero(drawing >= 0):
        outline = style.templates.points[chosen[index]]
        written.append(marks.draw_in_full(outline, letters.points[index], style.drawings[drawing[index]], noise[index]))
        places.append(np.full(len(written[-1]), index))
    place = np.concatenate(places)
    in_turn = np.argsort(place, kind="stable")
    order = np.argsort(word := np.concatenate([text.word[place[in_turn]], *words]), kind="stable")
    letter = np.pad(place[in_turn], (0, len(word) - len(place)), constant_values=-1)
    return Shapes.join([Shapes.join(written)[in_turn], *glyphs])[order], word[order], letter[order]


def _finish(
    glyphs: Shapes, word_of_glyph: Array, inking: Array, bearings: Array, wobble: Array, habits: Habits
) -> list[Word]:
    """Cut the ink into words, each with its slant, size and height. `bearings` is (2, words): room before, after."""
    index, lifts = joining.string_together(glyphs, inking[..., :2])
    word = word_of_glyph[index // codec.POINTS]
    starts, stops = geometry.runs(word)
    size = np.exp(WORD_SIZE_SHARE * habits.size_spread * wobble[:, 0])
    slant = habits.slant + habits.slant_spread * wobble[:, 1]
    rise = WORD_RISE_SHARE * habits.drift * wobble[:, 2]
    x, y = glyphs.points.reshape(-1, 2)[index].T * size[word]
    outside = overhang(y)
    outside -= np.minimum.reduceat(outside, starts)[word]
    x = x - np.minimum.reduceat(x + outside, starts)[word]
    widths = np.maximum.reduceat(x - outside, starts) + bearings[1]
    xy = np.column_stack([x + slant[word] * (y - 0.5), rise[word] - y]).astype(np.float32)
    columns = np.rint(inking.reshape(-1, inking.shape[2])[index].T * INKING_LEVELS) / INKING_LEVELS
    channels = dict(zip((WIDTH, TONE, LETTER_CHANNEL), columns, strict=False)) if inking.any() else {}
    ink, (low, high) = Ink(xy, np.flatnonzero(lifts) + 1, channels), geometry.boxes(xy[:, 0], starts)
    measures = np.column_stack([widths, low, high, bearings[0]]).tolist()
    return [Word(ink.cut(start, stop), *row) for start, stop, row in zip(starts, stops, measures, strict=True)]
