"""Lines to copy: each teaches a hand the most for the effort of writing it."""

import functools
import string
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

from inkpad.errors import FileError
from inkpad.page.paper_policy import usual_paper
from inkpad.storage.files import PathLike, save_file
from inkpad.text import language

SHORT_LINES, SHORT_LENGTH = 3, 30  # The first lines are short, and aim at the small letters.
# What it is worth to see each thing for the first time.
SMALL_LETTER, SECOND_SAMPLE, PAIR = 10.0, 1.0, 40.0  # A pair's worth is shared out by how common it is.
CAPITAL_OR_DIGIT, PUNCTUATION = 10.0, 1.0
EFFORT_OF_A_LINE = 80  # In letters: beginning a line is work too.


def _pairs(text: str) -> list[str]:
    """With a space beside each word's first and last letter, so that starts and ends count as pairs."""
    return [a + b for word in language.WORD.findall(text) for a, b in pairwise(f" {word} ")]


@functools.cache
def _pair_shares() -> dict[str, float]:
    weights = Counter[str]()
    for rank, word in enumerate(language.common_words()):
        weights.update(dict.fromkeys(_pairs(word), 10_000 // (rank + 30)))
    return {pair: weight / weights.total() for pair, weight in weights.items()}


def next_prompt(written: Sequence[str], seen: str, skipped: Collection[str] = (), prompts: Sequence[str] = ()) -> str:
    """`written` is the hand's texts, and `seen` the characters for which it has a usable glyph."""
    counts, pairs = Counter("".join(written)), set(_pairs(" ".join(written)))
    beginning = counts.total() < SHORT_LINES * SHORT_LENGTH and len(written) < SHORT_LINES

    def worth(character: str) -> float:
        if character in seen:
            return SECOND_SAMPLE / max(counts[character], 1) ** 2
        if character in string.ascii_lowercase:
            return SMALL_LETTER
        return 0.0 if beginning or character == " " else CAPITAL_OR_DIGIT if character.isalnum() else PUNCTUATION

    def gain(prompt: str) -> float:
        new_pairs = sum(_pair_shares().get(pair, 0) for pair in sorted(set(_pairs(prompt)) - pairs))
        return (sum(map(worth, sorted(set(prompt)))) + PAIR * new_pairs) / (len(prompt) + EFFORT_OF_A_LINE)

    def rank(prompt: str) -> tuple[bool, bool, bool, float]:
        return prompt not in skipped, prompt not in written, not beginning or len(prompt) <= SHORT_LENGTH, gain(prompt)

    return max(prompts or language.lines("prompts"), key=rank)


def save_prompt_sheet(path: PathLike, paper: str | None = None, *, overwrite: bool = False) -> None:
    """A PDF of lines to copy, on "a4" or "letter". Photos of it enrol with no transcript."""
    from inkpad.scan.prompt_sheet import sheet_pdf

    if Path(path).suffix.lower() != ".pdf":
        raise FileError("the sheet is a PDF, so its name must end in .pdf")
    save_file(Path(path), sheet_pdf(paper or usual_paper()), overwrite=overwrite)
