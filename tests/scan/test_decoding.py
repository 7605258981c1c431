import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkpad.scan.lines.lettering import BLANK, LABEL_OF, LABELS
from inkpad.scan.lines.line_reader import Seen
from inkpad.scan.reading.decoding import decode
from inkpad.scan.reading.language import LanguageModel, likeliest_language
from inkpad.scan.reading.rereading import decode_page, letter_steps


def labels_of(*characters):
    """Each is a character, or a dict of the chances of several. A blank step follows each."""
    chances = np.full((2 * len(characters) + 1, len(LABELS)), 1e-7, np.float32)
    chances[::2, BLANK] = 1
    for step, own in zip(chances[1::2], characters, strict=True):
        for character, chance in (own if isinstance(own, dict) else {own: 1}).items():
            step[LABEL_OF[character]] = chance
    return np.log(chances)


def text_of(words):
    return " ".join(word.text for word in words)


@given(st.lists(st.text(LABELS[2:], min_size=1, max_size=12), max_size=4).map(" ".join))
def test_plain_writing_is_read_as_it_stands_however_unlikely(text):
    labels = labels_of(*text)
    assert text_of(decode(labels, LanguageModel("en"))) == text
    assert letter_steps(labels, text).tolist() == list(range(1, 2 * len(text), 2))


@pytest.mark.parametrize(("language", "word"), [("en", "hand"), ("de", "hund")])
def test_the_language_settles_a_doubtful_letter(language, word):
    chances = {"a": 0.3, "u": 0.7} if language == "en" else {"a": 0.1, "u": 0.9}
    assert text_of(decode(labels_of("h", chances, *"nd"), LanguageModel(language))) == word


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "love from us all"), ("fr", "je pense à toi"), ("de", "wir denken an dich"), ("es", "te quiero mucho")],
)
def test_the_language_is_known_by_its_words(language, text):
    assert likeliest_language(text) == language


def test_a_known_name_is_favoured():
    labels = labels_of(*"Iv", {"a": 0.03, "e": 0.97}, "h")
    assert text_of(decode(labels, LanguageModel("en"))) == "Iveh"
    assert text_of(decode(labels, LanguageModel("en", ["Ivah"]))) == "Ivah"


def test_a_word_with_a_likely_rival_is_less_sure_and_names_it():
    doubtful, plain = decode(labels_of("b", {"a": 0.5, "e": 0.5}, *"ll garden"), LanguageModel("en"))
    assert doubtful.sureness < 0.8 < plain.sureness
    assert {doubtful.text, *doubtful.others} == {"ball", "bell"}


def test_a_letter_that_the_word_lists_mended_elsewhere_is_mended_in_a_word_that_they_cannot_settle():
    def line(text):
        """This writer's "r" looks more like a "v"."""
        labels = labels_of(*({"v": 0.96, "r": 0.04} if character == "r" else character for character in text))
        return Seen(labels, np.exp(labels), None)

    assert text_of(decode_page([line("Darin")])[0]) != "Darin"
    assert text_of(decode_page([line("Darin"), line("your brother wrote from there")])[0]) == "Darin"
