"""From typed text to sheets of ink."""

from collections.abc import Mapping, Sequence
from random import Random

from inkpad import seeding
from inkpad.ink.word import Word
from inkpad.page.frame import Frame
from inkpad.page.layout import lay_out
from inkpad.page.phrases import Phrase
from inkpad.page.settings import Page
from inkpad.page.sheets import Sheet
from inkpad.page.sway import Swayer
from inkpad.page.writer import Writer
from inkpad.text.tokens import Token, check_text, tokenise, without_phrases


def compose(
    text: str,
    writer: Writer,
    page: Page,
    seed: int,
    phrases: Mapping[str, Phrase] | None = None,
    written: dict[int, Word] | None = None,
) -> list[Sheet]:
    """`written` keeps words for the next call with the same writer."""
    check_text(text)
    kept = phrases or {}
    writer.check(without_phrases(text, kept))
    known = {} if written is None else written

    def write(tokens: Sequence[Token]) -> list[Word]:
        """Layout asks again after it splits a long word; only the parts are new."""
        keys = seeding.word_keys([token.text for token in tokens], seed)
        pairs = list(zip(keys.tolist(), tokens, strict=True))
        if new := [index for index, (key, token) in enumerate(pairs) if key not in known and not token.phrase]:
            inks = writer.write([tokens[index].text for index in new], keys[new])
            known.update(zip(keys[new].tolist(), inks, strict=True))
        return [kept[token.phrase] if token.phrase else known[key] for key, token in pairs]

    chance = Random(f"{seed} {writer.ruling.ascent:.2f}")  # With one seed, each hand's lines sway their own way.
    return lay_out(tokenise(text, kept), write, Frame(writer.ruling, page), Swayer(chance))
