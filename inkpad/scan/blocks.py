"""Cuts a page's writing into blocks that may each be by another person. Lengths are in x-heights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from inkpad.scan.lines.matching import FoundWord
from inkpad.scan.lines.page import ScannedLine, ScannedPage
from inkpad.scan.lines.strips import FRAME, X_HEIGHT
from inkpad.scan.traced import OTHER_INK, TracedLine

W = TypeVar("W", bound=FoundWord)

APART = 9.0  # Words on one row that are further apart may be in different messages.
NEXT_LINE, MOST_PITCH = 1.5, 9.0  # A line is under the last within so many of the page's pitches, and x-heights.


def runs_of(words: Sequence[W], line: ScannedLine) -> list[list[W]]:
    """A line's words, parted where there is a long blank between them."""
    runs: list[list[W]] = []
    for word in words:
        blank = 1 - line.reading.inked[runs[-1][-1].spans[-1, 1] : word.spans[0, 0]] if runs else None
        if blank is None or blank.sum() * FRAME > APART * X_HEIGHT:
            runs.append([])
        runs[-1].append(word)
    return runs


def in_blocks(lines: Sequence[TracedLine], page: ScannedPage, first_block: int) -> list[TracedLine]:
    """With one number for those that lie one under another in one ink. It is under `first_block` plus their count."""
    if not (samples := [line.sample for line in lines]):
        return []
    left, right, middle = np.array(
        [(*np.percentile(s.ink.xy[:, 0], [0, 100]), np.median(s.ink.xy[:, 1])) for s in samples]
    ).T
    overlap = np.minimum(right, right[:, None]) > np.maximum(left, left[:, None])
    steps = np.where(overlap & ~np.eye(len(samples), dtype=bool), np.abs(middle - middle[:, None]), np.inf)
    reach = min(NEXT_LINE * np.median(steps.min(1)), MOST_PITCH * page.levelled.x_height * page.pixel_mm)
    tints = np.array([sample.clipping.tint if sample.clipping else np.zeros(3) for sample in samples])
    together = (steps < reach) & (np.abs(tints - tints[:, None]).sum(2) < OTHER_INK)
    blocks = np.arange(len(samples))
    for first, second in zip(*np.nonzero(together), strict=True):
        pair = blocks[[first, second]]
        blocks[blocks == pair.max()] = pair.min()
    return [replace(line, block=first_block + block) for line, block in zip(lines, blocks.tolist(), strict=True)]
