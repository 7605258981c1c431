"""Cuts the labelled lines out of real pages, and has the paper network say where their letters lie."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines import strips
from inkpad.scan.lines.lettering import STRUCK, readable
from inkpad.scan.lines.strips import FRAME, PITCH, SCRAWL, SPACE, STRETCHES
from inkpad.scan.lines.tracks import Track, read_track, refined, usual_x_height
from inkpad.scan.paper.cleaning import PAPER_WINDOW, darkness_of, ink_level, ink_mask
from inkpad.scan.paper.levelling import Levelled, size_and_slant
from inkpad.scan.paper.ruling import remove_ruling
from inkpad.scan.pictures import open_pictures
from inkpad.training.lines import KEPT_ROWS, UNKNOWN, ZOOM, Example, half_classes

CROSSED_OUT = re.compile(r">[^<>]*<|<>")
USUAL_PEN, SCAN_SLOPES = 3.0, np.array([0.0])  # Pixels; and of the ruling, on a flat scan.
SIZE_TRIALS = 6  # One line in so many is read first, to find the size of the writing.
MARGIN = 0.8  # x-heights kept beyond each end of a baseline.
MISREAD, INNER_SPACE, MISSED = 5.0, 2.0, 5.0  # Nats, as in matching a transcript.
LEAST_TRUST = 0.12  # The probability of the letters around a frame, below which its class is left open.


def page_lines(folder: Path, page: dict[str, Any], models: Models) -> Iterator[Example]:
    levelled = _cleaned(cv2.cvtColor(next(open_pictures(folder / page["file"])).rgb, cv2.COLOR_RGB2GRAY))
    texts = [readable(CROSSED_OUT.sub(STRUCK, line["text"]).replace("^", "")) for line in page["lines"]]
    baselines = [line["baseline"] for line, text in zip(page["lines"], texts, strict=True) if text]
    texts = list(filter(None, texts))
    trial = [read_track(_track(baseline, levelled), levelled, models) for baseline in baselines[1::SIZE_TRIALS]]
    levelled = replace(levelled, x_height=usual_x_height(trial, levelled.x_height))
    readings = [read_track(_track(baseline, levelled), levelled, models) for baseline in baselines]
    usual = usual_x_height(readings, levelled.x_height)
    classes = [forced_classes(reading.scores, text) for reading, text in zip(readings, texts, strict=True)]
    width = sum((own != SPACE).sum() * FRAME * r.track.pixel for own, r in zip(classes, readings, strict=True))
    letter_width = width / len("".join(texts).replace(" ", ""))
    for reading, own, text in zip(readings, classes, texts, strict=True):
        strip, x = _cut(refined(reading, usual), letter_width, levelled)
        frames = np.clip(np.searchsorted(reading.track.frame_x, x - reading.track.pixel), 0, len(own) - 1)
        yield Example(strip, own[frames], text, page["writer"])


def _cleaned(grey: Array) -> Levelled:
    """The page at its own size and angle, which the baselines make up for."""
    darkness, floor = darkness_of(grey, PAPER_WINDOW * USUAL_PEN, USUAL_PEN / 5)
    darkness = remove_ruling(darkness, USUAL_PEN, SCAN_SLOPES)
    mask = ink_mask(darkness, USUAL_PEN, floor)
    middle = mask[len(mask) // 4 : len(mask) * 3 // 5]
    return Levelled(
        darkness, mask, np.eye(2, 3), USUAL_PEN, ink_level(darkness, floor), *size_and_slant(middle, USUAL_PEN)
    )


def _track(baseline: Sequence[Sequence[float]], page: Levelled) -> Track:
    x, y = np.transpose(sorted(map(tuple, baseline)))
    along = np.arange(x[0], x[-1] + 1, page.x_height / 4)
    return Track(along, np.interp(along, x, y) - page.x_height / 2, page.x_height, page.slant)


def _cut(track: Track, letter_width: float, page: Levelled) -> tuple[Array, Array]:
    """The strip, and where on the page each of its columns lies."""
    step = track.pixel / ZOOM / np.clip(PITCH * track.pixel / letter_width, *STRETCHES)
    x = np.arange(track.x[0] - MARGIN * track.x_height, track.x[-1] + MARGIN * track.x_height, step / 2)
    x = x[: len(x) // 2 * 2]
    below = (np.arange(2 * KEPT_ROWS)[:, None] + 0.5 - KEPT_ROWS) / 2 * track.pixel / ZOOM
    strip = strips.grey_strip(
        page.darkness, page.level, x - track.slant * below, np.interp(x, track.x, track.y) + below
    )
    return strip, x[1::2]


def forced_classes(scores: Array, text: str) -> Array:
    """(frames,) the class of each frame if the line says `text`, by Viterbi. Doubtful frames are `UNKNOWN`."""
    states = [SPACE]
    for character in text:
        states += {" ": [SPACE], STRUCK: [SCRAWL] * 2}.get(character, half_classes(character))
    classes = np.array([*states, SPACE])
    own, inked = scores[:, np.maximum(classes, 0)], scores[:, :SPACE].max(1)
    floor = np.maximum(inked - MISREAD, scores[:, SPACE] - INNER_SPACE)
    emission = np.maximum(own, np.where(classes == SPACE, -MISREAD, floor[:, None]))
    best = np.full((len(scores) + 1, len(classes) + 2), -np.inf)
    best[0, 2] = 0
    for before, after, emitted in zip(best, best[1:], emission, strict=False):
        after[2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] - MISSED) + emitted
    state, path = len(classes) - 1, np.zeros(len(scores), np.int64)
    for frame in range(len(scores) - 1, -1, -1):
        path[frame] = state
        state = max(0, state - 2 + int((best[frame, state : state + 3] - [MISSED, 0, 0]).argmax()))
    found = classes[path]
    near = np.ones(min(21, len(found)))
    sure = np.convolve(np.exp(own[np.arange(len(path)), path]) * (found != SPACE), near, "same")
    return np.where(
        (sure >= LEAST_TRUST * np.convolve(found != SPACE, near, "same")) | (found >= SPACE), found, UNKNOWN
    )
