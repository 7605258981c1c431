"""Makes each showing of a kept line different: bent, in another pen, and on worse paper."""

from dataclasses import replace

import cv2
import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import STRUCK
from inkpad.scan.lines.strips import FRAME, INK, ROWS, SCRAWL, SPACE, X_HEIGHT
from inkpad.training.lines import KEPT_ROWS, ZOOM, Example

# Standard deviations.
HEIGHT, WIDTH, REACH = 0.13, 0.11, 0.15  # Of the log of each; the last is the length of ascenders and descenders.
SLANT = 0.17
OFFSET, SWAY = 1.2, 1.0  # Strip pixels off the middle row: the whole line, and parts of it.
MOST_WOBBLE, WOBBLE_CELL = 1.0, 9  # Strip pixels that a part of a letter moves, and over which that changes.

# Shares of the lines.
REPENNED, BLURRED, GRAINY, HARDENED, RULED, SHOWN_THROUGH, SPECKLED, NICKED = 0.4, 0.25, 0.3, 0.1, 0.25, 0.12, 0.3, 0.3


def some_words(example: Example, random: np.random.Generator) -> Example:
    """A run of its words, if it is clear where each lies. A whole line would be learnt by heart."""
    words, inked = example.text.split(), example.classes != SPACE
    starts, stops = (edges[inked[geometry.runs(inked)[0]]] for edges in geometry.runs(inked))
    if len(starts) != len(words) or len(words) < 4:
        return example
    cuts = np.concatenate([[0], (stops[:-1] + starts[1:]) // 2, [len(inked)]])
    clear = (example.classes[stops[:-1] - 1] >= 0) & (example.classes[starts[1:]] >= 0)
    places = np.flatnonzero(np.concatenate([[True], clear, [True]]))
    first, last = random.choice(places[places < len(words) / 2]), random.choice(places[places > len(words) / 2])
    part = slice(cuts[first], cuts[last])
    return replace(
        example, strip=example.strip[:, part], classes=example.classes[part], text=" ".join(words[first:last])
    )


def upside_down(example: Example) -> Example:
    """Marks that look like writing and say nothing."""
    classes, text = (
        np.where(example.classes == SPACE, SPACE, SCRAWL)[::-1],
        " ".join(STRUCK * len(example.text.split())),
    )
    return Example(cv2.flip(example.strip, -1), classes, text)


def stretch(random: np.random.Generator) -> float:
    return float(np.exp(np.clip(random.normal(0, WIDTH), -0.25, 0.3))) / ZOOM


def worn(
    example: Example, other: Example, scale: float, columns: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """A (ROWS, columns) strip and its frames' classes. `scale` is its columns for each kept one."""
    strip = _repenned(example.strip, random)
    left = random.uniform(0, max(0, columns - scale * strip.shape[1]))
    x = (np.arange(columns, dtype=np.float32) - left) / scale
    x += _field(1, columns, 30, random)[0] * 1.5
    below = np.arange(ROWS, dtype=np.float32)[:, None] + 0.5 - ROWS / 2 + random.normal(0, OFFSET)
    below += (below - np.clip(below, -X_HEIGHT / 2, X_HEIGHT / 2)) * np.expm1(random.normal(0, REACH)).item()
    below = (below + SWAY * _field(1, columns, 60, random)) * (ZOOM * np.exp(random.normal(0, HEIGHT)).item())
    wobble = ZOOM * random.uniform(0, MOST_WOBBLE)
    across = x + random.normal(0, SLANT) * below + wobble * _field(ROWS, columns, WOBBLE_CELL, random)
    down = below + (KEPT_ROWS - 1) / 2 + wobble * _field(ROWS, columns, WOBBLE_CELL, random)
    seen = cv2.remap(strip, across, down, cv2.INTER_LINEAR).astype(np.float32) / INK
    classes = np.pad(example.classes, 1, constant_values=SPACE)
    frames = np.clip(x[FRAME // 2 :: FRAME] + 1, 0, len(classes) - 1).astype(np.int64)
    return _soiled(_faded(seen, random), other.strip, random), classes[frames].astype(np.int64)


def _field(rows: int, columns: int, cell: int, random: np.random.Generator) -> Array:
    """Smooth noise of about unit size."""
    coarse = random.standard_normal((1 + rows // cell, 2 + columns // cell), np.float32)
    return cv2.resize(coarse, (columns, rows), interpolation=cv2.INTER_LINEAR)


def _repenned(strip: Array, random: np.random.Generator) -> Array:
    if random.random() < REPENNED:
        nib, share = np.ones(random.integers(1, 4, 2), np.uint8), random.uniform(0.3, 1)
        broader = random.random() < 0.65
        changed, share = (cv2.dilate(strip, nib), share) if broader else (cv2.erode(strip, nib), 0.6 * share)
        strip = cv2.addWeighted(strip, 1 - share, changed, share, 0)
    return cv2.GaussianBlur(strip, (5, 5), random.uniform(0.6, 1.3)) if random.random() < BLURRED else strip


def _faded(strip: Array, random: np.random.Generator) -> Array:
    columns = strip.shape[1]
    if random.random() < HARDENED:
        strip = np.clip(2.5 * strip - 0.35, 0, 1)
    if random.random() < GRAINY:
        strip *= np.maximum(0, 1 + random.uniform(0.1, 0.4) * _field(ROWS, columns, int(random.integers(1, 5)), random))
    if random.random() < NICKED:  # Where a ruling was taken out, and where the pen skipped.
        strip[random.integers(ROWS // 3, 2 * ROWS // 3 + 3)] *= random.uniform(0, 0.7)
        for x, y in random.integers((0, ROWS // 4), (columns, 2 * ROWS // 3), (columns // 50, 2)):
            strip[y : y + 5, x : x + 4] *= 0.2
    return strip * np.exp(random.normal(0, 0.25) + 0.15 * _field(1, columns, 40, random))


def _soiled(strip: Array, other: Array, random: np.random.Generator) -> Array:
    columns = strip.shape[1]
    if random.random() < RULED:
        rules = np.zeros(strip.shape, np.uint8)
        for y in random.normal(ROWS / 2 + 0.6 * X_HEIGHT, 3) + np.array([0, -random.uniform(2, 4) * X_HEIGHT]):
            cv2.line(rules, (0, int(y)), (columns, int(y + random.normal(0, 2))), 255, 1, cv2.LINE_AA)
        patchy = np.clip(
            random.uniform(-0.3, 0.6) + 0.3 * _field(1, columns, int(random.integers(2, 50)), random), 0, 1
        )
        strip = np.maximum(strip, rules * patchy / 255)
    if random.random() < SHOWN_THROUGH:
        behind = cv2.blur(cv2.resize(other[:, ::-1], (columns, ROWS)), (2, 2))
        strip += np.roll(behind, random.integers(ROWS), 0) * np.float32(random.uniform(0.1, 0.3) / INK)
    if random.random() < SPECKLED:
        specks = _field(ROWS, columns, int(random.integers(1, 4)), random) - random.uniform(0, 2)
        strip += np.maximum(specks, 0) * random.uniform(0.03, 0.2)
    return np.minimum(strip, 255 / INK)
