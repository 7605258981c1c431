"""Fills one row with words. Lengths are in the page's x-heights, from the left margin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from inkpad.ink.word import Word
from inkpad.page.frame import Frame
from inkpad.page.phrases import Phrase
from inkpad.page.stacking import Reach
from inkpad.page.sway import Sway
from inkpad.text import breaks
from inkpad.text.tokens import Token

TAB = 5.0  # Where it is an indent, and not a step to a column.
LEAST_GAPS = (0.15, 0.35)  # Beyond the gap between letters. Only a writer who crowds their words goes below the second.
CODE_GAP = 1.0  # Likewise between digits or capitals, which stand apart anyway: "IG1 1LL" must read as two words.
MARK_GAP = 0.55  # Times the word gap, for a typed space before "?" or inside brackets.
LAST_SQUEEZE = 0.7  # To which a row is narrowed rather than end before a question mark.
TIDY_SQUEEZE = 0.92  # Likewise, rather than leave a word alone.
MOST_HANG = 0.65  # Of the line's length.
# Costs of a break, in lengths of line left empty.
TIE_COST, LONE_COST, PAUSE_REWARD = 0.6, 0.8, 0.35
MOST_MOVED, LONE_WIDTH = 4, 0.4  # Words moved down for a better break; and the share of a line that looks lonely.

Written = tuple[Token, Word]


class Seat(NamedTuple):
    """A word's place in its row."""

    start: float
    wide: float = 1.0  # Times its width.
    tall: float = 1.0


@dataclass(frozen=True, eq=False)
class Row:
    words: Sequence[Written]
    seats: Sequence[Seat]
    hang: float = 0.0  # Where its paragraph's later rows start, if not at the margin.

    @property
    def width(self) -> float:
        return max(map(_end, self.words, self.seats), default=0)

    @cached_property
    def reach(self) -> Reach:
        spans = [(word.span, seat.tall) for (_, word), seat in zip(self.words, self.seats, strict=True)]
        return max([0, *(-top * tall for (top, _), tall in spans)]), max([0, *(low * tall for (_, low), tall in spans)])


@dataclass(frozen=True)
class Filler:
    """Fills a row from the start of `words`: the rest of a paragraph, or at least two rows' worth of it."""

    words: Sequence[Written]
    frame: Frame
    sway: Sway
    above: Row | None  # The row before, unless this one opens its paragraph.
    columns: Mapping[Token, float]  # Where tabs put these words.

    def fill(self, *, tidy: bool) -> Row:
        """A `tidy` row looks ahead, to keep names together and leave no word alone. Any other never moves a word
        on account of a later one, unless punctuation would start a line."""
        words, stop, seats = self.words, self.frame.stop(self.sway), list[Seat]()
        for written, seat in zip(words, self._seats(), strict=True):
            if seats and _end(written, seat) > stop:
                seats += self._squeezed(written, seat, _end(words[len(seats) - 1], seats[-1]), stop)
                break
            seats.append(seat)
        if len(seats) < len(words):
            seats = self._broken(seats, tidy)
        return Row(words[: len(seats)], seats, self.above.hang if self.above else self._hang(seats) if seats else 0)

    def _seats(self) -> Iterator[Seat]:
        """On a line with no end."""
        frame, sway, x, before = self.frame, self.sway, 0.0, ""
        for token, word in self.words:
            wide = tall = 1.0 if isinstance(word, Phrase) else frame.size(sway, x)
            if not before:
                wide = min(wide, frame.room / max(word.right - word.left, 1e-6))
                x = min(self._indent(token, word), frame.room - (word.right - word.left) * wide) - word.left * wide
            elif not self.above and token in self.columns:
                x = max(x + word.space, self.columns[token] - word.left * wide)
            else:
                x = max(x + self._gap(before, token, word, x), -word.left * wide)
            yield Seat(x, wide, tall)
            x, before = x + word.width * wide, token.text

    def _indent(self, token: Token, word: Word) -> float:
        if self.above:
            return self.above.hang or self.frame.start(self.sway)
        if token in self.columns:
            return self.columns[token]
        # The items of a list are lined up with more care than prose.
        start = self.frame.margin if breaks.is_bullet(token.text) else self.frame.start(self.sway)
        return start + blank_width(token.lead, self.frame.habits.word_gap)

    def _gap(self, before: str, token: Token, word: Word, x: float) -> float:
        own, letter_gap = self.frame.habits, self.frame.ruling.letter_gap
        if not token.lead:
            return letter_gap
        pause = own.after_stop if before[-1] in ".!?" else own.after_comma if before[-1] in ",;:" else 1
        if breaks.is_spaced_mark(before, token.text):
            pause = MARK_GAP
        least = min(max(own.word_gap * self.frame.page.word_spacing - letter_gap, LEAST_GAPS[0]), LEAST_GAPS[1])
        if _is_code(before[-1] + token.text[0]):
            least = CODE_GAP * min(1, self.frame.page.word_spacing)
        return max(blank_width(token.lead, word.space * pause * self.frame.gaps(self.sway, x)), letter_gap + least)

    def _squeezed(self, written: Written, seat: Seat, after: float, stop: float) -> list[Seat]:
        """The word that overruns, with its gap, narrowed to end at `stop` if the writer would do that."""
        share = (stop - after) / max(_end(written, seat) - after, 1e-6)
        if share < 1 - self.frame.habits.squeeze or isinstance(written[1], Phrase):
            return []
        return [_narrowed(seat, after, share)]

    def _broken(self, seats: list[Seat], tidy: bool) -> list[Seat]:
        """The row that ends best, given the longest that fits."""
        most = len(seats)
        if self.above and not (self._clings(most) or (tidy and self._flaws(most))):
            return seats
        allowed = (count for count in range(most, 0, -1) if not self._clings(count))
        if not (counts := list(islice(allowed, MOST_MOVED + 1 if tidy else 1))):
            whole = next(count for count in range(most + 1, len(self.words) + 1) if not self._clings(count))
            return self._crammed(whole, LAST_SQUEEZE) or seats
        if tidy and self._is_lone(counts[0]) and (crammed := self._crammed(len(self.words), TIDY_SQUEEZE)):
            return crammed
        return seats[: min(counts, key=lambda count: self._cost(count, seats)) if tidy else counts[0]]

    def _crammed(self, count: int, least: float) -> list[Seat]:
        """So many words, all narrowed to fit; or none, if they would be narrower than `least`."""
        seats = list(islice(self._seats(), count))
        left = seats[0].start + self.words[0][1].left * seats[0].wide
        share = min(1, (self.frame.room - left) / (max(map(_end, self.words, seats)) - left))
        rigid = any(isinstance(word, Phrase) or token in self.columns for token, word in self.words[:count])
        return [] if share < least or rigid else [_narrowed(seat, left, share) for seat in seats]

    def _clings(self, index: int) -> bool:
        return index < len(self.words) and clings(self.words[index - 1][0], self.words[index][0])

    def _share(self, first: int) -> float:
        """Of a line, that the words from `first` on would take."""
        gaps = self.frame.page.word_spacing
        return sum(word.width + word.space * gaps for _, word in self.words[first:]) / self.frame.room

    def _is_lone(self, first: int) -> bool:
        return all(map(self._clings, range(first + 1, len(self.words)))) and self._share(first) < LONE_WIDTH

    def _flaws(self, count: int) -> float:
        """The cost of what a break after so many words would part, or leave alone."""
        words = self.words
        earlier, before, after, later = (
            words[index][0].text if 0 <= index < len(words) else "" for index in range(count - 2, count + 2)
        )
        return TIE_COST * breaks.tied((earlier, before, after, later)) + LONE_COST * self._is_lone(count)

    def _cost(self, count: int, seats: Sequence[Seat]) -> float:
        (before, _), (after, _) = self.words[count - 1 : count + 1]
        end = _end(self.words[count - 1], seats[count - 1]) / self.frame.room
        # Only a greeting or a sign-off, which ends on the next line, is short enough to be broken by its sense.
        pause = not self.above and breaks.natural(before.text, after.text) and self._share(count) < 1
        return self._flaws(count) + LONE_COST * (count == 1 and end < LONE_WIDTH) - PAUSE_REWARD * pause - end

    def _hang(self, seats: Sequence[Seat]) -> float:
        """Under the text of a list's item, or under a table's last column."""
        words, most = self.words, MOST_HANG * self.frame.room
        under = [index for index in range(1, len(seats)) if words[index][0] in self.columns]
        if not under and len(seats) > 1 and breaks.is_bullet(words[0][0].text):
            under = [1]
        lefts = (seats[index].start + words[index][1].left * seats[index].wide for index in under)
        indent = self.frame.page.hanging_indent
        own = max((left for left in lefts if left < most), default=min(indent and seats[0].start + indent, most))
        return own if self.frame.page.align == "left" else 0.0


def clings(before: Token, token: Token) -> bool:
    return breaks.forbidden(before.text, token.lead, token.text)


def blank_width(blank: str, space: float) -> float:
    tabs = blank.count("\t")
    return tabs * TAB + (len(blank) - tabs) * space


def _is_code(characters: str) -> bool:
    return characters.isalnum() and characters == characters.upper()


def _end(written: Written, seat: Seat) -> float:
    return seat.start + written[1].right * seat.wide


def _narrowed(seat: Seat, about: float, share: float) -> Seat:
    return Seat(about + (seat.start - about) * share, seat.wide * share, seat.tall)
