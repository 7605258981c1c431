"""The writing of one person in a box."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from inkpad.errors import UnlabelledError
from inkpad.hand.enrolment import Learner
from inkpad.hand.shoebox.believing import SURE_WORD, believed, marked
from inkpad.hand.shoebox.doubts import Doubt, corrected, find_doubts
from inkpad.hand.shoebox.finds import Find
from inkpad.hand.shoebox.showing import picture_of
from inkpad.ink.ink import Array, Sample
from inkpad.scan.traced import TracedLine
from inkpad.text.mentions import name_key

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PAPER_LETTERS = 8_000  # Learned from in one go. More would add memory and time, and no likeness.
MOST_SIGN_OFFS, SHOWN_LINES = 5, 3


@dataclass(frozen=True, eq=False)
class Block:
    """Lines that lie together in a find, and so are by one person."""

    find: Find
    number: int
    letters: int
    sure: Counter[str]  # The characters of its words that were given, or read well.
    signed: bool

    @classmethod
    def of(cls, find: Find, number: int, lines: Sequence[TracedLine]) -> "Block":
        sure = Counter[str]()
        for line in lines:
            for place, word in enumerate(line.sample.text.split()):
                sure.update(word if not line.guesses or line.guesses[place].sureness > SURE_WORD else "")
        return cls(find, number, sum(line.letters for line in lines), sure, any(line.sign_off for line in lines))


class Pile:
    """Give it to `Hand.enroll`."""

    def __init__(self, blocks: Sequence[Block], learner: Learner) -> None:
        """`learner` has read the box's pen ink, and need not again."""
        self.blocks, self.learner = tuple(blocks), learner
        self._answers: dict[Doubt, str] = {}

    def __repr__(self) -> str:
        return f"<Pile: {self}>"

    def __str__(self) -> str:
        first, *others = self.sources
        more = f" and {len(others)} more" if others[1:] else f" and {others[0]}" if others else ""
        return f"{self.letters:,} letters in {first}{more}"

    @classmethod
    def join(cls, piles: Sequence["Pile"]) -> "Pile":
        """Several that are by one person after all."""
        first, *others = dict.fromkeys(piles)
        return cls([block for pile in (first, *others) for block in pile.blocks], first.learner) if others else first

    @property
    def sources(self) -> list[str]:
        """The pictures and files that it is from."""
        return list(dict.fromkeys(block.find.name for block in self.blocks))

    @property
    def letters(self) -> int:
        return sum(block.letters for block in self.blocks)

    @property
    def summary(self) -> str:
        """Short enough for a caption."""
        first, *others = self.sources
        return Path(first).name + f" and {len(others)} more" * bool(others)

    @property
    def on_paper(self) -> bool:
        return any(block.find.landmarks for block in self.blocks)

    @property
    def notes(self) -> list[str]:
        """What of it is not learned from."""
        spare = self.letters - sum(block.letters for block in self.chosen)
        return [f"{spare:,} of its {self.letters:,} letters were not needed, and were left out."] if spare else []

    def picture(self) -> "Image":
        """A few of its lines, from different pictures where it has several."""
        largest = sorted(self.blocks, key=lambda block: -block.letters)[:SHOWN_LINES]
        each = [sorted(_lines_of([block]), key=lambda line: -line.letters)[:SHOWN_LINES] for block in largest]
        in_turn = [own[rank] for rank in range(SHOWN_LINES) for own in each if rank < len(own)]
        return picture_of([line.sample for line in in_turn[:SHOWN_LINES]])

    def sign_offs(self) -> list[Sample]:
        """Ready for `Hand.keep_phrase`."""
        found: dict[str, Sample] = {}
        for line in _lines_of([block for block in self.blocks if block.signed]):
            if line.sign_off and len(found) < MOST_SIGN_OFFS:
                found.setdefault(name_key(line.sign_off.text), line.sign_off)
        return list(found.values())

    def doubts(self, seen: str = "") -> list[Doubt]:
        """The few words that would add a letter or digit if someone said what they read. `seen` ones are not wanted."""
        return find_doubts(*self._read, seen)

    def answer(self, doubt: Doubt, text: str) -> None:
        """Say what a doubtful word reads."""
        if text.strip():
            self._answers[doubt] = text

    def samples(self) -> list[Sample]:
        samples = []
        for line, sure in zip(*self._read, strict=True):
            answers = [(doubt.word, text) for doubt, text in self._answers.items() if doubt.line is line]
            sample = marked(line.sample, sure)
            for word, text in answers:
                sample = corrected(sample, word, text)
            samples += [sample] if answers or sure.any() else []
        if not samples:
            raise UnlabelledError(f"no word of {self.sources[0]} could be read for certain")
        return samples

    @cached_property
    def chosen(self) -> list[Block]:
        """All its pen ink, and of its paper the blocks that have the most of the rarer characters."""
        left, held, room = [block for block in self.blocks if block.find.landmarks], Counter[str](), MOST_PAPER_LETTERS

        def worth(block: Block) -> float:
            return sum(min(count, 3) / (1 + held[character]) ** 2 for character, count in block.sure.items())

        while left and room > 0:
            left.remove(best := max(left, key=worth))
            held, room = held + best.sure, room - best.letters
        return [block for block in self.blocks if block not in left]

    @cached_property
    def _read(self) -> tuple[list[TracedLine], list[Array]]:
        lines = list(_lines_of(self.chosen))
        return lines, believed(lines)


def _lines_of(blocks: Sequence[Block]) -> Iterator[TracedLine]:
    """In reading order, fetching each find once."""
    finds = list(dict.fromkeys(block.find for block in blocks))
    for find, own in groupby(sorted(blocks, key=lambda block: finds.index(block.find)), lambda block: block.find):
        numbers = {block.number for block in own}
        yield from (line for line in find.lines() if line.block in numbers)
