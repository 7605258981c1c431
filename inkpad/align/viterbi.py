"""Forces the aligner's frame scores to a known text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.align.trace import POINTS_PER_FRAME
from inkpad.ink.ink import Array
from inkpad.text.alphabet import OTHER

STATES = 3  # A letter's beginning, middle and end.
CLASSES = OTHER * STATES
SKIP_COST = 2.0  # Nats, as are the rewards and costs below, for passing over one of those states.
LIFT_REWARD = 3.0  # Letters tend to change where the pen lifts.
PRIOR_WEIGHT = 0.6  # Without it, common letters swallow rare ones.
UNKNOWN_COST = 2.5  # What a character outside the alphabet pays to match anything.
IMPOSSIBLE = -1e9  # Finite, so that sums of it are still numbers.


@dataclass(frozen=True, eq=False)
class Alignment:
    letter: Array  # (frames,) index into the text's letters; each letter has at least one frame
    confidence: Array  # (letters,) mean log probability, 0 at best


def can_align(frames: int, letters: int) -> bool:
    """Whether there are frames enough, when a letter takes at least one."""
    return 0 < letters <= frames


def pen_lifts(path: Array) -> Array:
    """(frames,) true where a frame begins in the air or just after it."""
    up = path[:, 2] == 0
    return (up | np.roll(up, 1))[::POINTS_PER_FRAME]


def align(scores: Sequence[Array], texts: Sequence[Array], lifts: Sequence[Array], log_prior: Array) -> list[Alignment]:
    """Align several samples in one pass: (frames, CLASSES) log probabilities, tokens and `pen_lifts` of each."""
    frames = np.array([len(score) for score in scores])
    edges = np.cumsum([0, *(len(text) for text in texts)])
    emission = np.zeros((frames.max(), STATES, edges[-1]), np.float32)
    reward = np.zeros((frames.max(), edges[-1]), np.float32)
    for score, text, lift, start, stop in zip(scores, texts, lifts, edges[:-1], edges[1:], strict=True):
        weighed = score - PRIOR_WEIGHT * log_prior
        anything = np.repeat(weighed.max(1, keepdims=True) - UNKNOWN_COST, STATES, axis=1)
        emission[: len(score), :, start:stop] = np.hstack([weighed, anything])[
            :, text * STATES + np.arange(STATES)[:, None]
        ]
        reward[: len(score), start:stop] = LIFT_REWARD * lift[:, None]
    reward[:, edges[:-1]] = IMPOSSIBLE  # No path runs from one sample into the next.
    best = _forward(emission, reward, edges[:-1])
    found = []
    for score, text, start, stop in zip(scores, texts, edges[:-1], edges[1:], strict=True):
        letter = _backtrack(best[: len(score), :, start:stop], reward[:, start:stop])
        found.append(Alignment(letter, confidence(score, text, letter)))
    return found


def _forward(emission: Array, reward: Array, firsts: Array) -> Array:
    """Turns `emission` (frames, STATES, letters) into the score of the best path that ends in each cell."""
    entry_cost = SKIP_COST * np.arange(STATES, dtype=np.float32)[:, None]
    opening = np.full(emission.shape[2], IMPOSSIBLE, np.float32)
    opening[firsts] = 0
    emission[0] += opening - entry_cost
    for frame in range(1, len(emission)):
        last = emission[frame - 1]
        arrival = last.copy()
        np.maximum(arrival[1:], last[:-1], out=arrival[1:])
        np.maximum(arrival[2], last[0] - SKIP_COST, out=arrival[2])
        leaving = (last[:, :-1] - entry_cost[::-1]).max(0) + reward[frame, 1:]
        np.maximum(arrival[:, 1:], leaving - entry_cost, out=arrival[:, 1:])
        emission[frame] += arrival
    return emission


def _backtrack(best: Array, reward: Array) -> Array:
    exit_cost = [SKIP_COST * (STATES - 1 - state) for state in range(STATES)]
    letter = best.shape[2] - 1
    state = int(np.argmax(best[-1, :, letter] - exit_cost))
    letters = np.zeros(len(best), np.int64)
    for frame in range(len(best) - 1, 0, -1):
        letters[frame] = letter
        ways = [
            (best.item(frame - 1, origin, letter) - SKIP_COST * (state - origin == 2), letter, origin)
            for origin in range(state + 1)
        ]
        if letter:
            bonus = reward.item(frame, letter) - SKIP_COST * state
            ways += [(best.item(frame - 1, s, letter - 1) - exit_cost[s] + bonus, letter - 1, s) for s in range(STATES)]
        _, letter, state = max(ways)
    return letters


def confidence(score: Array, text: Array, letter: Array) -> Array:
    """(letters,) mean log probability of each letter over its frames."""
    known = np.minimum(text, OTHER - 1)[letter]
    own = np.exp(score.reshape(len(score), OTHER, STATES)[np.arange(len(score)), known]).sum(1)
    mean = np.bincount(letter, np.log(own + 1e-6), len(text)) / np.maximum(np.bincount(letter, minlength=len(text)), 1)
    return np.where(text == OTHER, -1.0, mean).astype(np.float32)
