"""Cuts an aligned trace into letters, and gives each dot and bar to the letter that it belongs to."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkpad.align.trace import DELAYED_LENGTH, FINE_STEP, POINTS_PER_FRAME, Trace
from inkpad.glyphs.codec import MOST_PIECES
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text.alphabet import BARRED, DOTTED, LOWER_CASE, token_mask

# Points are a trace's, FINE_STEP apart; lengths and costs are in its units, which are about an x-height.
SLIVER_POINTS = 8  # A stroke's end this short is the aligner's imprecision, not a join.
DOT_POINTS, HOOK_POINTS = 16, 4  # The most in a dot, and in the hook with which a pen lands.
BAR_REACH, DOT_REACH = 0.3, 1.0  # How near a bar passes to its stem, and how far aside of it a dot may land.
SECOND_MARK_COST = 0.9  # For giving a mark to a letter that has one.
FURTHEST_MARK = 2.5  # A mark that costs more than this belongs to no letter.
RUNS_ON = token_mask("tfT")
MAY_BE_CROSSED = token_mask("xfzAEFHIJKTXZ457$")


@dataclass
class Letter:
    """Pieces and marks are (points,) indices into the trace."""

    token: int
    pieces: list[Array]
    marks: list[Array]
    joined_in: bool = False
    joined_out: bool = False
    accent: str = ""  # The mark that its last strokes are, if that is sure.

    @property
    def body(self) -> Array:
        return np.concatenate(self.pieces or self.marks)

    def strokes(self) -> list[Array]:
        """Pieces, then marks; the first pieces are run together if there are too many."""
        strokes = self.pieces + self.marks
        extra = max(0, len(strokes) - MOST_PIECES)
        return [np.concatenate(strokes[: extra + 1]), *strokes[extra + 1 :]]

    def exit_piece(self) -> int:
        extra = max(0, len(self.pieces) + len(self.marks) - MOST_PIECES)
        return max(0, len(self.pieces) - 1 - extra) if self.joined_out else -1

    def free_pieces(self) -> range:
        """The pieces that join no neighbour, if the letter can spare one."""
        return range(self.joined_in, len(self.pieces) - self.joined_out) if len(self.pieces) > 1 else range(0)

    def spare_strokes(self) -> list[Array]:
        return [self.pieces[number] for number in self.free_pieces()] + (self.marks if self.pieces else [])

    def give_up(self, stroke: Array) -> None:
        self.pieces, self.marks = ([own for own in kind if own is not stroke] for kind in (self.pieces, self.marks))

    def has_ink(self) -> bool:
        return bool(self.pieces or self.marks)


def cut_letters(trace: Trace, text: Array, letter_of_frame: Array) -> list[Letter]:
    """One `Letter` for each token of `text`; one that the pen skipped has no ink."""
    letters = [Letter(int(token), [], []) for token in text]
    letter_of_path = np.repeat(letter_of_frame, POINTS_PER_FRAME)
    down = trace.path[:, 2] > 0
    anchors = trace.path_source[down]
    owner = letter_of_path[down][np.searchsorted((anchors[1:] + anchors[:-1]) / 2, np.arange(len(trace.xy)))]
    points_of_letter = np.bincount(owner[~trace.delayed], minlength=len(text))
    delayed = []
    for start, stop in zip(*geometry.runs(trace.stroke), strict=True):
        if trace.delayed[start]:
            delayed.append(np.arange(start, stop))
        else:
            _share_stroke(letters, start, owner[start:stop], points_of_letter)
    for letter in letters:
        _lift_dot(letter, trace.xy)
    _return_strays(letters, trace.xy)
    for stem, following in pairwise(letters):
        _return_bar(stem, following, trace.xy)
    places = trace.path[np.searchsorted(letter_of_path, np.arange(len(text))), :2]
    for mark in delayed:
        _place_mark(mark, letters, trace.xy, places)
    return letters


def cut_as_labelled(trace: Trace, text: Array, owner: Array) -> list[Letter]:
    """As `cut_letters`, given the letter of each point of the trace; a point outside the text belongs to none."""
    letters, latest = [Letter(int(token), [], []) for token in text], -1
    for start, stop in zip(*geometry.runs(trace.stroke), strict=True):
        previous = None
        for first, last in zip(*geometry.runs(owner[start:stop]), strict=True):
            index = int(owner[start + first])
            if 0 <= index < len(text):
                letter, added_later = letters[index], index < latest and bool(letters[index].pieces)
                points = np.arange(start + first, min(start + last + 1, stop))
                (letter.marks if added_later else letter.pieces).append(points)
                if previous == index - 1 >= 0 and letters[index - 1].pieces and len(letter.pieces) == 1:
                    letters[index - 1].joined_out = letter.joined_in = True
                latest = max(latest, index)
            previous = index
    for letter in letters:
        _lift_dot(letter, trace.xy)
    return letters


def _share_stroke(letters: list[Letter], start: int, owner: Array, points_of_letter: Array) -> None:
    cuts = [0, *(np.flatnonzero(owner[1:] != owner[:-1]) + 1).tolist(), len(owner)]
    owners = owner[cuts[:-1]].tolist()
    if len(owners) > 1 and cuts[1] <= min(SLIVER_POINTS, points_of_letter[owners[0]] // 3):
        del cuts[1], owners[0]
    if len(owners) > 1 and cuts[-1] - cuts[-2] <= min(SLIVER_POINTS, points_of_letter[owners[-1]] // 3):
        del cuts[-2], owners[-1]
    for index, (first, last) in zip(owners, pairwise(cuts), strict=True):
        # Joined letters share the point at which they meet.
        letters[index].pieces.append(np.arange(start + first, start + min(last + 1, len(owner))))
    for left, right in pairwise(owners):
        letters[left].joined_out = letters[right].joined_in = True


def _lift_dot(letter: Letter, xy: Array) -> None:
    if DOTTED[letter.token] and (free := letter.free_pieces()):
        heights = [xy[piece, 1].min() for piece in letter.pieces]
        if (top := int(np.argmax(heights))) in free:
            letter.marks.append(letter.pieces.pop(top))


def crosses(mark: Array, stem: Letter, xy: Array) -> bool:
    """Whether `mark` is a flat stroke through the upper part of `stem`."""
    bar, body = xy[mark], xy[stem.body]
    width, height = np.ptp(bar, axis=0)
    if width < max(1.5 * height, BAR_REACH) or bar[:, 1].mean() < body[:, 1].min() + 0.3 * np.ptp(body[:, 1]):
        return False
    return bool(np.abs(bar[::2, None] - body[::2]).max(2).min() < BAR_REACH)


def dots(mark: Array, stem: Letter, xy: Array) -> bool:
    body = xy[stem.body]
    aside, above = xy[mark].mean(0) - body[body[:, 1].argmax()]
    return bool(len(mark) <= DOT_POINTS and abs(aside) < DOT_REACH and above > 0.15)


def _return_strays(letters: list[Letter], xy: Array) -> None:
    """A dot or bar added just after the next letter or two is not far enough behind to count as delayed."""
    for index, stem in enumerate(letters):
        if len(stem.pieces) != 1 or stem.marks or not (DOTTED[stem.token] or BARRED[stem.token]):
            continue
        belongs = dots if DOTTED[stem.token] else crosses
        strays = (
            (later, number)
            for later in letters[index + 1 : index + 4]
            if LOWER_CASE[later.token] and not (BARRED[later.token] and len(later.pieces) == 2)
            for number in later.free_pieces()
            if len(later.pieces[number]) * FINE_STEP < DELAYED_LENGTH and belongs(later.pieces[number], stem, xy)
        )
        if found := next(strays, None):
            stem.marks.append(found[0].pieces.pop(found[1]))


def _return_bar(stem: Letter, following: Letter, xy: Array) -> None:
    """A bar that runs on into the next letter, as in "th", is easily taken for the start of that letter."""
    if not (RUNS_ON[stem.token] and len(stem.pieces) == 1 and following.pieces) or stem.marks or stem.joined_out:
        return
    piece = following.pieces[0]
    hook = int(xy[piece[:SLIVER_POINTS], 0].argmin())  # The pen may land with a small one.
    step = np.diff(xy[piece[hook:]], axis=0)
    flat = (np.abs(step[:, 1]) < step[:, 0]) | (np.arange(len(step)) < HOOK_POINTS)
    bar = piece[hook : hook + np.argmin(np.append(flat, False)) + 1]
    if len(bar) <= HOOK_POINTS + 2 or piece[-1] - bar[-1] < SLIVER_POINTS or not crosses(bar, stem, xy):
        return
    body = xy[stem.body]
    stem_x = body[np.abs(body[:, 1] - xy[bar, 1].mean()).argmin(), 0]
    if xy[bar[0], 0] < stem_x + BAR_REACH / 2:
        cut = hook + max(int(np.argmax(xy[bar, 0] >= (stem_x + xy[bar, 0].max()) / 2)), HOOK_POINTS)
        stem.pieces.append(piece[: cut + 1])
        following.pieces[0] = piece[cut:]
        stem.joined_out = following.joined_in = True


def _place_mark(mark: Array, letters: list[Letter], xy: Array, places: Array) -> None:
    centre = xy[mark].mean(0)
    near = np.flatnonzero(np.abs(places[:, 0] - centre[0]) < DELAYED_LENGTH + 1).tolist()
    unbarred = [letters[i] for i in near if BARRED[letters[i].token] and len(letters[i].pieces) == 1]
    crossed = [stem for stem in unbarred if not stem.marks and crosses(mark, stem, xy)]
    if crossed:  # One bar often serves "tt".
        shares = np.array_split(
            mark if xy[mark[0], 0] < xy[mark[-1], 0] or len(crossed) == 1 else mark[::-1], len(crossed)
        )
        for stem, share in zip(crossed, shares, strict=True):
            stem.marks += [share] if len(share) else []
        return
    costs = [_mark_cost(mark, letters[index], xy, places[index]) for index in near]
    if costs and min(costs) < FURTHEST_MARK:
        letters[near[int(np.argmin(costs))]].marks.append(mark)


def _mark_cost(mark: Array, letter: Letter, xy: Array, place: Array) -> float:
    centre = xy[mark].mean(0)
    if not letter.has_ink():  # An apostrophe, say, that was itself added later.
        return float(abs(place[0] - centre[0]))
    distance = np.hypot(*((xy[letter.body] - centre) * [1, 0.3]).T).min()
    if DOTTED[letter.token]:
        unlikely = 0.0 if len(mark) <= DOT_POINTS else 0.6
    elif BARRED[letter.token]:
        unlikely = 0.3 + SECOND_MARK_COST * (len(letter.pieces) > 1)
    else:
        unlikely = 0.8 if MAY_BE_CROSSED[letter.token] else 1.6
    return float(distance + unlikely + SECOND_MARK_COST * len(letter.marks))
