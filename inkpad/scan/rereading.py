"""Reads a page again, knowing how its writer formed the letters of the words that were plain."""

import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.lettering import BLANK, LABEL_OF


def letter_steps(labels: Array, text: str) -> Array:
    """(characters,) the step at which each character is plainest, if the (steps, LABELS) line says `text`."""
    states = np.full(2 * len(text) + 1, BLANK)
    states[1::2] = [LABEL_OF[character] for character in text]
    emission = labels[:, states]
    # Only between two different characters may the blank be left out.
    skip = np.where(states != np.roll(states, 2), 0, -np.inf)
    best = np.full((len(labels) + 1, len(states) + 2), -np.inf)
    best[0, 2] = 0
    for before, after, emitted in zip(best, best[1:], emission, strict=False):
        after[2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] + skip) + emitted
    state, on_path = len(states) - 1 - int(best[-1, -2] > best[-1, -1]), np.full(emission.shape, -np.inf)
    for step in range(len(labels) - 1, -1, -1):
        on_path[step, state] = emission[step, state]
        skipping, going, staying = best[step, state : state + 3].tolist()
        state = max(0, state - max((staying, 0), (going, 1), (skipping + skip[state], 2))[1])
    return on_path[:, 1::2].argmax(0)
