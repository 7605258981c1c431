"""The characters that the line reader can tell apart. Training shares this code."""

import unicodedata

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text.alphabet import CHARACTERS

STRUCK = "\N{FULL BLOCK}"  # Stands for a word that is crossed out, or for marks that are not writing.
BLANK = 0  # The label of a step at which no new character begins.
LABELS = "\0 " + STRUCK + CHARACTERS + "àáâäçèéêëíîïñóôöùúûüßœÀÇÈÉÄÖÜ¿¡«»°€£¼½¾"
FIRST_WRITTEN = LABELS.index(CHARACTERS[0])
LABEL_OF = {character: label for label, character in enumerate(LABELS)}
_PLAIN = str.maketrans("’‘“”„–—", '\'\'"""--') | str.maketrans({"æ": "ae", "Œ": "Oe"})  # noqa: RUF001


def readable(text: str) -> str:
    """`text` as the reader would give it: a character that it lacks loses its accent, or is left out."""
    parts = (c if c in LABELS else unicodedata.normalize("NFKD", c) for c in " ".join(text.translate(_PLAIN).split()))
    return "".join(character for character in "".join(parts) if character in LABELS[1:])


def plain_reading(labels: Array) -> str:
    """The likeliest label of each step, with no idea of any language."""
    best = labels.argmax(1)
    return "".join(LABELS[label] for label in best[geometry.runs(best)[0]] if label != BLANK)
