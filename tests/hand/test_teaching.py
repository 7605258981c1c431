# ruff: noqa: RUF001
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from inkpad import Hand, HandError, Ink, InkError, Page, Sample, TextError
from inkpad.glyphs.codec import POINTS
from inkpad.hand.gallery import own_glyphs
from inkpad.hand.record import Record
from inkpad.hand.store import Store
from inkpad.hand.teaching import borrow, teach
from inkpad.ink.ink import Guides
from inkpad.style.character_matrix import estimate_matrix


def arc(x, y, radius, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 40))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def sun():
    """Nine strokes: more than a glyph has pieces."""
    rays = [np.array([arc(0, 0, r, a, a)[0] for r in (3, 4, 5)]) for a in range(0, 360, 45)]
    return Sample("", Ink.from_strokes([arc(0, 0, 2), *rays]))


def hook(text=""):
    return Sample(text, Ink.from_strokes([np.linspace([4, -6], [0, -6], 9), np.linspace([0, -6], [0, 0], 9)]))


def line_of(hand, text, seed=0):
    return hand.write(text, Page("none"), seed=seed).sheets[0].lines[0]


def inkml(path, *samples):
    groups = "".join(
        f'<traceGroup><annotation type="truth">{s.text}</annotation>'
        + "".join(f"<trace>{', '.join(f'{x} {y}' for x, y in stroke)}</trace>" for stroke in s.ink.strokes)
        + "</traceGroup>"
        for s in samples
    )
    path.write_text(f'<ink xmlns="http://www.w3.org/2003/InkML">{groups}</ink>', encoding="utf-8")
    return path


def test_a_taught_sign_keeps_every_stroke_and_varies(mine):
    with pytest.raises(TextError, match="cannot write"):
        mine.write("☀")
    teach(mine, "☀\ufe0f", [sun()])
    hand = Hand.load("mine")
    first, second = (line_of(hand, "☀", seed).ink for seed in (0, 1))
    assert "☀" in hand.seen and len(first.ends) == len(second.ends) == 9
    assert np.abs(np.ptp(first.xy, axis=0) - np.ptp(second.xy, axis=0)).max() > 0.02
    assert np.linalg.norm(first.strokes[0][0] - first.strokes[0][-1]) < 0.05
    assert len(line_of(hand, "o☀o").ink.ends) == 11


def test_without_guides_a_letter_is_sized_by_what_it_is(mine):
    hand = teach(teach(mine, "г", [hook()]), "Г", [hook()])
    small, capital = (np.ptp(line_of(hand, letter).ink.xy[:, 1]) / Page.size_mm for letter in "гГ")
    assert small == pytest.approx(1, abs=0.2) and capital > 1.4


def test_guides_set_the_size_and_height(mine):
    line = line_of(teach(mine, "⌜", [replace(hook(), guides=Guides(12, 12))]), "⌜")
    assert (line.baseline_mm - line.ink.xy[:, 1]).min() / Page.size_mm == pytest.approx(1, abs=0.25)


def test_a_taught_letter_takes_accents_and_replaces_a_built_one(mine):
    hand = teach(teach(mine, "г", [hook()]), "€", [sun()])
    assert len(line_of(hand, "ѓ").ink.ends) == 3
    assert len(line_of(hand, "€").ink.ends) == 9


def test_a_taught_sample_can_be_struck(mine):
    hand = teach(mine, "г", [hook()])
    glyph = own_glyphs(hand.record, hand.models)[-1]
    assert (glyph.character, glyph.used) == ("г", True)
    assert "г" not in hand.strike(glyph.session, glyph.sample, glyph.span).seen


@pytest.mark.parametrize(
    ("character", "lessons", "cause"),
    [
        ("ab", [hook()], "not one character"),
        ("\u0301", [hook()], "not one character"),
        ("г", [hook()] * 6, "1 to 5"),
        ("г", [Sample("", Ink.from_strokes([[[1, 1]]]))], "single point"),
        ("г", [replace(hook(), guides=Guides(90, 3))], "too far"),
        ("&", [sun()], "more than 5 strokes"),
    ],
)
def test_a_bad_lesson_changes_nothing(mine, character, lessons, cause):
    with pytest.raises((InkError, TextError), match=cause):
        teach(mine, character, lessons)
    assert len(Hand.load("mine").sessions) == 1


def test_a_hand_that_never_wrote_it_borrows_it_in_its_own_slant(mine, samples):
    italic = Hand.enroll("italic", *samples(hand="demo-italic")).hand
    with pytest.raises(HandError, match="has not been taught"):
        borrow(italic, "г", [mine])
    _, stem = line_of(borrow(italic, "г", [teach(mine, "г", [hook()])]), "г").ink.strokes
    lean = -np.divide(*(stem[0] - stem[-1]))
    assert lean == pytest.approx(italic.style.habits.slant - mine.style.habits.slant, abs=0.15)


def test_least_squares_finds_how_a_character_follows_the_writer_vector():
    writers = np.random.default_rng(0).normal(size=(100, 4))
    drawings = [
        arc(0, 0, 1, 0, 270)[np.linspace(0, 39, POINTS).astype(int)][None] * [1 + 0.1 * w[0], 1] for w in writers
    ]
    matrix = estimate_matrix(writers, drawings)
    narrow, wide = (np.ptp(matrix.drawing_for(np.array([side, 0, 0, 0]))[..., 0]) for side in (-2, 2))
    assert (narrow, wide) == pytest.approx((1.6, 2.4), abs=0.15)


def test_the_command_teaches_from_files_and_from_hands(run, mine, samples, tmp_path):
    path = inkml(tmp_path / "ge.inkml", hook("г"), replace(sun(), text="☀"))
    assert "1 sample" in run("teach", "mine", "г", path).stdout
    assert "labelled as other text" in run("teach", "mine", "д", path).stderr
    assert run("teach", "mine", "д").exit_code == 2
    Hand.enroll("other", *samples(hand="demo-round"))
    assert run("teach", "other", "г", "--from", "mine").exit_code == 0
    assert "г" in Hand.load("other").seen


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_a_persons_own_accent_is_used_on_other_letters(samples, hand):
    [plain], [waved] = (samples(f"the cafe{mark} was na{mark}ked and o{mark}ver", hand) for mark in "\u0301\u0303")
    # The acutes of one line are tildes, which would change a word.
    mislabelled = replace(waved, text=unicodedata.normalize("NFD", waved.text).replace("\u0303", "\u0301"))
    mine = Hand.enroll("mine", plain, mislabelled, *samples(hand=hand)).hand
    assert list(mine.style.accents) == ["\u0301"] and 2 <= len(mine.style.accents["\u0301"]) <= 3
    flattened = replace(mine.style.strokes, points=mine.style.strokes.points * [1.5, 0.3])
    flat = Hand("flat", Record(style=replace(mine.style, strokes=flattened)), Store(), mine.models)
    own, flatter = (np.ptp(line_of(own, "ú").ink.strokes[-1][:, 1]) for own in (mine, flat))
    assert flatter < own / 2
