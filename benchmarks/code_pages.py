"""Guest lists in legacy code pages: how many are read rightly, ask, or are misread. The names are Faker's.

pip install faker; python benchmarks/code_pages.py
"""

import importlib
import random
import sys
import zlib
from collections import Counter

from inkpad.errors import EncodingError
from inkpad.userfiles.encodings import decode, garbled

WESTERN = "fr_FR de_DE es_ES pt_BR pt_PT it_IT nl_NL da_DK no_NO sv_SE fi_FI ga_IE"
CENTRAL = "pl_PL cs_CZ sk_SK sl_SI hr_HR hu_HU ro_RO"
LOCALES = {
    **dict.fromkeys(["cp1252", "mac-roman", "cp850"], WESTERN),
    **dict.fromkeys(["cp1250", "iso8859-2", "cp852", "mac-latin2"], CENTRAL),
    **dict.fromkeys(["cp1254", "cp857"], "tr_TR"),
    "cp1257": "lt_LT lv_LV et_EE",
    "iso8859-15": "fi_FI et_EE fr_FR",
    "cp1251": "ru_RU uk_UA bg_BG",
    "cp1253": "el_GR",
}
ACCENTED = (1, 1, 2, 5, 20)  # Words in a list. One alone is the hardest.
RIGHT, STOPS, NO_RIGHT_READING, WRONG = OUTCOMES = "Right", "Stops", "Stops, with no right reading", "Wrong"
LISTS = 500  # Of each kind.


def names(locale: str, page: str, half: int) -> list[str]:
    """The accented ones. The rules were tried on half 0, and half 1 is reported."""
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    kinds = [kind for kind in dir(provider) if "_names" in kind and not isinstance(getattr(provider, kind), property)]
    words = {word for kind in kinds for name in getattr(provider, kind) for word in name.split()}
    kept = (word for word in words if word.encode(page, "ignore").decode(page) == word and not word.isascii())
    return sorted(word for word in kept if zlib.crc32(word.encode()) % 2 == half)


def outcome(content: bytes, text: str) -> str:
    try:
        read = decode(content, "list")
    except EncodingError as error:
        readings = [decode(content, "list", reading.encoding) for reading in error.readings]
        if text in readings:
            return STOPS
        # No one reading is right. Someone who takes the first all the same must have seen each wrong word, or be told.
        wrong = set(readings[0].split()) - set(text.split())
        seen = all(word in error.readings[0].example or garbled(word) for word in wrong)
        return NO_RIGHT_READING if seen else WRONG
    return STOPS if garbled(read) else RIGHT if read == text else WRONG


def lists(page: str, half: int) -> list[list[str]]:
    chance, pools = random.Random(page), [pool for own in LOCALES[page].split() if (pool := names(own, page, half))]
    return [["Name", *chance.choices(chance.choice(pools), k=chance.choice(ACCENTED))] for _ in range(LISTS)]


def report(kind: str, cases: list[tuple[bytes, list[str]]]) -> None:
    found = Counter(outcome(content, "\n".join(rows)) for content, rows in cases)
    print("|", " | ".join([kind, *(str(found[own]) for own in OUTCOMES)]), "|")


def main(half: int) -> None:
    print(f"| List | {' | '.join(OUTCOMES)} |\n|---|---|---|---|---|")
    made = {page: lists(page, half) for page in LOCALES}
    for page, own in made.items():
        report(page, [("\n".join(rows).encode(page), rows) for rows in own])
    every = random.Random(0).sample([(page, rows) for page, own in made.items() for rows in own], LISTS)
    report("UTF-8", [("\n".join(rows).encode(), rows) for _, rows in every])
    mixed = [("\n".join(rows).encode() + f"\n{rows[1]}".encode(page), [*rows, rows[1]]) for page, rows in every]
    report("UTF-8, with a row in a code page", mixed)
    pairs = zip(made["cp1252"], made["cp1250"], strict=True)
    mixed = [("\n".join(a).encode("cp1252") + f"\n{b[1]}".encode("cp1250"), [*a, b[1]]) for a, b in pairs]
    report("cp1252, with a row in cp1250", mixed)
    report("UTF-8 twice", [("\n".join(rows).encode().decode("cp1252", "replace").encode(), rows) for _, rows in every])


if __name__ == "__main__":
    main(0 if "--tuning" in sys.argv else 1)
