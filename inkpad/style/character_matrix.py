"""Estimates a new character's matrix from several writers' samples, so that any hand can write it.

DSD solves `w_c = C_c w` for `C_c` by least squares. Here a sample's `w_c` is its strokes, point for point, so no
network need have seen the character.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.glyphs.codec import POINTS
from inkpad.glyphs.warping import squared_distances, warp_onto
from inkpad.ink.ink import Array

RIDGE = 2.0  # Times the variance of the writer vectors. With few writers, the character stays near their mean.
SAME_FORM = 1.5  # Times the median distance from the most central sample. Others were drawn in another order.


@dataclass(frozen=True, eq=False)
class CharacterMatrix:
    writer: Array  # The samples' mean writer vector,
    drawing: Array  # and their mean (strokes, POINTS, 2).
    matrix: Array

    def drawing_for(self, writer: Array) -> Array:
        return self.drawing + (self.matrix @ (writer - self.writer)).reshape(self.drawing.shape)


def estimate_matrix(writers: Array, drawings: Sequence[Array]) -> CharacterMatrix:
    """From upright (strokes, POINTS, 2) drawings, and the writer vector behind each."""
    counts = np.array([len(drawing) for drawing in drawings])
    usual = np.flatnonzero(counts == np.bincount(counts).argmax())
    flat = np.stack([drawings[index].ravel() for index in usual.tolist()])
    distances = np.sqrt(np.maximum(squared_distances(flat, flat), 0))
    middle = np.median(distances, axis=1).argmin() if len(usual) > 2 else 0
    alike = distances[middle] <= SAME_FORM * np.median(distances[middle]) + 1e-2
    strokes = flat[alike].reshape(-1, POINTS, 2)
    mean = flat[middle].reshape(-1, POINTS, 2)
    for _ in range(2):
        warped = warp_onto(np.tile(mean, (alike.sum(), 1, 1)), strokes, np.ones(len(strokes), np.int64))
        mean = warped.reshape(-1, *mean.shape).mean(0)
    own = writers[usual[alike]]
    inputs, outputs = own - own.mean(0), warped.reshape(len(own), -1) - mean.ravel()
    ridge = (RIDGE * inputs.var(0).sum() + 1e-6) * np.eye(inputs.shape[1])
    return CharacterMatrix(own.mean(0), mean, np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ outputs).T)
