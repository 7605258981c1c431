"""Chooses the pen's route over a word's centre lines.

Each stretch is passed once in its likelier direction, and may be passed again either way. Choosing what follows each
pass, another pass or a lift of the pen, is then an assignment problem. Costs are in nats and lengths in x-heights.
"""

from collections.abc import Sequence

import lap
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.lines.stretches import Stretch
from inkpad.scan.lines.strips import AGAINST, ALONG, LANDS, LIFTS

DIRECTION_WEIGHT = 3.5  # On the network's log odds, for each x-height of line.
SUREST = 4.0  # Log odds beyond this count no more.
RETRACE, REPEAT = 0.5, 4.0  # For each x-height gone back over; gone over again the same way, as at a shallow crossing.
LIFT, END_WEIGHT = 1.0, 0.7  # For each end of a stroke; on the network's log odds of one there.
TURN, TURN_BACK = 4.0, 0.7  # The sharpest turn at a fork; turning back at a dead end.
SKIP_REACH, SKIP = 0.45, 9.0  # A pen that ran dry leaves gaps up to this long, at this cost for each x-height.
HEADING_REACH = 0.3  # A heading is taken over this length.
DOUBTFUL, MOST_TRIALS = 4.0, 24  # Stretches with less than this between their two directions are tried both ways.
NEVER = 1e4
PASSES = 4  # Of each stretch: forwards, backwards, and both again.


def route(stretches: Sequence[Stretch], x_height: float) -> list[list[Stretch]]:
    """Strokes, each a chain of stretches turned the way that the pen went. They are in no order."""
    ways = [way for stretch in stretches for way in (stretch, stretch.reversed())]
    way_of = (2 * np.arange(len(stretches))[:, None] + np.arange(PASSES) % 2).ravel()
    lengths = np.array([len(stretch.points) for stretch in stretches]) / x_height
    odds = np.array([[np.clip(s.said(way), -SUREST, SUREST).mean() for way in (ALONG, AGAINST)] for s in stretches])
    passing = lengths[:, None] * np.hstack([RETRACE - DIRECTION_WEIGHT * odds, np.full(odds.shape, REPEAT)])
    carrying_on, lifting = (costs[np.ix_(way_of, way_of)] for costs in _link_costs(ways, x_height))
    links = np.minimum(carrying_on, lifting)

    def solve(backwards: Array) -> tuple[float, Array]:
        costs, needed = links + passing.reshape(-1, 1), PASSES * np.arange(len(stretches)) + backwards
        alone = costs[needed, needed]
        np.fill_diagonal(costs, 0)  # A pass that follows itself is not made, unless it is needed.
        costs[needed, needed] = alone
        following = lap.lapjv(costs)[1]
        return float(costs[np.arange(len(costs)), following].sum()), following

    backwards, margin = odds.argmax(1), np.abs(passing[:, 0] - passing[:, 1])
    cost, following = solve(backwards)
    for index in np.argsort(margin)[: min(MOST_TRIALS, (margin < DOUBTFUL).sum())]:
        backwards[index] ^= 1
        if (trial := solve(backwards))[0] < cost - 1e-6:
            cost, following = trial
        else:
            backwards[index] ^= 1
    needed = PASSES * np.arange(len(stretches)) + backwards
    return [[ways[way_of[step]] for step in chain] for chain in _chains(following, needed, carrying_on, lifting)]


def _link_costs(ways: Sequence[Stretch], x_height: float) -> tuple[Array, Array]:
    """(ways, ways) costs of going from the end of one to the start of another: pen down, and through the air."""
    reach = max(1, round(HEADING_REACH * x_height))
    start = np.array([way.xy[0] for way in ways]) @ [1, 1j]
    setting_out = np.array([way.xy[min(reach, len(way.xy) - 1)] for way in ways]) @ [1, 1j] - start
    setting_out /= np.abs(setting_out) + 1e-9
    opposite, first = np.arange(len(ways)) ^ 1, np.array([way.first for way in ways])
    arriving, last = -setting_out[opposite, None], first[opposite, None]
    dead_end = (first[:, None] == first).sum(1) == 1
    bend = TURN * (1 - (arriving * setting_out.conj()).real) / 2
    carrying_on = np.where(last == first, np.where(dead_end, TURN_BACK, bend), NEVER)
    leap = (start - start[opposite, None]) / x_height
    straight = (leap * (arriving + setting_out).conj()).real > 1.5 * np.abs(leap)
    skips = dead_end & dead_end[opposite, None] & (np.abs(leap) < SKIP_REACH) & straight
    carrying_on = np.where(skips, bend + SKIP * np.abs(leap), carrying_on)
    lands, lifts = np.array([(way.said(LANDS)[0], way.said(LIFTS)[-1]) for way in ways]).T
    return carrying_on, np.maximum(LIFT - END_WEIGHT * lifts[:, None], 0) + np.maximum(LIFT - END_WEIGHT * lands, 0)


def _chains(following: Array, needed: Array, carrying_on: Array, lifting: Array) -> list[list[int]]:
    """The passes of each stroke. A closed ring is spliced into another stroke or cut open, whichever costs less."""
    each = np.arange(len(following))
    lifted = lifting[each, following] <= carrying_on[each, following]
    rings: list[list[int]] = []
    for start in needed.tolist():
        if not any(start in ring for ring in rings):
            rings.append([start])
            while (step := int(following[rings[-1][-1]])) != start:
                rings[-1].append(step)
    made = np.concatenate(rings)
    for ring in (np.array(ring) for ring in rings if not lifted[ring].any()):
        hosts = np.concatenate([[], *(own for own in rings if lifted[own].any())]).astype(np.int64)
        hosts = hosts[~lifted[hosts]]
        now = carrying_on[ring, following[ring]]
        opening = lifting[ring, following[ring]] - now
        splicing = carrying_on[np.ix_(ring, following[hosts])] + carrying_on[np.ix_(hosts, following[ring])].T
        splicing -= now[:, None] + carrying_on[hosts, following[hosts]]
        if splicing.min(initial=NEVER) < opening.min():
            own, host = divmod(int(splicing.argmin()), len(hosts))
            following[[ring[own], hosts[host]]] = following[[hosts[host], ring[own]]]
        else:
            lifted[ring[opening.argmin()]] = True
    chains = [[int(start)] for start in following[made[lifted[made]]]]
    for chain in chains:
        while not lifted[chain[-1]]:
            chain.append(int(following[chain[-1]]))
    return [chain for chain in chains if np.isin(chain, needed).any()]
