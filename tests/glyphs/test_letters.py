from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from inkpad import Ink
from inkpad.align.cutting import cut_letters
from inkpad.align.trace import POINTS_PER_FRAME, trace_ink
from inkpad.glyphs.codec import Shapes
from inkpad.glyphs.drawings import draw
from inkpad.glyphs.seams import find_seams
from inkpad.glyphs.tails import find_tails
from inkpad.style import flaws
from inkpad.style.style import Templates
from inkpad.synthesis import bars, joining
from inkpad.synthesis.spelled import spell
from inkpad.text.alphabet import tokens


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
    placed = joining.place(letters, joining.Spacing(np.full(2, 0.3), np.zeros(2, bool), 0.3), np.array([True, False]))
    assert placed.points[0, -1] == pytest.approx(placed.points[1, 0], abs=1e-5)
    assert joining.string_together(placed, 0 * placed.points)[1].sum() == 1


def glyph(character, path, joined=True):
    drawn = draw(path)
    return Shapes(drawn.points.copy(), tokens(character), drawn.pieces, np.array([joined]), np.array([joined - 1]))


def test_a_joined_letter_with_a_hump_too_many_or_few_is_flawed():
    def humps(count):
        return " ".join(f"{x},0 {x + 0.5},1" for x in range(count)) + f" {count},0 {count + 0.4},.3"

    assert [flaws.flawed(glyph("n", humps(count)))[0] for count in (1, 2, 3)] == [True, False, True]
    assert [flaws.flawed(glyph("m", humps(count)))[0] for count in (2, 3, 4)] == [True, False, True]


@pytest.mark.parametrize(
    ("character", "path", "broken"),
    [
        ("i", "0,1 0,0 | 0,1.5 0,1.45", False),
        ("i", "0,1.5 0,1.45 | 0,1 0,0", False),
        ("i", "0,1 0,0 | 0,1.5 0,1.45 | .6,1.5 .6,1.45", True),
        ("t", "0,1.8 0,0", True),
        ("!", "0,1.8 0,.5", True),
        ("t", "0,1.8 0,0 | -.4,1 .4,1", False),
        ("c", ".4,.9 -.4,.5 .4,0 | 0,1.7 0,1.65", True),
    ],
)
def test_a_lost_or_stolen_mark_breaks_a_letter(character, path, broken):
    assert flaws.broken(glyph(character, path, joined=False))[0] == broken


def test_dots_and_bars_are_put_in_their_place():
    paths = {"i": "0,1 0,0", "j": "0,1 0,-1 | 1.5,1.5 1.6,1.5", "t": "0,1.8 0,0 | -.4,1 3,1"}
    mended = flaws.mended(Templates.of(Shapes.join([glyph(*own, joined=False) for own in paths.items()])))
    assert mended.pieces.tolist() == [2, 2, 2] and not flaws.broken(mended).any()
    assert mended.points[..., 0].max() < 1


def test_cramped_joins_are_drawn_apart():
    loops = Shapes.join([glyph("e", "0,.4 .3,.8 0,1 -.3,.5 0,0 .1,.05")] * 2)
    placed = joining.place(
        replace(loops, joined_in=np.array([False, True])),
        joining.Spacing(np.zeros(2), np.zeros(2, bool), 0.5),
        np.array([True, False]),
    )
    assert find_seams(placed).room[0] > 0.35
    assert placed.points[0, -1] == pytest.approx(placed.points[1, 0], abs=1e-5)


@pytest.mark.parametrize("second", ["0,1.8 0,0 | -.4,1.3 .4,1.3", "-.4,1.3 .4,1.3 | 0,1.8 0,0"])
def test_tt_is_two_stems_and_one_bar(second):
    pair = Shapes.join([glyph("t", path, joined=False) for path in ("0,1.5 0,0 | -.4,.8 .4,.8", second)])
    crossed = bars.uncross(pair, pair, spell(["tt"], np.zeros(1, np.uint64), "", False).tokens, np.zeros(2, bool))
    pair.points[1, :, 0] += 0.5
    bars.cross(pair, crossed, np.zeros(2))
    bar = max(np.split(pair.points[1], 2), key=lambda piece: np.ptp(piece[:, 0]))
    assert pair.pieces.tolist() == [1, 2] and np.ptp(pair.points[0, :, 0]) < 0.01
    assert bar[0, 0] < -0.2 and bar[-1, 0] > 0.7 and bar[:, 1].max() < pair.points[0, :, 1].max()


def test_nothing_stands_in_the_mouth_of_a_c():
    c, e = ".3,.9 -.1,1 -.35,.5 -.1,0 .1,.05", "-.3,.5 .2,.7 0,1 -.3,.5 0,0 .3,.1"
    pair = Shapes.join([glyph("c", c, joined=False), glyph("e", e, joined=False)])
    x = joining.place(pair, joining.Spacing(np.full(2, 0.15), np.zeros(2, bool), 0.4), np.array([True, False])).points[
        ..., 0
    ]
    assert x[1].min() > x[0].max() + 0.1
