"""Prompts, and the check of each line."""

import string

import numpy as np
import pytest

from inkpad import Hand, Ink, InkError, Sample, Store
from inkpad.text import language
from inkpad.workflows.capture.prompts import next_prompt
from inkpad.workflows.capture.sitting import Capture, rewriting_prompt


def test_three_short_lines_give_the_small_letters_and_ten_give_every_letter_and_digit():
    written = []
    for _ in range(10):
        written.append(next_prompt(written, "".join(written)))
    assert max(map(len, written[:3])) <= 30
    assert len(set(string.ascii_lowercase) - set("".join(written[:3]))) <= 1
    assert set(string.ascii_letters + string.digits) <= set("".join(written))


def test_a_letter_with_no_usable_glyph_is_asked_for_again():
    written = language.lines("prompts")[:20]
    assert "z" in next_prompt(written, string.printable.replace("z", ""))
    assert "7" in next_prompt(written, string.printable.replace("7", ""))


@pytest.mark.parametrize("character", "aqxzAQXZ7?")
def test_a_rewriting_prompt_has_its_character(character):
    assert character in rewriting_prompt(character)


def test_each_line_is_saved_at_once_and_each_sitting_is_one_session(samples):
    for lines in (2, 1):
        capture = Capture("mine", Store())
        for _ in range(lines):
            capture.add(*samples(capture.prompt))
            assert Hand.load("mine").samples[-1].text == capture.added[-1].text
    sessions = Hand.load("mine").sessions
    assert [len(session.samples) for session in sessions] == [2, 1]
    assert len({sample.text for session in sessions for sample in session.samples}) == 3
    assert capture.lines_to_go == 0


def test_other_words_a_scribble_and_half_a_line_are_refused(samples):
    capture = Capture("mine", Store())
    prompt = capture.prompt
    scribble = Ink.from_strokes([np.random.default_rng(0).normal(size=(400, 2)).cumsum(0)])
    for ink in (samples("Something else entirely here")[0].ink, scribble, samples(prompt[:14])[0].ink):
        with pytest.raises(InkError):
            capture.add(Sample(prompt, ink))
    assert (capture.prompt, Store().names()) == (prompt, [])
