"""Measures how a person sets a page. A habit that their ink hardly shows stays near the usual one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from inkpad.align.extraction import AlignedRow
from inkpad.align.guidelines import Zones
from inkpad.align.standardising import standardise
from inkpad.align.taught import is_taught
from inkpad.ink.ink import Array, Sample
from inkpad.page.habits import USUAL_PAGE as USUAL
from inkpad.page.habits import PageHabits, bow_scale
from inkpad.page.sway import MEMORY
from inkpad.runtime.models import Models
from inkpad.style.page_lines import PenLine, find_lines

# Lengths are in x-heights.
LONG_LINE = 18.0  # A shorter line does not show its slope, nor its bow.
STEEPEST = 0.14  # A page that slopes more was turned on the desk.
PITCHES, WIDEST_PITCH_MM = (1.6, 12.0), 20.0  # Lines further apart were not written one under the other.
INDENT = 4.5  # A greater step in the margin was meant.
NEAR_EDGE = 14.0  # A line that ends further from the longest did not end for want of room.
# The share of each measured spread that is the line's own. The rest is the letters' shapes, which are written too.
OWN_SHARE = {"size": 0.55, "slope": 0.55, "bow": 0.75, "pitch": 0.55, "margin": 0.85, "gap": 0.8}
EVENEST = 0.6  # Of a usual spread. Ink that is more even than this had rules to follow, or a machine.
# A page's first lines are smaller and closer than the rest. So many lines, and how much the size and pitch then grow.
FIRST_LINES, SIZE_SETTLING, PITCH_SETTLING = 5, 1.015, 1.035
# Sizes outside these come from a wrong scale, or from writing large on a screen.
PAPER_SIZES_MM, PEN_SIZES_MM = (1.2, 6.0), (1.5, 4.0)


def learn_page(read: Sequence[tuple[Sample, Sequence[AlignedRow]]], models: Models) -> PageHabits:
    """From samples in the order of their writing, each with its rows."""
    if not (read := [(sample, rows) for sample, rows in read if not is_taught(sample)]):
        return USUAL
    zones = Zones(models.letters["height"], models.letters["spread"])
    return measure_page(find_lines(read, standardise([row for _, rows in read for row in rows], zones)))


def measure_page(lines: Sequence[PenLine]) -> PageHabits:
    free = [line for line in lines if not line.guided]
    pairs = [(above, below) for above, below in pairwise(free) if _follows(above, below)]
    measured = _size(free, pairs) | _flow(free) | _steps(pairs) | _gaps(lines) | _ends(pairs)
    return replace(USUAL, **measured)


def _follows(above: PenLine, below: PenLine) -> bool:
    pitch = _pitch(above, below)
    overlap = min(above.right, below.right) - max(above.left, below.left)
    alike = above.tilt == below.tilt and 0.6 < above.size_mm / below.size_mm < 1.6
    return alike and overlap > 0 and PITCHES[0] < pitch / above.size_mm < PITCHES[1] and pitch < WIDEST_PITCH_MM


def _pitch(above: PenLine, below: PenLine) -> float:
    """In mm, half way along the stretch that they share."""
    x = (min(above.right, below.right) + max(above.left, below.left)) / 2
    return float(below.straight(x) - above.straight(x))


def _size(lines: Sequence[PenLine], pairs: Sequence[tuple[PenLine, PenLine]]) -> dict[str, float]:
    steps = [OWN_SHARE["size"] * np.log(below.size_mm / above.size_mm) for above, below in pairs]
    found = {"size_spread": min(_spread(steps, USUAL.size_spread, 8, MEMORY["size"]), 0.045)}
    for on_paper, (low, high) in ((True, PAPER_SIZES_MM), (False, PEN_SIZES_MM)):
        own = [line for line in lines if line.on_paper == on_paper]
        sizes = np.array([line.size_mm for line in own]) * _settling(len(own), SIZE_SETTLING)
        if own and low <= (size := _typical(sizes, [len(line.words) for line in own])) <= high:
            return found | {"size_mm": round(size, 2)}
    return found


def _flow(lines: Sequence[PenLine]) -> dict[str, float]:
    long = [line for line in lines if line.length > LONG_LINE and abs(line.slope) < STEEPEST]
    slopes, bows = [line.slope for line in long], [line.bow / bow_scale(line.length) for line in long]
    return {
        "slope": _typical(slopes, [line.length for line in long]) * min(1, len(long) / 3),
        "slope_spread": min(
            _spread(OWN_SHARE["slope"] * np.diff(slopes), USUAL.slope_spread, 4, MEMORY["slope"]), 0.025
        ),
        "bow": float(np.clip(_middle(bows, USUAL.bow, 1), -1.2, 1.2)),
        "bow_spread": min(_spread(OWN_SHARE["bow"] * np.diff(bows), USUAL.bow_spread, 4, MEMORY["bow"]), 0.4),
        "growth": float(np.clip(_middle([line.growth for line in long], USUAL.growth, 5), -0.15, 0.15)),
        "word_tilt": _middle([tilt for line in long for tilt in line.word_tilts], USUAL.word_tilt, 10),
    }


def _steps(pairs: Sequence[tuple[PenLine, PenLine]]) -> dict[str, float]:
    """From each line to the next: down, and across."""
    if not pairs:
        return {}
    size = np.median([line.size_mm for pair in pairs for line in pair])
    pitches = np.array([_pitch(*pair) for pair in pairs]) / size
    pitches = pitches[pitches < 1.5 * np.percentile(pitches, 25)]  # The others span a blank or an unread line.
    strays = OWN_SHARE["pitch"] * (pitches - np.median(pitches))
    steps = np.array([below.left - above.left - above.tilt * _pitch(above, below) for above, below in pairs]) / size
    steps = steps[np.abs(steps) < INDENT]
    creep = _middle(steps, USUAL.margin_creep, 4)
    return {
        "pitch": _typical(pitches * _settling(len(pitches), PITCH_SETTLING), np.ones(len(pitches))),
        "pitch_spread": min(_spread(strays, USUAL.pitch_spread, 4), 0.1 * pitches.min()),
        "margin_creep": creep,
        "margin_wander": _spread(OWN_SHARE["margin"] * (steps - creep), USUAL.margin_wander, 3, MEMORY["margin"]),
    }


def _gaps(lines: Sequence[PenLine]) -> dict[str, float]:
    found = [gap for line in lines for gap in line.gaps]
    logs, after = np.log([max(gap.width, 0.2) for gap in found]), np.array([gap.after for gap in found], "U1")
    stops, commas = np.isin(after, list(".!?")), np.isin(after, list(",;:"))
    plain = ~stops & ~commas
    middle = _middle(logs[plain], np.log(USUAL.word_gap), 1)
    along = np.array([gap.along for gap in found])[plain]
    strays = np.clip(logs[plain] - middle, -0.7, 0.7)
    return {
        "word_gap": float(np.exp(middle)),
        "gap_spread": min(_spread(OWN_SHARE["gap"] * (logs[plain] - middle), USUAL.gap_spread, 6), 0.4),
        "after_stop": float(np.exp(_middle(logs[stops] - middle, np.log(USUAL.after_stop), 2))),
        "after_comma": float(np.exp(_middle(logs[commas] - middle, np.log(USUAL.after_comma), 2))),
        "crowding": float((USUAL.crowding * 3 - along @ strays) / (3 + along @ along)),
    }


def _ends(pairs: Sequence[tuple[PenLine, PenLine]]) -> dict[str, float]:
    """The edge that the writer aims at lies between where their lines end and where one more word would have."""
    wrapped = list(_wrapped(pairs))
    if not wrapped:
        return {}
    ends, overruns, narrowing = np.array(wrapped).T
    edge = np.median(ends + overruns) / 2
    return {
        "run_on": _middle(2 * np.maximum(ends - edge, 0), USUAL.run_on, 4, mean=True),
        "short": _middle(2 * np.maximum(edge - overruns, 0), USUAL.short, 4, mean=True),
        "squeeze": float(np.clip(_middle(USUAL.squeeze + 2 * narrowing, USUAL.squeeze, 6), 0.02, 0.22)),
    }


def _wrapped(pairs: Sequence[tuple[PenLine, PenLine]]) -> Iterator[tuple[float, float, float]]:
    """For each full line: its end and where the next word would have ended, from the end of its page's longest
    line; and how much its last word was narrowed."""
    longest: dict[float, float] = {}
    for above, _ in pairs:
        longest[above.tilt] = max(longest.get(above.tilt, -np.inf), above.right)
    for above, below in pairs:
        end, following = (above.right - longest[above.tilt]) / above.size_mm, below.words[0]
        if end > -NEAR_EDGE and above.length > LONG_LINE and above.words[-1].text[-1] not in ".!?:":
            width = (following.right - following.left) / above.size_mm
            yield end, end + USUAL.word_gap + width, -above.words[-1].stretch


def _settling(count: int, growth: float) -> Array:
    return np.where(np.arange(count) < FIRST_LINES, growth, 1)


def _typical(values: ArrayLike, weights: ArrayLike) -> float:
    """A mean that no wild value sways, and in which later lines count for more: by then the hand has settled."""
    own = np.asarray(values, float)
    if not len(own):
        return 0.0
    middle = np.median(own)
    reach = 2.5 * np.median(np.abs(own - middle))
    say = np.multiply(weights, np.minimum(np.arange(len(own)) + 1, FIRST_LINES))
    return float(np.average(np.clip(own, middle - reach, middle + reach), weights=say))


def _middle(values: ArrayLike, usual: float, weight: float, *, mean: bool = False) -> float:
    """The usual value counts as `weight` measurements."""
    own: Array = np.asarray(values, float)
    if not len(own):
        return float(usual)
    return float(usual + ((own.mean() if mean else np.median(own)) - usual) * len(own) / (len(own) + weight))


def _spread(strays: ArrayLike, usual: float, weight: float, memory: float = 0.5) -> float:
    """Robustly. With a `memory`, `strays` are the steps of a drift that keeps that share of itself at each one."""
    sizes = np.abs(np.asarray(strays, float)) / np.sqrt(2 - 2 * memory)
    kept = np.minimum(sizes, 3 * max(usual, np.median(np.append(sizes, 0))))
    return max(_middle(1.25 * kept, usual, weight, mean=True), EVENEST * usual)
