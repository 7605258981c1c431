"""Knows a second picture of one page from a second page with the same words, by where each letter lies."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.align.extraction import LETTER_CHANNEL
from inkpad.ink.ink import Array, Sample

LEAST_SHARED, LEAST_OF_SMALLER = 6, 0.25  # Runs of three letters that both must have: outright, and as a share.
MANY = 120  # With so many, the picture's perspective can be worked out too.
TOLERANCE, FEW_TOLERANCE = 0.3, 0.15  # Letter widths by which one may be out of place, among many and among few.
LENGTH_TOLERANCE = 0.12  # The share by which the length of its line may differ.
LEAST_IN_PLACE = 0.6


@dataclass(frozen=True, eq=False)
class Landmarks:
    codes: Array  # Of each run of three letters that the page has once.
    xy: Array  # (codes, 2) its middle, in letter widths
    lengths: Array  # Of its line, in traced points, which are evenly spaced.

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Landmarks":
        codes, places, widths = [], [], [1e-6]
        for sample in samples:
            text, ink = "".join(sample.text.split()), sample.ink
            label = np.maximum(ink.channel(LETTER_CHANNEL), 0).astype(np.int64)
            sums = np.column_stack([np.bincount(label, own, len(text)) for own in (*ink.xy.T, np.ones(len(label)))])
            runs = sums[:-2] + sums[1:-1] + sums[2:]
            for start in np.flatnonzero(runs[:, 2]):
                codes.append(zlib.crc32(text[start : start + 3].casefold().encode()))
                places.append([*runs[start, :2] / runs[start, 2], runs[start, 2]])
            widths.append(float(np.ptp(ink.xy[:, 0])) / len(text))
        found, first, counts = np.unique(np.array(codes, np.uint32), return_index=True, return_counts=True)
        once = np.reshape(places, (-1, 3))[first[counts == 1]].astype(np.float32)
        return cls(found[counts == 1], once[:, :2] / np.float32(np.median(widths)), once[:, 2])

    def same_page(self, other: "Landmarks") -> bool:
        import cv2

        _, own, theirs = np.intersect1d(self.codes, other.codes, assume_unique=True, return_indices=True)
        if len(own) < max(LEAST_SHARED, LEAST_OF_SMALLER * min(len(self.codes), len(other.codes))):
            return False
        here, there = self.xy[own], other.xy[theirs]
        if len(own) >= MANY:
            in_place = cv2.findHomography(here, there, cv2.RANSAC, TOLERANCE, maxIters=100)[1]
        else:
            in_place = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=FEW_TOLERANCE, maxIters=100)[1]
        longer = np.log(self.lengths[own] / other.lengths[theirs])
        alike = np.abs(longer - np.median(longer)) < LENGTH_TOLERANCE
        return bool(in_place is not None and (in_place.ravel() * alike).mean() > LEAST_IN_PLACE)
