"""Makes accented letters and signs from the plain letters that the generator wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from inkpad import seeding
from inkpad.align.accents import anchor
from inkpad.glyphs.codec import PIECE_OF_POINT, Shapes, sample_pieces
from inkpad.glyphs.drawings import draw
from inkpad.glyphs.tails import without_links
from inkpad.ink.ink import Array
from inkpad.synthesis.spelled import Spelled
from inkpad.text.alphabet import OTHER, token_mask, tokens
from inkpad.text.marks import MARKS
from inkpad.text.spelling import Part

STACK_OVERLAP = 0.14  # x-heights by which a second mark moves in on the first.
STRETCH_SPREAD, SHIFT_SPREAD = 0.07, np.array([0.04, 0.025])  # How much a mark varies: as a share, and in x-heights.
DODGES = np.array([(0, 0), (-0.16, 0), (0.16, 0), (0, 0.2), (-0.16, 0.2), (0.16, 0.2), (0, 0.4)], np.float32)
MARK_ROOM, DODGE_COST = 0.2, 0.2  # The room that a mark seeks by those moves, and what each x-height of move costs.
TAUGHT_SPREAD = np.array([[0.055, 0.035], [0.045, 0.045]])  # How much a taught character is stretched and turned.
STIFFNESS = (0.0, 0.05, 0.05, 0.5, 0.5, 0.5)  # Keeps the fit sound for an outline that is nearly a line.
HABITUAL, DOTTING_NEATNESS, DOT_DRAW = 0.3, 0.4, 8  # From that neatness up, every i has its dot.
VOWELS = token_mask("aeiu")  # Those that end on the baseline, in a stroke that may run on.


def reshape(letters: Shapes, parts: Mapping[int, Part]) -> None:
    """Scale, raise and undot letters in place."""
    for index, part in parts.items():
        points, pieces = letters.points[index], letters.pieces[index : index + 1]
        piece = PIECE_OF_POINT[pieces[0]]
        dot = piece == piece[-1]
        if part.dotless and not dot.all() and points[dot, 1].min() > points[~dot, 1].max() - 0.1:
            pieces -= 1
            points[:] = sample_pieces(points[~dot], piece[~dot], pieces)[0]
        if part.moved:
            points[:], letters.token[index] = points * part.scale + [0, part.rise], OTHER


def forgotten_dots(text: Spelled, undotted: float, neatness: float) -> dict[int, Part]:
    """The i's that a hurried writer would leave bare. A few bare ones in their ink are only dots that were lost."""
    share = undotted * (undotted > HABITUAL) * max(0, 1 - neatness / DOTTING_NEATNESS)
    if not share:
        return {}
    bare = (text.tokens[:, 1] == tokens("i")) & (seeding.uniform(seeding.derive(text.keys, DOT_DRAW), 1)[:, 0] < share)
    return dict.fromkeys(np.flatnonzero(bare).tolist(), Part("i", dotless=True))


def add_marks(
    letters: Shapes, word: Array, parts: Mapping[int, Part], noise: Array, accents: Mapping[str, Sequence[Array]]
) -> tuple[list[Shapes], list[Array]]:
    """The marks of the placed letters as further glyphs, and the word of each. `noise` is (letters, 5)."""
    glyphs, words = [], []
    marked = [index for index, part in parts.items() if part.marks]
    for index, kept in zip(marked, _bodies(letters[np.array(marked)]) if marked else (), strict=True):
        body = letters.points[index, kept] if kept.any() else letters.points[index]
        edges = [float(letters.points[index, :, 1].min()), float(letters.points[index, :, 1].max())]
        beside = letters.points[
            [own for own in (index - 1, index + 1) if word[own : own + 1].tolist() == [word[index]]]
        ]
        for name in parts[index].marks:
            mark, own = MARKS[name], accents.get(name)
            shape = _single_strokes(own[int(1000 * noise[index, 4]) % len(own)]) if own else draw(mark.path)
            points = (
                shape.points * (1 + STRETCH_SPREAD * noise[index, :2]) + SHIFT_SPREAD * noise[index, 2:4] * mark.stacks
            )
            if mark.spans:
                points = points * np.maximum(np.ptp(body, axis=0), 0.7) + (body.min(0) + body.max(0)) / 2
            elif mark.stacks:
                above = int(mark.height)
                points += [anchor(body, mark)[0], edges[above]]
                points += _dodge(points, beside) if above and len(beside) else 0
                edges[above] = points[..., 1].max() - STACK_OVERLAP if above else points[..., 1].min() + STACK_OVERLAP
            else:
                points += anchor(body, mark)
            glyphs.append(replace(shape, points=points.astype(np.float32)))
            words.append(np.full(len(shape), word[index]))
    return glyphs, words


def _bodies(letters: Shapes) -> Array:
    """(letters, POINTS) false in links, and in the flourish that ends a word."""
    flourished = ~letters.joined_out & (letters.pieces == 1) & VOWELS[letters.token]
    return without_links(replace(letters, exit_piece=np.where(flourished, 0, letters.exit_piece)))


def _dodge(mark: Array, neighbours: Array) -> Array:
    """The least movement that takes a mark clear of its neighbours' ink, such as the bar of a t."""
    offsets = (mark[:, ::6].reshape(-1, 1, 2) - neighbours.reshape(-1, 2))[None] + DODGES[:, None, None]
    room = np.sqrt((offsets**2).sum(3).min((1, 2)))
    return DODGES[np.argmax(np.minimum(room, MARK_ROOM) - DODGE_COST * np.abs(DODGES).sum(1))]


def draw_in_full(outline: Array, placed: Array, drawing: Array, noise: Array) -> Shapes:
    """A taught character's strokes, moved as its template's (POINTS, 2) outline was.

    The movement is smoothed to a quadratic, so that rings stay closed and strokes that touched still touch. The
    generator varies a shape that it does not know only a little, so the first four of `noise` stretch and turn it too.
    """

    def terms(points: Array) -> Array:
        x, y = np.moveaxis(points - outline.mean(0), -1, 0)
        return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)

    known = terms(outline)
    weights = np.linalg.solve(known.T @ known + np.diag(STIFFNESS), known.T @ (placed - outline))
    weights[1:3] += TAUGHT_SPREAD * noise[:4].reshape(2, 2)
    return _single_strokes((drawing + terms(drawing) @ weights).astype(np.float32))


def _single_strokes(points: Array) -> Shapes:
    ones = np.ones(len(points), np.int64)
    return Shapes(points, OTHER * ones, ones, ones < 0, -ones)
