"""From typed text to sheets of ink."""

from collections.abc import Sequence

from inkpad.page.layout import lay_out
from inkpad.page.settings import Page, check_range
from inkpad.page.sheets import Sheet
from inkpad.page.text import clean, tokenise
from inkpad.runtime.models import Models
from inkpad.style.style import Style
from inkpad.synthesis import chance
from inkpad.synthesis.words import Word, check_writable, unevenness, write_words

DEFAULT_NEATNESS = 0.4


def compose(text: str, style: Style, page: Page, neatness: float, seed: int, models: Models) -> list[Sheet]:
    check_range("the neatness", neatness, 0, 1)
    text = clean(text)
    check_writable(text, style)

    def write(words: Sequence[str]) -> list[Word]:
        return write_words(words, chance.word_keys(words, seed), style, neatness, models)

    return lay_out(tokenise(text), write, style, page, unevenness(neatness), chance.word_keys([""], seed))
