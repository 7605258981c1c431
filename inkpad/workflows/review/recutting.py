"""A person's corrections to the letters that were traced from paper. Letters are numbered as in the LETTER channel."""

from dataclasses import replace

import numpy as np

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Sample

CUT_STEP = 3  # Points: about a fifth of an x-height.


def labels_of(sample: Sample) -> Array:
    return sample.ink.channels[LETTER_CHANNEL].astype(np.int64)


def rejected(sample: Sample) -> set[int]:
    labels = labels_of(sample)
    return {int(labels[start]) for start, _ in sample.struck}


def with_rejected(sample: Sample, letters: set[int]) -> Sample:
    labels = labels_of(sample)
    spans = zip(*(edge.tolist() for edge in geometry.runs(labels)), strict=True)
    return replace(sample, struck=tuple((start, stop) for start, stop in spans if labels[start] in letters))


def move_cut(sample: Sample, letter: int, later: bool) -> Sample:
    """Move the cut between a letter and the next a step along the pen's path, or past a whole stroke if it is loose."""
    labels, stroke = labels_of(sample), sample.ink.stroke_of_point
    giver, taker = (letter + 1, letter) if later else (letter, letter + 1)
    own = np.flatnonzero(labels == giver)
    if len(own) <= CUT_STEP or letter + 1 >= len("".join(sample.text.split())):
        return sample
    own = own if later else own[::-1]
    shared = own[np.isin(stroke[own], stroke[labels == taker])]
    nearest = own[stroke[own] == stroke[(shared if len(shared) else own)[0]]]
    loose = len(nearest) < len(own) and len(nearest) == (stroke == stroke[nearest[0]]).sum()
    labels[nearest if loose else nearest[:CUT_STEP]] = taker
    # Whoever moves a cut has looked at both letters.
    doubt = np.where(np.isin(labels, (giver, taker)), 0, sample.ink.channels[DOUBT_CHANNEL])
    ink = replace(sample.ink, channels={LETTER_CHANNEL: labels.astype(np.float64), DOUBT_CHANNEL: doubt})
    return with_rejected(replace(sample, ink=ink), rejected(sample))
