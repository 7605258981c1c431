"""Bytes to text. Every detector misspells some names, so nothing is guessed: in doubt, the person chooses."""

import codecs
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from inkpad.errors import EncodingError, FileError, Reading, SettingError
from inkpad.userfiles.accented import is_known, letters_of
from inkpad.userfiles.kinds import BINARY, refusal

WESTERN = "cp1252"
CODE_PAGES = {  # The commoner first.
    WESTERN: "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "mac-roman": "Mac, Western",
    "cp1257": "Baltic",
    "iso8859-2": "ISO Central European",
    "iso8859-15": "ISO Western",
    "cp850": "DOS, Western",
    "cp852": "DOS, Central European",
    "cp857": "DOS, Turkish",
    "mac-latin2": "Mac, Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "koi8-r": "KOI8 Cyrillic",
    "cp866": "DOS, Cyrillic",
}
# The code page that a file is often opened in, and those that it was then really in. More would query right names.
MISTAKES = {WESTERN: ("cp1250", "cp1254", "mac-roman", "cp1257"), "cp1250": (WESTERN,)}
MOST_READINGS, SHOWN_WORDS, LONGEST_SHOWN = 6, 4, 30
# The code pages agree on these, or give a sign or a misplaced capital, so such a word need not be in the list.
_AGREED = re.compile("[A-Za-zÉÜ][A-Za-zéóöüß]*")
_MOJIBAKE = re.compile(
    r"[\ufffd\x80-\x9f]|[a-z][ÂÃÄÅŽŠŸ\u0370-\u1dff]|[£³¹¥±¶¼\xb8\u02c6][a-z]{2}|[A-Za-z][³¹±¶¼][a-z]|[a-z]{3}[³¹¶¿]"
)
_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*")
_SMALL_WORD = re.compile(rb"(?<= )[\xe0\xe8](?= [a-z])")  # "Merci à toi": no Latin code page has another word here.
_TEXT_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
# Latin letters, signs and emoji, or a whole word of another script: no code page spells these in UTF-8 by chance.
_TRUE_UTF8 = re.compile(r"[\0-\u021b\u0300-\u0328\u1e00-\u27bf\ufe0f\ufeff\U0001f000-\U0001faff]+|[^\0-\x7f\ufffd]{3,}")


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """`encoding` is the code page of whatever is not Unicode. An `EncodingError` offers the readings to choose from."""
    if encoding:
        _check(encoding)
    try:
        text = content.decode(unicode := json.detect_encoding(content))
    except UnicodeDecodeError:
        if not unicode.startswith("utf-8") or BINARY.search(content.decode("latin-1")):
            raise refusal(content, name, "text") from None
        content = content.removeprefix(codecs.BOM_UTF8)
        text = _in_code_page(content, name, encoding or _sure_code_page(content, name))
    if BINARY.search(text := text.lstrip("\ufeff").rstrip("\0\x1a")):
        raise refusal(content, name, "text")
    return text


def garbled(text: str) -> tuple[str, str] | None:
    """A word that was once opened in the wrong code page and saved so, with what it was if that is known."""
    for word in _TEXT_WORD.findall("" if text.isascii() else text):
        if word.isascii() or letters_of(word) == "" or _AGREED.fullmatch(letters_of(word) or "?") or is_known(word):
            continue
        for mistaken, pages in MISTAKES.items():
            with suppress(UnicodeEncodeError):
                if _is_utf8(stored := word.encode(mistaken)):
                    return word, stored.decode()
                if len(word) > 2 and (meant := _known_readings(stored, pages)):
                    return word, meant[0]
        if _MOJIBAKE.search(word):
            return word, ""
    return None


def ungarbled(text: str) -> str:
    """With each garbled word as it seems to have been."""
    return _TEXT_WORD.sub(lambda word: (garbled(word[0]) or ("", ""))[1] or word[0], text)


def _check(encoding: str) -> None:
    try:
        b"a ".decode(encoding, "ignore")
    except (LookupError, UnicodeError):
        raise SettingError(f"there is no encoding {encoding!r}; some are {', '.join(CODE_PAGES)}") from None


def _is_utf8(word: bytes) -> bool:
    return bool(_TRUE_UTF8.fullmatch(word.decode(errors="replace")))


def _in_code_page(content: bytes, name: str, encoding: str) -> str:
    """Rows that were pasted in from a UTF-8 file stay so."""
    cuts = [0, *(cut for word in _WORD.finditer(content) if _is_utf8(word[0]) for cut in word.span()), len(content)]
    try:
        return "".join(content[a:b].decode("utf-8" if n % 2 else encoding) for n, (a, b) in enumerate(pairwise(cuts)))
    except UnicodeError:
        raise FileError(f"{name} is not in the encoding {encoding}") from None


def _known_readings(word: bytes, pages: Iterable[str] = CODE_PAGES) -> list[str]:
    return [own for page in pages if is_known(own := word.decode(page, "replace"))]


def _is_western(word: bytes) -> bool:
    """It is sound in Windows-1252, and is no other word in another code page."""
    western = word.decode(WESTERN, "replace")
    if (letters := letters_of(western)) is None:
        return False
    if not letters:  # A lone "€" or dash.
        return True
    known = set(_known_readings(word))
    return known == {western} or (not known and bool(_AGREED.fullmatch(letters)))


def _sure_code_page(content: bytes, name: str) -> str:
    words = [word for word in dict.fromkeys(_WORD.findall(_SMALL_WORD.sub(b"", content))) if not _is_utf8(word)]
    if not (doubtful := [word for word in words if not _is_western(word)]):
        return WESTERN
    distinct: dict[tuple[str, ...], str] = {}
    for page in CODE_PAGES:
        with suppress(UnicodeDecodeError):
            distinct.setdefault(tuple(word.decode(page) for word in words), page)
    ranked = sorted(distinct, key=lambda read: (-sum(map(is_known, read)), sum(not letters_of(own) for own in read)))
    pages = [distinct[read] for read in ranked[:MOST_READINGS]]
    # The words that tell the readings apart come first.
    shown = sorted(doubtful, key=lambda word: [word.decode(page) == word.decode(pages[0]) for page in pages[1:]])
    examples = [word[:LONGEST_SHOWN] for word in shown[:SHOWN_WORDS]]
    readings = [Reading(page, CODE_PAGES[page], _printable(b", ".join(examples).decode(page))) for page in pages]
    raise EncodingError(f"{name} does not say how its accented letters are stored", readings)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
