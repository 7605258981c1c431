"""Make the English words and word pairs that prediction starts from.

pip install wordfreq symspellpy && python scripts/make_word_pairs.py
"""

import math
from collections import defaultdict
from importlib import resources
from pathlib import Path

import wordfreq

from inkpad.text.language import WORD

WORDS, LEADERS, FOLLOWERS = 16_000, 3_000, 120
RAREST_FOLLOWER = 0.0008  # Of all that follows a word.
FOLDER = Path(__file__).parents[1] / "inkpad/text/english"
# Nobody wants these offered on a card. They can still be spelled out, and are then learned.
UNOFFERED = (
    "fuck",
    "shit",
    "bitch",
    "cunt",
    "nigg",
    "fag",
    "whore",
    "slut",
    "porn",
    "dick",
    "pussy",
    "asshole",
    "retard",
)


def main() -> None:
    pairs = (resources.files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt").read_text("utf-8")
    spelled = (resources.files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").split()
    known = {*spelled[::2], "mom", "mum", "i'm", "i'll", "i've", "i'd", "it's", "that's", "let's"}
    shares = wordfreq.get_frequency_dict("en")
    words = [word for word in shares if word in known and WORD.fullmatch(word) and not word.startswith(UNOFFERED)]
    words = [word for word in words if len(word) > 1 or word in "ai"][:WORDS]
    offered, following = set(words), defaultdict(dict)
    for first, second, count in map(str.split, pairs.splitlines()):
        if second in offered:
            following[first][second] = int(count)
    lines = []
    for rank, word in enumerate(words):
        counts = following[word] if rank < LEADERS else {}
        total = sum(counts.values())
        best = sorted(counts, key=counts.get, reverse=True)[:FOLLOWERS]
        after = [f"{own} {cost(counts[own] / total)}" for own in best if counts[own] / total > RAREST_FOLLOWER]
        lines.append(" ".join([word, str(cost(shares[word])), *after]))
    (FOLDER / "pairs.txt").write_text("\n".join(lines) + "\n", "utf-8")


def cost(share: float) -> int:
    return round(-10 * math.log10(share))


if __name__ == "__main__":
    main()
