"""The English that inkpad offers: prompts, example lines, and words to complete."""

import functools
import re
from collections import Counter
from importlib import resources

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)?")
LOOK_BACK = 5_000  # Characters of the person's own text that completion learns from.


@functools.cache
def lines(name: str) -> list[str]:
    """`prompts`, `examples`, or `words`, which has the commonest first."""
    return (resources.files("inkpad.text") / "english" / f"{name}.txt").read_text("utf-8").splitlines()


@functools.cache
def common_words() -> list[str]:
    return " ".join(lines("words")).split()


def opens_sentence(before: str) -> bool:
    return not before.strip() or before.endswith(("\n", ". ", "! ", "? "))


def completions(before: str, most: int) -> tuple[str, list[str]]:
    """The unfinished word at the end of `before`, and whole words for it. Nothing that is typed is remembered."""
    own = WORD.findall(before := before[-LOOK_BACK:])
    begun = own.pop() if own and before.endswith(own[-1]) else ""
    capital = begun[0].isupper() if begun else opens_sentence(before)
    common = common_words()
    lower = set(common)
    # A capital that only began a sentence is not part of the word.
    used = Counter(word.lower() if word.lower() in lower else word for word in own if begun and len(word) > 3)
    known = [*(word for word, _ in used.most_common()), *common]
    fitting = (word for word in known if word.lower().startswith(begun.lower()) and word != begun)
    found = dict.fromkeys(word[0].upper() + word[1:] if capital else word for word in fitting)
    return begun, list(found)[:most]
