"""Shows a page's lines to the line reader, in grey and at the letter width that it was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines import strips
from inkpad.scan.lines.lettering import FIRST_WRITTEN
from inkpad.scan.lines.strips import COLUMN_STEP, FRAME, PITCH, ROWS, STRETCHES
from inkpad.scan.lines.tracks import Track
from inkpad.scan.paper.levelling import Levelled

TRIAL_LINES, TRIAL_STRETCH = 3, 0.75  # So many of the longest lines are read first, to find how wide the letters are.


@dataclass(frozen=True, eq=False)
class Seen:
    """What the line reader makes of a line."""

    labels: Array  # (steps, LABELS) log probabilities
    features: Array  # (steps, width) from which those come
    scores: Array  # (frames, CLASSES) log probabilities, at the track's own frames


def see_lines(tracks: Sequence[Track], page: Levelled, models: Models) -> list[Seen]:
    longest = sorted(tracks, key=lambda track: -track.columns)[:TRIAL_LINES]
    stretch = _stretch([see_line(track, TRIAL_STRETCH, page, models) for track in longest])
    return [see_line(track, stretch, page, models) for track in tracks]


def see_line(track: Track, stretch: float, page: Levelled, models: Models) -> Seen:
    """The writing is shown `stretch` times as wide as it is."""
    columns = COLUMN_STEP * int(np.ceil(track.columns * stretch / COLUMN_STEP))
    x = track.left + (np.arange(2 * columns) + 0.5) / 2 * track.pixel / stretch
    below = (np.arange(2 * ROWS)[:, None] + 0.5 - ROWS) / 2 * track.pixel
    across, down = x - track.slant * below, np.interp(x, track.x, track.y) + below
    strip = strips.grey_strip(page.darkness, page.level, across, down).astype(np.float32) / strips.INK
    labels, scores, features = (output[0] for output in models.run("lines", strip=strip[None]))
    return Seen(labels, features, strips.unstretched(scores, stretch, track.columns // FRAME))


def _stretch(trials: Sequence[Seen]) -> float:
    """From the distances between characters, so that letters set far apart are drawn together too."""
    gaps = np.sort(np.concatenate([[], *(np.diff(_character_steps(line.labels)) for line in trials)]))
    usual = gaps[len(gaps) // 6 : len(gaps) * 2 // 3]  # The longer ones are between words.
    pitch = (COLUMN_STEP * usual.sum() + PITCH) / (len(usual) + 1)
    return float(np.clip(TRIAL_STRETCH * PITCH / pitch, *STRETCHES))


def _character_steps(labels: Array) -> Array:
    best = labels.argmax(1)
    starts = geometry.runs(best)[0]
    return starts[best[starts] >= FIRST_WRITTEN]
