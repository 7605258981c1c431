"""Makes inkpad/userfiles/words/accented.txt.xz from wordfreq's lists.

pip install wordfreq; python scripts/list_accented_words.py
"""

import lzma
import re
import string

import wordfreq

from inkpad.userfiles.accented import WORDS

# Each language's own letters. A word with others is mostly one that was itself wrongly decoded.
WESTERN = {
    "en": "àáâäãåçèéêëíïñóôöøúü",
    "fr": "àâçéèêëîïôœùûü",
    "de": "äöüßé",
    "es": "áéíñóúü",
    "pt": "áàâãçéêíóôõúü",
    "it": "àèéìòù",
    "nl": "éèëïöü",
    "ca": "àçéèíïóòúü",
    "da": "æøåé",
    "nb": "æøåé",
    "sv": "åäöé",
    "fi": "äöå",
    "is": "áðéíóúýþæö",
}
OTHERS = {
    "pl": "ąćęłńóśźż",
    "cs": "áčďéěíňóřšťúůýž",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "sl": "čšžć",
    "sh": "čćđšž",
    "hu": "áéíóöőúüű",
    "ro": "ăâîşţ",
    "tr": "âçğıöşü",
    "lt": "ąčęėįšųūž",
    "lv": "āčēģīķļņšūž",
    "ru": "".join(map(chr, range(0x430, 0x460))),
    "el": "".join(map(chr, range(0x3AC, 0x3CF))),
}
WESTERN_WORDS, OTHER_WORDS = 300_000, 25_000  # The commonest of each language, of which some are accented.
MISREAD_APOSTROPHE = re.compile("í([stdm]|ll|re|ve)$")  # As in "donít".
CEDILLAS = str.maketrans("șț", "şţ")  # Romanian as its code pages have it.


def words_of(language: str, letters: str, most: int) -> set[str]:
    own = set(letters + string.ascii_lowercase)
    words = (word.translate(CEDILLAS) for word in wordfreq.top_n_list(language, most))
    words = (word for word in words if language != "en" or not MISREAD_APOSTROPHE.search(word))
    return {word for word in words if not word.isascii() and own.issuperset(word)}


if __name__ == "__main__":
    lists = [words_of(*own, WESTERN_WORDS) for own in WESTERN.items()]
    lists += [words_of(*own, OTHER_WORDS) for own in OTHERS.items()]
    WORDS.write_bytes(lzma.compress("\n".join(words := sorted(set().union(*lists))).encode()))
    print(f"{len(words):,} words, {WORDS.stat().st_size:,} bytes")
