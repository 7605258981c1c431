"""The glyph: one letter as a fixed number of points, and its codec.

A glyph is upright (the writer's slant is taken out), in x-heights, with y up from the baseline and x centred.
Its strokes, called pieces, share the points equally, so glyphs with as many pieces correspond point for point.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array

POINTS, MOST_PIECES = 60, 5  # The first is divisible by every number of pieces.
BATCH = 1024  # Glyphs that a network takes at once.
TERMS = 36  # Cosine terms of each axis, shared equally between the pieces.
COEFFICIENTS = 2 * TERMS
VARIATIONS = 12  # Independent ways in which the generator varies a glyph.
TURN_LENGTH = 0.18  # A radian of turning earns the points of this much line, so that corners survive.
CLEARANCE_SLOPE = 0.8  # How far a letter may tuck under its neighbour for each x-height between them.

# (MOST_PIECES + 1, POINTS): the piece that each point belongs to, by number of pieces.
PIECE_OF_POINT = np.arange(MOST_PIECES + 1)[:, None] * np.arange(POINTS) // POINTS


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})

    def batches(self, size: int) -> list[Self]:
        return [self[start : start + size] for start in range(0, len(self), size)]

    @classmethod
    def join(cls, tables: Sequence["Table"]) -> Self:
        """The rows of each table in turn, with this class's columns."""
        return cls(**{f.name: np.concatenate([getattr(table, f.name) for table in tables]) for f in fields(cls)})


@dataclass(frozen=True, eq=False)
class Shapes(Table):
    points: Array  # (glyphs, POINTS, 2)
    token: Array
    pieces: Array
    joined_in: Array  # The first piece carries on from the previous letter.
    exit_piece: Array  # The piece that carries on into the next letter, or -1.

    @property
    def joined_out(self) -> Array:
        return self.exit_piece >= 0

    @property
    def joins(self) -> Array:
        """(glyphs, 2) 1.0 where joined in, and where joined out: as the networks take them."""
        return np.column_stack([self.joined_in, self.joined_out]).astype(np.float32)

    @property
    def structure(self) -> Array:
        """Equal for glyphs of one character with the same pieces and joins, whose points correspond."""
        return ((self.token * 8 + self.pieces) * 8 + self.exit_piece + 1) * 2 + self.joined_in

    @property
    def exit_point(self) -> Array:
        """Index of the last point of the exit piece; of the whole glyph where there is none."""
        return ((self.exit_piece + 1) * POINTS // self.pieces - 1) % POINTS


@dataclass(frozen=True, eq=False)
class Glyphs(Shapes):
    """Shapes that were cut from ink, with where they stood."""

    before: Array  # Tokens of the neighbours in the word.
    after: Array
    confidence: Array  # The aligner's.
    sample: Array
    gap: Array  # `clearance` from the previous letter of the row; NaN where they join or there is none.
    inking: Array  # (glyphs, POINTS, 2) the ink's `WIDTH` and `TONE` at each point.

    @property
    def follows(self) -> Array:
        """Whether each was written straight after the row before it, in one word."""
        before = np.roll(np.arange(len(self)), 1)
        agree = (self.before == self.token[before]) & (self.after[before] == self.token)
        return agree & (self.sample == self.sample[before]) & (self.joined_in == self.joined_out[before])


@dataclass(frozen=True, eq=False)
class Allographs(Shapes):
    """The common ways of forming each character."""

    legibility: Array  # The reader's log probability.
    blockiness: Array  # For a capital, log of how much likelier it is beside another capital than it is in general.


@dataclass(frozen=True, eq=False)
class Strokes(Table):
    """Accents and taught characters, with POINTS for each stroke, however many strokes they have."""

    points: Array  # (strokes, POINTS, 2)
    code: Array  # The code point of the mark or character.
    first: Array  # True for the first stroke of each drawing.


def _cosine_basis(pieces: int) -> Array:
    """(TERMS, POINTS), with orthonormal or empty rows."""
    points, terms = POINTS // pieces, TERMS // pieces
    block = np.cos(np.pi * np.arange(terms)[:, None] * (np.arange(points) + 0.5) / points)
    block /= np.linalg.norm(block, axis=1, keepdims=True)
    return np.pad(np.kron(np.eye(pieces), block), ((0, TERMS - terms * pieces), (0, 0))).astype(np.float32)


_BASES = {pieces: _cosine_basis(pieces) for pieces in range(1, MOST_PIECES + 1)}


def encode(points: Array, pieces: Array) -> Array:
    """(glyphs, COEFFICIENTS): the broad form of each glyph, scaled so that distances are root mean squares."""
    terms = np.empty((len(points), TERMS, 2), np.float32)
    for count, basis in _BASES.items():
        rows = pieces == count
        terms[rows] = basis @ points[rows] / np.sqrt(POINTS)
    return terms.reshape(len(points), COEFFICIENTS)


def decode(coefficients: Array, pieces: Array) -> Array:
    """(glyphs, POINTS, 2): the inverse of `encode`, less the fine detail."""
    terms, points = coefficients.reshape(-1, TERMS, 2), np.empty((len(coefficients), POINTS, 2), np.float32)
    for count, basis in _BASES.items():
        rows = pieces == count
        points[rows] = basis.T @ terms[rows] * np.sqrt(POINTS)
    return points


def piece_numbers(pieces: Array) -> Array:
    """(glyphs * POINTS,) a different number for each piece of each glyph, ascending."""
    return (PIECE_OF_POINT[pieces] + MOST_PIECES * np.arange(len(pieces))[:, None]).ravel()


def effort(xy: Array, piece: Array) -> Array:
    """(points,) length and turning spent in reaching each point."""
    turning = geometry.turns(xy, piece)
    return geometry.step_lengths(xy, piece) + TURN_LENGTH / 2 * (turning + np.roll(turning, 1))


def sample_pieces(xy: Array, piece: Array, pieces: Array) -> Array:
    """(glyphs, POINTS, 2) from the pieces of each glyph in turn; `piece` numbers each point's piece.

    Any further columns of `xy` are sampled at the same places.
    """
    places = geometry.spread_evenly(effort(xy, piece), piece, np.repeat(POINTS // pieces, pieces))
    return geometry.points_at(xy, places).astype(np.float32).reshape(-1, POINTS, xy.shape[1])


def sample_strokes(xy: Array, stroke: Array, character: str) -> Strokes:
    """One drawing of a mark or character."""
    count = len(np.unique(stroke))
    points = sample_pieces(xy, stroke, np.ones(count, np.int64))
    return Strokes(points, np.full(count, ord(character)), np.arange(count) == 0)


def upright(points: Array, slant: float) -> Array:
    return (points @ [[1, 0], [-slant, 1]]).astype(np.float32)


def centred(points: Array) -> Array:
    moved = points.copy()
    moved[..., 0] -= (points[..., 0].min(1, keepdims=True) + points[..., 0].max(1, keepdims=True)) / 2
    return moved


def clearance(left: Array, right: Array) -> Array:
    """(pairs,) how far each `right` glyph could move left before it met its `left` one; negative if they overlap."""
    (left_x, left_y), (right_x, right_y) = (np.ascontiguousarray(p[:, ::2].transpose(2, 0, 1)) for p in (left, right))
    room = np.abs(left_y[:, :, None] - right_y[:, None])
    room *= CLEARANCE_SLOPE
    room += right_x[:, None]
    room -= left_x[:, :, None]
    return room.min((1, 2))
