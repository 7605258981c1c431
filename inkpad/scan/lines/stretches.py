"""Gives each stretch of centre line to a written line, with what the paper network says of its points."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines import strips
from inkpad.scan.lines.skeleton import Edge
from inkpad.scan.lines.strips import ALONG, LANDS, LIFTS, OWN, ROWS, TO_MIDDLE, X_HEIGHT
from inkpad.scan.lines.tracks import Reading

# Columns of a stretch's points after x, y and the half width. TO_MIDDLE becomes the strip column of that middle.
SAID = 3
FURTHEST = 4.5  # x-heights from a line's middle to the tip of a long loop.
OUTSIDE_COST = 2.0  # Log odds against a line for each x-height that a point lies outside its strip.
NOBODYS = -2.5  # Mean log odds below which ink belongs to no line.
PULL = 0.6  # Of the stretches that one touches, on its line.
LEAST_END_ODDS, END_REACH = -1.5, 0.3  # A stroke may begin or end within a stretch where the odds peak above this.


@dataclass(frozen=True, eq=False)
class Stretch(Edge):
    """An edge whose points also hold the network's answers, from column `SAID`."""

    def said(self, output: int) -> Array:
        return self.points[:, SAID + output]

    @cached_property
    def middle(self) -> float:
        """The frame at which most of its points say that their letter's middle lies."""
        return float(np.sort(self.said(TO_MIDDLE))[len(self.points) // 2]) / strips.FRAME

    def reversed(self) -> "Stretch":
        points = self.points[::-1].copy()
        points[:, [SAID + ALONG, SAID + strips.AGAINST]] = points[:, [SAID + strips.AGAINST, SAID + ALONG]]
        return Stretch(points, self.last, self.first)


def share_out(
    edges: Sequence[Edge], readings: Sequence[Reading], models: Models
) -> tuple[list[list[Stretch]], list[Edge]]:
    """The stretches of each line, and the edges that belong to none."""
    if not edges or not readings:
        return [[] for _ in readings], list(edges)
    counts = np.array([len(edge.points) for edge in edges])
    points, starts = np.concatenate([edge.points for edge in edges]), np.cumsum(counts) - counts
    edge_of = np.repeat(np.arange(len(edges)), counts)
    odds, answers = np.full((len(edges), len(readings)), 3 * NOBODYS), []
    for number, reading in enumerate(readings):
        near, said = _ask_near(reading, points[:, :2], edge_of, starts, models)
        answers.append((near, said))
        asked = np.unique(edge_of[near])
        odds[asked, number] = np.bincount(edge_of[near], np.clip(said[:, OWN], -6, 4))[asked] / counts[asked]
    odds = _with_neighbours(odds, edges, counts)
    lines: list[list[Stretch]] = [[] for _ in readings]
    strays, new_nodes = [], itertools.count(-1, -1)
    for edge, start, own in zip(edges, starts, odds, strict=True):
        near, said = answers[line := int(own.argmax())]
        place = np.searchsorted(near, start)
        if own[line] < NOBODYS or place == len(near) or near[place] != start:
            strays.append(edge)
        else:
            whole = Stretch(np.hstack([edge.points, said[place : place + len(edge.points)]]), edge.first, edge.last)
            lines[line] += _split_at_ends(whole, readings[line].track.x_height, new_nodes)
    return lines, strays


def _ask_near(reading: Reading, xy: Array, edge_of: Array, starts: Array, models: Models) -> tuple[Array, Array]:
    """The points of the edges that come near a line, and the answers for them."""
    track = reading.track
    rough = np.abs(xy[starts, 1] - np.interp(xy[starts, 0], track.x, track.y)) < FURTHEST * track.x_height
    near = np.flatnonzero(rough[edge_of])
    if not len(near):
        return near, np.zeros((0, strips.POINT_OUTPUTS))
    places, (first, stop) = track.to_strip(xy[near]), geometry.runs(edge_of[near])
    index, low, high = np.arange(len(near)), np.repeat(first, stop - first), np.repeat(stop - 1, stop - first)
    heading = places[np.minimum(index + 2, high)] - places[np.maximum(index - 2, low)] + [0, 1e-6]
    inside = np.clip(places, 0, [track.columns, ROWS])
    # Neighbouring points get all but the same answers.
    asked = np.flatnonzero(((index - low) % 3 == 0) | (index == high))
    said = reading.ask(np.hstack([inside, heading / np.linalg.norm(heading, axis=1, keepdims=True)])[asked], models)
    said[:, TO_MIDDLE] = inside[asked, 0] + X_HEIGHT * said[:, TO_MIDDLE]
    said = geometry.points_at(said, np.interp(index, asked, np.arange(len(asked))))
    said[:, OWN] -= OUTSIDE_COST * np.linalg.norm(places - inside, axis=1) / X_HEIGHT
    return near, said


def _with_neighbours(odds: Array, edges: Sequence[Edge], counts: Array) -> Array:
    """(edges, lines) odds, drawn towards those of the ink that each edge touches: a loop goes with its letter."""
    nodes = np.unique([(edge.first, edge.last) for edge in edges], return_inverse=True)[1].reshape(-1, 2)
    weight, mixed = np.sqrt(counts)[:, None], odds
    for _ in range(3):
        at_node = np.zeros((nodes.max() + 1, odds.shape[1] + 1))
        np.add.at(at_node, nodes, np.hstack([mixed * weight, weight])[:, None])
        around = at_node[nodes].sum(1)
        mixed = (1 - PULL) * odds + PULL * around[:, :-1] / around[:, -1:]
    return mixed


def _split_at_ends(whole: Stretch, x_height: float, new_nodes: Iterator[int]) -> list[Stretch]:
    reach, odds = max(2, round(END_REACH * x_height)), np.maximum(whole.said(LANDS), whole.said(LIFTS))
    inner = odds[reach:-reach]
    if not len(inner):
        return [whole]
    least = min(LEAST_END_ODDS, inner.max()) if whole.first == whole.last else LEAST_END_ODDS
    peaks = [
        i for i in (np.flatnonzero(inner >= least) + reach).tolist() if odds[i - reach : i + reach].argmax() == reach
    ]
    cuts, nodes = [0, *peaks, len(odds) - 1], [whole.first, *(next(new_nodes) for _ in peaks), whole.last]
    return [
        Stretch(whole.points[start : stop + 1], *ends)
        for (start, stop), ends in zip(itertools.pairwise(cuts), itertools.pairwise(nodes), strict=True)
    ]
