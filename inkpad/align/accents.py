"""Finds a person's own accents in their ink, and where an accent sits on a letter."""

from collections.abc import Mapping, Sequence

import numpy as np

from inkpad.align.cutting import Letter
from inkpad.align.trace import FINE_STEP
from inkpad.glyphs.codec import PIECE_OF_POINT, Shapes, Strokes, sample_pieces, sample_strokes
from inkpad.glyphs.drawings import draw
from inkpad.glyphs.tails import without_links
from inkpad.ink.ink import Array
from inkpad.text.alphabet import BARRED, token_mask
from inkpad.text.marks import MARKS, Mark
from inkpad.text.spelling import Part

BAND, BAND_BELOW = 0.3, 0.7  # x-heights about a mark's level whose ink places it. Legs are uneven, so more below.
LONGEST_ACCENT, ACCENT_REACH = 2.6, 1.1  # Trace units: the length of an accent, and how far aside it may land.
NEIGHBOURS = 3  # How many letters away the aligner may have put an accent.
# x-heights. A learned accent is drawn in to these limits, so that it stays with its letter between any neighbours.
LARGEST_SIZE, FURTHEST_ASIDE, CLEARANCE = np.array([1.1, 0.8]), 0.15, (0.24, 0.45)
LEAST_SHARE = 0.35  # Of the stock accent's size. Smaller ones cannot be told from a dot.
DOT_SIZE = 0.35  # x-heights. A smaller mark is not enlarged to be compared.
FURTHEST_FORM, RIVAL_SHARE = 0.2, 0.7  # How far it may be from the stock mark: of its size, and of the way to another.
MOST_HOOK = 0.15  # By which its chord, as a share of its length, may differ: an acute with a hook is a circumflex.
COMMAS = "\u0312\u0326"  # No language sets these against the strokes that they resemble.
NEEDS_ITS_MARK = token_mask("ij") | BARRED


def anchor(body: Array, mark: Mark) -> Array:
    """The point of a letter's (points, 2) body that the mark is drawn about."""
    level = body[:, 1].min() + mark.height * np.ptp(body[:, 1])
    distance = np.abs(body[:, 1] - level)
    near = body[distance <= distance.min() + (BAND_BELOW if mark.stacks and not mark.height else BAND), 0]
    return np.array([near.min() + mark.side * np.ptp(near), level])


def claim_accents(letters: Sequence[Letter], parts: Mapping[int, Part], xy: Array) -> None:
    """Give each letter the separate strokes of its accents, from whichever neighbour the aligner gave them to."""
    for index, part in parts.items():
        letter, free = letters[index], [mark for mark in part.marks if MARKS[mark].detached]
        if part.moved or not letter.pieces:
            continue
        body, learned = xy[max(letter.pieces, key=len)], ""
        for above in (False, True):
            marks = [mark for mark in free if bool(MARKS[mark].height) == above]
            wanted = sum(map(_stroke_count, marks))
            found = _strokes_beside(letters, index, body, above, xy)[:wanted] if wanted else []
            for owner, stroke in found:
                owner.give_up(stroke)
            letter.marks += [stroke for _, stroke in found]
            if found:
                learned = marks[0] if len(marks) == 1 and len(found) == wanted else ""
        letter.accent = learned


def _stroke_count(mark: str) -> int:
    return int(draw(MARKS[mark].path).pieces[0])


def _strokes_beside(
    letters: Sequence[Letter], index: int, body: Array, above: bool, xy: Array
) -> list[tuple[Letter, Array]]:
    """The short strokes above or below a letter's body, likeliest first, each with the letter that has it now."""
    edge, found = anchor(body, Mark("", height=above)), []
    for owner in letters[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]:
        if owner.accent or (NEEDS_ITS_MARK[owner.token] and len(owner.pieces) + len(owner.marks) <= 2):
            continue
        for stroke in owner.spare_strokes():
            aside = abs(xy[stroke, 0].mean() - edge[0])
            beyond = xy[stroke, 1].min() - edge[1] if above else edge[1] - xy[stroke, 1].mean()
            if beyond > 0 and aside < ACCENT_REACH and len(stroke) * FINE_STEP < LONGEST_ACCENT:
                found.append((aside - min(beyond, 0.3), owner, stroke))
    return [(owner, stroke) for _, owner, stroke in sorted(found, key=lambda candidate: candidate[0])]


def own_accents(glyphs: Shapes, accents: Sequence[str]) -> list[Strokes]:
    """Each glyph's last strokes are its accent, if it has one. Returns the sound ones, about their anchors."""
    found = []
    for index, accent in enumerate(accents):
        if not accent or (body_pieces := glyphs.pieces[index] - _stroke_count(accent)) < 1:
            continue
        mark, piece = MARKS[accent], PIECE_OF_POINT[glyphs.pieces[index]]
        drawn, kept = piece >= body_pieces, without_links(glyphs[index : index + 1])[0]
        if not (kept & ~drawn).any():
            continue
        xy = glyphs.points[index, drawn] - anchor(glyphs.points[index, kept & ~drawn], mark)
        large = np.ptp(xy, axis=0).max() >= LEAST_SHARE * np.ptp(draw(mark.path).points[0], axis=0).max()
        if large and _reads_as(xy, piece[drawn], accent):
            found.append(sample_strokes(_drawn_in(xy, mark), piece[drawn], accent))
    return found


def _reads_as(xy: Array, piece: Array, accent: str) -> bool:
    """Whether it looks more like its mark than like any other. A hasty one, or a neighbour's, would change the word."""
    own = _outline(sample_pieces(xy, piece, np.array([_stroke_count(accent)]))[0])

    def distance(name: str) -> float:
        stock = _outline(draw(MARKS[name].path).points[0])
        return min(float(np.linalg.norm(own - way, axis=1).mean()) for way in (stock, stock[::-1]))

    rivals = (name for name, mark in MARKS.items() if mark.detached and mark.height == MARKS[accent].height)
    nearest = min(distance(name) for name in rivals if name not in (accent, *COMMAS))
    hooked = abs(_straightness(own) - _straightness(draw(MARKS[accent].path).points[0])) > MOST_HOOK
    return not hooked and distance(accent) < min(FURTHEST_FORM, RIVAL_SHARE * nearest)


def _straightness(points: Array) -> float:
    return float(np.hypot(*(points[-1] - points[0])) / (np.hypot(*np.diff(points, axis=0).T).sum() + 1e-6))


def _outline(points: Array) -> Array:
    return (points - points.mean(0)) / max(np.ptp(points, axis=0).max(), DOT_SIZE)


def _drawn_in(xy: Array, mark: Mark) -> Array:
    xy = xy * min(1, (LARGEST_SIZE / (np.ptp(xy, axis=0) + 1e-6)).min())
    middle = (xy[:, 0].min() + xy[:, 0].max()) / 2
    near, outwards = (xy[:, 1].min(), 1) if mark.height else (xy[:, 1].max(), -1)
    clear = outwards * np.clip(outwards * near, *CLEARANCE) if mark.stacks else 0
    return xy + [np.clip(middle, -FURTHEST_ASIDE, FURTHEST_ASIDE) - middle, clear - near]
