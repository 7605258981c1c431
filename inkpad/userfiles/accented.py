"""Looks up accented words, in a list of those of 25 languages. "Muñoz" is in it, and "Kamiñski" is not."""

import functools
import lzma
import re
from bisect import bisect_left
from pathlib import Path

WORDS = Path(__file__).parent / "words" / "accented.txt.xz"
_LETTERS = r"[^\W\d_ºª²³¹¼½¾µ]+"
# Letters with the signs that really go round and between them: “Zoë”, O'Neill's, £5, 20°.
_WRITTEN = re.compile(
    rf"[\u2018“„«¿¡]?(?:(?:[DdLlOo]|[cjmnst]|qu)\u2019)?(?P<letters>{_LETTERS})"
    r"(?:\u2019(?:[stdm]|ll|re|ve|clock)?)?[”»…®™]?|[\u2018\u2019“”„«»…\u2013\u2014£€¥©•·°ºª½¼¾]+"
)


def letters_of(word: str) -> str | None:
    """Without its punctuation. None if a sign or a capital is where no writer puts one, as in "£ukasz" or "RenŽe"."""
    if not (found := _WRITTEN.fullmatch(word)):
        return None
    letters = found["letters"] or ""
    rest = re.sub("^Ma?c(?=.[a-zà-ÿ])|ß", "", letters)[1:]
    return letters if letters.isascii() or rest == rest.lower() or letters.replace("ß", "").isupper() else None


@functools.lru_cache(50_000)
def is_known(word: str) -> bool:
    key = (letters_of(word) or "").replace("İ", "i").lower().replace("ς", "σ").replace("ß", "ss")  # noqa: RUF001
    return not key.isascii() and _words()[bisect_left(_words(), key) % len(_words())] == key


@functools.cache
def _words() -> list[str]:
    return lzma.decompress(WORDS.read_bytes()).decode().split()
