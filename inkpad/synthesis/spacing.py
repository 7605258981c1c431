"""How far apart a word's letters stand, and how they sway about their places."""

import numpy as np

from inkpad import seeding
from inkpad.glyphs.codec import Shapes
from inkpad.ink.ink import Array
from inkpad.style.habits import Habits
from inkpad.style.style import Style
from inkpad.synthesis.choosing import runs_on
from inkpad.synthesis.joining import Spacing
from inkpad.synthesis.spelled import Spelled
from inkpad.text.alphabet import CAPITALS, DIGITS, LETTERS, LOWER_CASE, SHORT, STOPS

# Lengths are in x-heights.
LEAST_GAP = 0.15  # About as much as a pen is wide.
CLEAR_GAP = 0.55  # After an I, and any neat capital: with a close stroke they make another letter, as I and l make K.
WIDEST_OWN = 0.25  # How far a glyph's own gap may lie beyond the usual, or a word would fall in two.
WIDEST_LIFT = (-2.0, -0.5, 1.0), (1.5, 0.6, 0.3)  # The widest gap within a word, by the writer's joining.
GAP_SHARE = 0.6  # Part of the measured spread of gaps is only the shapes of the letters beside them.
OWN_SHARE = 0.4  # Of how far each glyph's own gap lay from the usual, kept beside a new neighbour.
LOOSENING, NEAT_ROOM = 2.5, 0.22  # How fast neatness opens cramped joins, and how far beyond the writer's own.
DIGIT_ROOM = 1.3  # Times the gap between letters.
RUN_JITTER = 0.4  # Of the spread of gaps, left within a run.
SHORTEST, TALLEST, TALLEST_FIRST = 0.8, 1.17, 1.35  # The top of a small letter such as w.
SWAY = np.array([0.055, 0.035, 0.04, 0.025], np.float32)  # Spreads of a letter's width, height, lean and rise.


def space(style: Style, text: Spelled, chosen: Array, noise: Array, uneven: float, spread: float) -> Spacing:
    """Runs keep their own gaps, and stops hug their words as closely as the writer's do."""
    habits, own, token = style.habits, style.templates, text.tokens[:, 1]
    in_run, usual = (
        runs_on(style, chosen, text.tokens),
        np.where(STOPS[token], habits.stop_gap, habits.letter_gap * np.where(DIGITS[token], DIGIT_ROOM, 1)),
    )
    before, after = (
        np.minimum(np.nan_to_num(gap - usual), WIDEST_OWN)
        for gap in (own.gap_before[chosen], np.roll(own.gap_after[chosen], 1))
    )
    chance = GAP_SHARE * habits.letter_gap_spread * noise
    gaps = usual + uneven * np.where(in_run, before + RUN_JITTER * chance, OWN_SHARE * (before + after) + chance)
    # A tail that joins nothing is room enough, and more would split the word.
    tailed = (own.joined_in[chosen] | np.roll(own.joined_out[chosen], 1)) & ~STOPS[token]
    # Among joined letters a lift of the pen is a break already, and a full gap as well would be a space.
    gaps = np.where(LOWER_CASE[token] & ~in_run, np.minimum(gaps, np.interp(habits.joining, *WIDEST_LIFT)), gaps)
    gaps = np.maximum(np.where(tailed, LEAST_GAP, gaps) + spread, LEAST_GAP)
    loosening = min(1, LOOSENING * (1 - uneven))
    after_capital = loosening * (CAPITALS[text.tokens[:, 0]] & LOWER_CASE[token])
    gaps = np.maximum(gaps, CLEAR_GAP * np.maximum(np.roll(text.ambiguous, 1), after_capital))
    after_letter = LETTERS[text.tokens[:, 0]]
    exact = in_run | after_letter & (STOPS[token] | CAPITALS[token] & habits.in_capitals)
    exact &= ~text.ambiguous
    tight = [index for index, part in text.parts.items() if part.tight]
    gaps[tight], exact[tight] = 0, True
    return Spacing(gaps, exact, habits.join_room + NEAT_ROOM * loosening, spread, loosening)


def sway(letters: Shapes, text: Spelled, habits: Habits, uneven: float) -> None:
    """Vary each letter's size, lean and height in place, so that a glyph's next use is no copy of its last."""
    wider, taller, lean, rise = (uneven * SWAY * seeding.bell(seeding.derive(text.keys, 7), len(SWAY))).T[..., None]
    size, (x, y) = np.where(text.initial, habits.initial_size, 1)[:, None], np.moveaxis(letters.points, -1, 0)
    # A small letter that stood out in its own word would be a capital, or a speck, in another.
    top = np.maximum(y.max(1), 0.3)
    held = np.clip(top, SHORTEST, np.where(text.first, TALLEST_FIRST, TALLEST)) / top
    size = size * np.where(SHORT[letters.token], held, 1)[:, None]
    x[:], y[:] = size * (x * (1 + wider) + lean * (y - 0.5)), size * y * (1 + taller) + rise
