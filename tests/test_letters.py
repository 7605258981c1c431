from itertools import pairwise

import numpy as np
import pytest

from inkpad import Ink
from inkpad.style.alphabet import tokens
from inkpad.style.cutting import cut_letters
from inkpad.style.drawings import draw
from inkpad.style.glyphs import Shapes
from inkpad.style.tails import find_tails
from inkpad.style.trace import POINTS_PER_FRAME, trace_ink
from inkpad.synthesis import joining


def line(*corners):
    """Straight lines through these points, y up."""
    corners = np.array(corners, float) * [1, -1]
    return np.vstack([np.linspace(a, b, 30) for a, b in pairwise(corners)])


def cut(text, strokes, letter_of_stroke):
    """Cut as if the aligner had given each whole stroke to a letter."""
    trace = trace_ink(Ink.from_strokes(strokes), len(text))
    letter_of_frame = np.array(letter_of_stroke)[trace.stroke[trace.path_source[::POINTS_PER_FRAME]]]
    letters = cut_letters(trace, tokens(text), letter_of_frame)
    return letters, [[int(trace.stroke[piece[0]]) for piece in letter.strokes()] for letter in letters]


def test_a_late_dot_and_bar_go_to_their_own_letters():
    stems = [line((0, 1), (0, 0)), line((1, 2), (1, 0)), line((2, 0), (2, 1), (3, 1), (3, 0), (4, 1), (4, 0))]
    marks = [line((0.2, 1.6), (0.3, 1.6)), line((0.6, 1.2), (1.4, 1.2))]
    assert cut("itm", stems + marks, [0, 1, 2, 2, 2])[1] == [[0, 3], [1, 4], [2]]


def test_a_bar_that_runs_on_is_shared_at_a_join():
    (t, h), strokes = cut(
        "th", [line((0, 2), (0, 0)), line((-0.5, 1.2), (1, 1.3), (1, 2), (1, 0), (1.6, 1), (1.7, 0))], [0, 1]
    )
    assert strokes == [[0, 1], [1]]
    assert (t.exit_piece(), h.joined_in) == (1, True)


@pytest.fixture
def tailed():
    """Two stems, each with long flat tails that end at different heights."""
    stem = draw("-1.5,.2 0,.5 0,.5 0,1 0,1 0,0 0,0 1.5,.5")
    return Shapes.join([Shapes(stem.points, tokens("l"), stem.pieces, np.array([True]), np.array([0]))] * 2)


def test_tails_are_cut_to_the_writers_join_or_drawn_in(tailed):
    assert find_tails(tailed).link_length[1] == pytest.approx(3, abs=0.1)
    short = joining.shorten_tails(tailed, np.array([False, True]), longest_link=1.0)
    assert find_tails(short).link_length[1] == pytest.approx(1, abs=0.1)
    assert short.points[0, 0, 0] == pytest.approx(-joining.LOOSE_ENTRY, abs=0.1)


def test_joined_letters_meet_and_make_one_stroke(tailed):
    letters = joining.shorten_tails(tailed, np.array([False, True]), longest_link=2.0)
    placed = joining.place(letters, np.full(2, 0.3), np.array([True, False]))
    assert placed.points[0, -1] == pytest.approx(placed.points[1, 0], abs=1e-5)
    assert joining.string_together(placed)[1].sum() == 1
