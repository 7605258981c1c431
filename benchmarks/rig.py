"""What the benchmarks share."""

import random

from inkpad.workflows import language


def prose(characters: int, seed: int = 0) -> str:
    words = random.Random(seed).choices(language.common_words(), k=characters)
    return " ".join(words)[:characters].strip()
