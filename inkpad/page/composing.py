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

    written: dict[int, Word] = {}

    def write(words: Sequence[str]) -> list[Word]:
        """Layout asks again after it splits a long word; only the parts are new."""
        keys = chance.word_keys(words, seed)
        new = [index for index, key in enumerate(keys.tolist()) if key not in written]
        if new:
            inks = write_words([words[index] for index in new], keys[new], style, neatness, models)
            written.update(zip(keys[new].tolist(), inks, strict=True))
        return [written[key] for key in keys.tolist()]

    return lay_out(tokenise(text), write, style, page, unevenness(neatness), chance.word_keys([""], seed))
