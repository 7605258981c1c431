"""From typed text to sheets of ink."""

from collections.abc import Mapping, Sequence

from inkpad import seeding
from inkpad.ink.word import Word
from inkpad.page.layout import Ruling, lay_out
from inkpad.page.phrases import Phrase
from inkpad.page.settings import Page, check_range
from inkpad.page.sheets import Sheet
from inkpad.runtime.models import Models
from inkpad.style.style import Style
from inkpad.synthesis.words import check_writable, write_words
from inkpad.text.tokens import Token, check_text, tokenise, without_phrases

DEFAULT_NEATNESS = 0.4


def compose(
    text: str,
    style: Style,
    page: Page,
    neatness: float,
    seed: int,
    models: Models,
    phrases: Mapping[str, Phrase] | None = None,
    written: dict[int, Word] | None = None,
) -> list[Sheet]:
    """`written` keeps words for the next call with the same style and neatness."""
    check_range("the neatness", neatness, 0, 1)
    check_text(text)
    kept = phrases or {}
    check_writable(without_phrases(text, kept), style)
    known = {} if written is None else written

    def write(tokens: Sequence[Token]) -> list[Word]:
        """Layout asks again after it splits a long word; only the parts are new."""
        keys = seeding.word_keys([token.text for token in tokens], seed)
        pairs = list(zip(keys.tolist(), tokens, strict=True))
        if new := [index for index, (key, token) in enumerate(pairs) if key not in known and not token.phrase]:
            inks = write_words([tokens[index].text for index in new], keys[new], style, neatness, models)
            known.update(zip(keys[new].tolist(), inks, strict=True))
        return [kept[token.phrase] if token.phrase else known[key] for key, token in pairs]

    return lay_out(tokenise(text, kept), write, Ruling.of(style, neatness), page, seeding.word_keys([""], seed))
