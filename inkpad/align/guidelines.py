"""Finds the baseline, x-height and slant that a row of letters was written to."""

from dataclasses import dataclass

import numpy as np

from inkpad.ink.ink import Array

LETTERS_PER_KNOT = 5  # The baseline may bend about once a word.
BEND, TILT = 0.25, 0.25  # Usual change in a baseline's rise, and usual rise, from knot to knot, in x-heights.
SIZE_SPREAD = 0.2  # How much a writer's rows usually differ in size.
# How much the size may change from one end of a row to the other: a little for each letter, up to a limit.
GROWTH_PER_LETTER, MOST_GROWTH = 0.012, 0.3
OUTLIER = 1.5  # Standard deviations at which a letter's say is halved.


@dataclass(frozen=True, eq=False)
class Zones:
    """Where each character's body ends, in x-heights above the baseline. Both are (TOKENS, 2): bottom, top."""

    height: Array
    spread: Array

    def fitted_to(self, tokens: Array, heights: Array) -> "Zones":
        """With ascenders and descenders as long as in these (letters, 2) measured heights."""
        beyond = self.height - np.clip(self.height, 0, 1)
        beyond *= np.abs(beyond) > 0.3
        fitted = self.height.copy()
        for side in range(2):
            reaching = beyond[tokens, side] != 0
            stretch = (heights[:, side] - self.height[tokens, side])[reaching] / beyond[tokens, side][reaching]
            # The zeros hold a writer with few tall letters near the usual length.
            fitted[:, side] += beyond[:, side] * np.clip(np.median(np.append(stretch, [0, 0])), -0.6, 1.2)
        return Zones(fitted, self.spread)


@dataclass(frozen=True, eq=False)
class Guidelines:
    knots: Array  # x positions
    baseline: Array  # y at each knot
    x_height: float  # At the row's middle.
    growth: float  # Of the log of the x-height, for each unit of x. Some people's writing shrinks as they go.

    def heights(self, x: Array, y: Array) -> Array:
        """In x-heights above a straightened baseline."""
        return (y - np.interp(x, self.knots, self.baseline)) / (self.x_height * np.exp(self.growth * self._along(x)))

    def normalise(self, xy: Array) -> Array:
        """(..., 2) points in x-heights, all at one size."""
        x, y = xy[..., 0], xy[..., 1]
        across = -np.expm1(-self.growth * self._along(x)) / self.growth if self.growth else self._along(x)
        return np.stack([across / self.x_height, self.heights(x, y)], axis=-1)

    def _along(self, x: Array) -> Array:
        return x - self.knots.mean()


def fit_guidelines(x: Array, heights: Array, tokens: Array, zones: Zones, usual_x_height: float) -> Guidelines:
    """Robust least squares on each letter's middle `x` and its (letters, 2) bottom and top."""
    count = 2 + len(x) // LETTERS_PER_KNOT
    knots = np.linspace(x.min() - 1, x.max() + 1, count)
    hats = np.maximum(0, 1 - np.abs(x[:, None] - knots) / (knots[1] - knots[0]))
    zone, along = zones.height[tokens].ravel(), np.repeat(x - knots.mean(), 2) / np.ptp(knots)
    # The unknowns are the baseline at each knot, the x-height, and its change along the row.
    design = np.vstack([np.column_stack([np.repeat(hats, 2, axis=0), zone, zone * along]), np.eye(count + 2)[-2:]])
    wanted = np.append(heights.ravel(), [usual_x_height, 0])
    trust = (
        1 / np.append(zones.spread[tokens].ravel(), [SIZE_SPREAD, min(GROWTH_PER_LETTER * len(x), MOST_GROWTH)]) ** 2
    )
    knot_values = np.eye(count, count + 2)
    stiffness = np.vstack([np.diff(knot_values, axis=0) / TILT, np.diff(knot_values, 2, axis=0) / BEND])
    penalty, weight = stiffness.T @ stiffness, trust
    for _ in range(3):
        solution = np.linalg.solve((design.T * weight) @ design + penalty, (design.T * weight) @ wanted)
        x_height = max(float(solution[-2]), 0.2)
        weight = trust / (1 + trust * ((design @ solution - wanted) / (OUTLIER * x_height)) ** 2)
    return Guidelines(
        knots, solution[:-2], x_height, float(np.clip(solution[-1] / x_height, -1.2, 1.2) / np.ptp(knots))
    )


def measure_slant(steps: Array) -> float:
    """Sideways lean per unit of height of the downstrokes among these (steps, 2), y up."""
    down, slant = steps[steps[:, 1] < 0], 0.0
    for _ in range(4):
        weight = np.exp(-(np.minimum(np.abs(down[:, 0] / down[:, 1] - slant), 9) ** 2))
        slant = float(weight @ down[:, 0] / (weight @ down[:, 1] - 1e-6))
    return float(np.clip(slant, -0.8, 1.2))
