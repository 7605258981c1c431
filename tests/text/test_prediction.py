import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad.text.assisted_typing import take_word, type_key
from inkpad.text.buffer import TextBuffer
from inkpad.text.prediction import Predictor


def guess(before, own=()):
    return Predictor(own).guess(before, 0, 6)


def typed(keys):
    buffer = TextBuffer(lines=True)
    for key in keys.split("|"):
        take_word(buffer, "", key) if len(key) > 1 else type_key(buffer, key)
    return buffer


def test_words_and_letters_follow_from_what_came_before():
    assert guess("Thank ").words[0] == "you" and guess("Merry ").words[0] == "Christmas"
    assert guess("The ambul").words[0] == "ambulance" and guess("The ambul").letters[0] == "a"
    assert guess("").capital and guess("Dear ").capital and not guess("I am ").capital


def test_the_persons_own_names_and_ways_are_learned():
    own = ["Dear Siobhán, ta for the parkin."]
    assert "Siobhán" in guess("Love from ", own).words + guess("Hi ", own).words
    assert guess("Ta for the ", own).words[0] == "parkin" and "parkin" not in guess("Ta for the ").words


def test_a_word_that_was_passed_over_gives_way_but_stays_within_reach():
    words = Predictor().guess("Happy b", 1, 6).words
    assert Predictor().guess("Happy ", 1, 6).words[0] == "birthday" and "birthday" in words
    assert Predictor().guess("Thank you for the l", 1, 6).words[0] != "lovely" == guess("Thank you for the l").words[0]


@given(st.text(max_size=60))
def test_any_text_gets_a_guess_that_fits_it(before):
    found = Predictor().guess(before, 1, 6)
    assert before.endswith(found.begun) and len(found.words) <= 6 and len(set(found.letters)) >= 26


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("Dear|Jo|,|how|are|you|?", "Dear Jo, how are you? "),
        ("So|i| |am|.| |Yes", "So I am. Yes "),
        ("At|1|0|:|3|0|,| |then|\n|Gran|'|s", "At 10:30, then\nGran's"),
        ('Say|"|cheese|"|!', 'Say "cheese"! '),
        ("a|@|b|.|c", "a@b.c"),
    ],
)
def test_spaces_come_by_themselves(keys, text):
    assert typed(keys).text == text


def test_an_undo_takes_back_one_press():
    buffer = typed("Dear|J|o|,")
    for left in ("Dear Jo", "Dear J", "Dear ", ""):
        buffer.undo()
        assert buffer.text == left
