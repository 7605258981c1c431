"""Make the reader's word lists in models/words from wordfreq's.

python scripts/make_word_lists.py
"""

import math
from collections import Counter, defaultdict

import wordfreq

from inkpad.scan.lines.lettering import readable
from inkpad.scan.reading.language import LANGUAGES, words_file

RAREST = 1.2e-7  # Of all words. Below this the lists are mostly names and misspellings.
CREDIT = "From wordfreq, by Robyn Speer, under CC BY-SA 4.0. Keep README.md, which credits its sources, with it.\n"


def main() -> None:
    for language in LANGUAGES:
        shares: dict[str, float] = Counter()
        for word, share in wordfreq.get_frequency_dict(language).items():
            for part in word.split("'"):
                if part.isalpha() and readable(part) == part:
                    shares[part] += share
        bands = defaultdict(list)
        for word, share in sorted(shares.items()):
            if share >= RAREST:
                bands[round(-math.log(share), 1)].append(word)
        lines = (f"{cost} {' '.join(words)}\n" for cost, words in sorted(bands.items()))
        words_file(language).write_text(CREDIT + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
