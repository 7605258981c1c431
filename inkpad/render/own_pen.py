"""Learns a person's pen from their samples: from the pictures, or from a tablet's pressure and speed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkpad.ink.dynamics import Dynamics, OwnPen, fit_dynamics, line_traits, unexplained, x_height_of
from inkpad.ink.ink import TONE, WIDTH, Array, Ink, Sample
from inkpad.page.pens import BALLPOINT
from inkpad.render.measuring import USUAL_DENSITY, Measured, measure

FADED, DARKENED = (0.26, 0.36), 0.47  # Ink paler than the first is written this dark; from the second up it is matched.
# Shares kept of how a line strays from the rule.
SWELLING_SHARE = 0.55  # A broad place is often two lines side by side, traced as one, and would be a blot.
TONE_SHARE = 0.8  # The rest is the paper's grain, which is drawn anew.
FADED_SHARE = 0.6  # Ink fades unevenly.
SAME_INK = 0.18  # Lines that take light more differently than this, in red, green or blue, had different pens.
PULL = 5.0  # A trait counts for nothing until more than about this many points show it.
FARTHEST = 0.9  # The most, as a log, by which a point strays from the rule.

Seen = tuple[Ink, Measured]


class PenStudy:
    """Measures each picture at most once."""

    def __init__(self) -> None:
        self._measured: dict[Ink, Measured | None] = {}

    def dynamics(self, samples: Sequence[Sample]) -> Dynamics:
        """Of several inks, the pen is the one that wrote most, not a mean."""
        usual = fit_dynamics(sample.ink for sample in samples)
        return replace(usual, pen=_pen(_commonest(seen))) if (seen := self._seen(samples)) else usual

    def inkings(self, samples: Sequence[Sample]) -> list[dict[str, Array]]:
        """The `WIDTH` and `TONE` of each sample that shows any."""
        seen, usual = self._seen(samples), fit_dynamics(sample.ink for sample in samples)
        found: dict[Ink, Array] = {}
        rule = _rule(seen)[0] if seen else np.zeros(0)
        for ink, line in seen:
            logs = _logs(line) - _traits(ink) @ rule
            logs -= logs.mean(0)
            logs *= np.where(logs > 0, (SWELLING_SHARE, TONE_SHARE), (1, TONE_SHARE))
            found[ink] = logs * np.interp(np.median(line.darkness), FADED, (FADED_SHARE, 1))
        response = np.array([BALLPOINT.widening, BALLPOINT.darkening]).T
        strays = (found[s.ink] if s.ink in found else unexplained(s.ink, usual) @ response for s in samples)
        return [dict(zip((WIDTH, TONE), own.clip(-FARTHEST, FARTHEST).T, strict=True)) for own in strays]

    def _seen(self, samples: Sequence[Sample]) -> list[Seen]:
        for sample in samples:
            if sample.clipping and sample.ink not in self._measured:
                self._measured[sample.ink] = measure(sample.ink, sample.clipping)
        return [(sample.ink, own) for sample in samples if (own := self._measured.get(sample.ink))]


def _logs(line: Measured) -> Array:
    return np.log(np.column_stack([line.width_mm, line.darkness]))


def _traits(ink: Ink) -> Array:
    return line_traits(ink.xy / (x_height_of(ink) or 1), ink.ends)


def _commonest(seen: Sequence[Seen]) -> list[Seen]:
    taken = np.array([own.tint * np.median(own.darkness) for _, own in seen])
    points, apart = [len(ink.xy) for ink, _ in seen], np.abs(taken[:, None] - taken).max(2)
    alike = apart[np.argmax(np.maximum(1 - apart / SAME_INK, 0) @ points)] < SAME_INK
    return [own for own, same in zip(seen, alike, strict=True) if same]


def _rule(seen: Sequence[Seen]) -> tuple[Array, Array]:
    """(traits, 2) what each adds to the logs of width and darkness, and (2,) those logs where no trait shows."""
    traits, logs = [_traits(ink) for ink, _ in seen], [_logs(own) for _, own in seen]
    shown, found = (np.concatenate([own - own.mean(0) for own in part]) for part in (traits, logs))
    rule = np.linalg.solve(shown.T @ shown + PULL * np.eye(shown.shape[1]), shown.T @ found)
    return rule, np.concatenate(logs).mean(0) - np.concatenate(traits).mean(0) @ rule


def _pen(seen: Sequence[Seen]) -> OwnPen:
    rule, plain = _rule(seen)
    usual = np.concatenate([_logs(own) for _, own in seen]).mean(0)
    width_mm, darkness = np.exp(usual).tolist()
    points = [len(ink.xy) for ink, _ in seen]
    textures = [[*own.tint, own.grain, own.softness] for _, own in seen]
    *tint, grain, softness = np.quantile(textures, 0.5, axis=0, weights=points, method="inverted_cdf").tolist()
    if darkness < FADED[1]:
        darkness = float(np.interp(darkness, FADED, (DARKENED, FADED[1])))
    deepest = min(darkness / USUAL_DENSITY, max(1 / max(tint), darkness))
    colour = np.rint(255 * (1 - deepest * np.array(tint)).clip(0, 1)).astype(np.uint8)
    widening, darkening = (tuple(own) for own in np.vstack([rule, plain - usual]).T.round(3).tolist())
    return OwnPen(f"#{colour.tobytes().hex()}", width_mm, darkness / deepest, grain, softness, widening, darkening)
