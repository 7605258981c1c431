"""The English that inkpad offers: prompts, example lines, and what prediction starts from."""

import functools
import re
from importlib import resources

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)?")
LOOK_BACK = 1_000  # Characters of the text being typed that prediction learns from.


@functools.cache
def lines(name: str) -> list[str]:
    """Of a file in `english/`, whose README says what each is."""
    return (resources.files("inkpad.text") / "english" / f"{name}.txt").read_text("utf-8").splitlines()


@functools.cache
def common_words() -> list[str]:
    return " ".join(lines("words")).split()


def opens_sentence(before: str) -> bool:
    return not before.strip() or before.rstrip(" ").endswith("\n") or before.endswith((". ", "! ", "? "))
