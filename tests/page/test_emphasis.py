"""Underlining, crossing out, a second ink, and spacing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkpad import Hand, Page, SettingError, emphasise
from inkpad.text.emphasis import PLAIN, Emphasis, runs_of, without_markup


def line_of(text, hand="demo-print", seed=0, **settings):
    [line] = Hand.load(hand).write(text, Page("none", **settings), seed=seed).sheets[0].lines
    return line


@pytest.mark.parametrize(
    "text",
    [
        "snake_case_name, *stars*, ~~tildes~~, __this__ and <u>that</u>",
        "[[Orange: a history]] [[underline]] [underline: one] a[b[1]]",
        "[[underline: never closed",
        "[[underline: ]]",
        "[\u200b[underline: a cell]\u200b]",
    ],
)
def test_ordinary_text_is_not_markup(text):
    assert runs_of(text) == [(text, PLAIN)]


def test_markup_nests_spans_lines_and_can_be_written_out():
    red = Emphasis(colour="red")
    assert runs_of("a [[Ink Red: b\n[[underline, cross out: [[Gran]] c[1]]]]]!") == [
        ("a ", PLAIN),
        ("b\n", red),
        ("[[Gran]] c[1]", Emphasis(True, True, "red")),
        ("!", PLAIN),
    ]
    assert without_markup(r"type \[[underline: this]]") == "type [[underline: this]]"


@given(st.text("ab [:,\n", min_size=1).filter(str.strip))
def test_emphasised_text_reads_as_it_did(text):
    assert runs_of(emphasise(text, underline=True, colour="#a01")) == [(text, Emphasis(True, False, "#a01"))]


@pytest.mark.parametrize(("kind", "low", "high"), [("underline", 0.1, 1), ("cross out", -0.95, -0.1)])
def test_one_stroke_runs_along_just_the_words_asked_for(kind, low, high):
    plain, marked = line_of("we miss you so very much"), line_of(f"we miss [[{kind}: you so very]] much")
    *words, stroke = marked.ink.strokes
    assert marked.text == plain.text and np.array_equal(np.concatenate(words), plain.ink.xy)
    assert stroke[[0, -1], 0] == pytest.approx([plain.words[2].left_mm, plain.words[4].right_mm], abs=2)
    height = (stroke[:, 1] - marked.baseline_mm) / Page.size_mm
    assert low < height.min() and height.max() < high
    assert np.abs(height - np.linspace(height[0], height[-1], len(height))).max() > 0.03


def test_an_underline_wraps_with_its_words_and_keeps_within_the_margins():
    text, page = "all the very best to both of you " * 4, Page("70x200", margin_mm=5)
    plain, marked = (Hand.load().write(own, page, seed=2).sheets[0] for own in (text, emphasise(text, underline=True)))
    assert [len(line.ink.ends) + 1 for line in plain.lines] == [len(line.ink.ends) for line in marked.lines]
    assert all(line.ink.xy[:, 0].min() >= 5 and line.ink.xy[:, 0].max() <= 65 for line in marked.lines)


def test_a_second_ink_colours_only_its_words(run):
    run("write", "mmm [[ink red: mmm]]", "--page", "none", "--colour", "blue", "--size", 5, "-o", "a.png")
    red, _, blue = np.asarray(Image.open("a.png").convert("RGB"), int).transpose(2, 0, 1)
    reds, blues = (np.flatnonzero((own > 100).any(0)) for own in (red - blue, blue - red))
    assert blues.max() < reds.min()


def test_an_unknown_ink_is_named():
    with pytest.raises(SettingError, match="blurple"):
        line_of("[[ink blurple: hello]]")
    with pytest.raises(SettingError, match="unknown colour"):
        emphasise("hello", colour="red: ]]")


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_word_and_letter_spacing_are_apart(hand):
    def measures(**settings):
        first, second = line_of("minimum number", hand, **settings).words
        return first.right_mm - first.left_mm, second.left_mm - first.right_mm

    width, gap = measures()
    assert measures(word_spacing=2) == pytest.approx((width, 2 * gap))
    assert measures(letter_spacing=0.5)[0] < width < measures(letter_spacing=2)[0] - 2
