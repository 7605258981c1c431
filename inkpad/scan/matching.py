"""Finds a transcript's words along a page's lines, or guesses at the words where there is no transcript."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.strips import CLASSES, SPACE
from inkpad.style import alphabet, spelling
from inkpad.style.alphabet import OTHER

# Costs are in nats.
STEP_COSTS = (0.0, 0.0, 4.0, 9.0)  # To stay, to go on, to miss half a letter or a space, to miss a whole letter.
MISSED_WORD, JUMP = 8.0, 14.0  # To pass over one word of the transcript; to go anywhere in it.
STRAY = 2.5  # For each frame of writing that is not in the transcript.
INNER_SPACE, OTHER_CASE, UNKNOWN = 1.5, 1.5, 1.0  # For each frame.
WORST_FRAME = -7.0
LEAST_WORD_CONFIDENCE, LEAST_LONE_CONFIDENCE = -2.8, -1.0  # The second for a word found away from its neighbours.
AMISS_BESIDE = 1.0
NEW_LETTER = 2.0  # In a guess, so that a flicker is not a letter.
BLANK = -0.02  # A frame this sure to be space is worth keeping only beside ink.


@dataclass(frozen=True, eq=False)
class FoundWord:
    text: str
    spans: Array  # (characters, 2) first frame and the one after the last; equal for one that was not found
    confidence: Array  # (characters,) log probability
    in_order: bool  # It is beside a word that it is beside in the transcript.


def guess_text(scores: Array) -> str:
    """The likeliest characters along one line, with no idea of any language."""
    best, came = np.where(np.arange(CLASSES) == SPACE, 0, -np.inf), np.zeros((len(scores), CLASSES), np.int64)
    left, closing = np.arange(0, SPACE, 2), np.r_[1:SPACE:2, SPACE:CLASSES]
    for frame, score in enumerate(scores):
        origin = np.full(CLASSES, closing[best[closing].argmax()])
        arrival = best[origin] - NEW_LETTER
        origin[left + 1], arrival[left + 1] = left, best[left]
        came[frame] = np.where(best >= arrival, np.arange(CLASSES), origin)
        best = np.maximum(best, arrival) + score
    states = [int(best.argmax())]
    for origins in came[:0:-1]:
        states.append(origins[states[-1]])
    path = np.array(states[::-1])
    entered = path[geometry.runs(path)[0]]
    return " ".join("".join(" " if s >= SPACE else alphabet.CHARACTERS[s // 2] * (s % 2) for s in entered).split())


def match_words(lines: Sequence[Array], words: Sequence[str]) -> list[list[FoundWord]]:
    """The words found on each line, given its (frames, CLASSES) scores.

    Ink that is no word of the transcript is stepped over, and so are words that are not on the page.
    """
    found: list[list[FoundWord]] = [[] for _ in lines]
    if not lines or not words:
        return found
    frames = [_worth_keeping(scores) for scores in lines]
    line_of, frame_of = np.repeat(np.arange(len(lines)), [len(own) for own in frames]), np.concatenate(frames)
    scores = np.concatenate([own[kept] for own, kept in zip(lines, frames, strict=True)])
    tokens = [alphabet.tokens("".join(spelling.bases(character)[0] for character in word)) for word in words]
    # Each word is its letters' halves and then a gap.
    gap = 2 * (OTHER + 1)
    columns = np.concatenate([[gap], *(np.append(2 * own[:, None] + np.arange(2), gap) for own in tokens)])
    gaps = np.flatnonzero(columns == gap)
    emission = _emissions(scores)
    emission[geometry.runs(line_of)[0], :gap] = -np.inf
    path = _best_path(emission, columns, gaps)
    word_of = np.where(columns[path] == gap, -1, np.searchsorted(gaps, path) - 1)
    visits = [(start, stop) for start, stop in zip(*geometry.runs(word_of), strict=True) if word_of[start] >= 0]
    # A word that is met twice was written once, and the worse match is something that looks like it.
    fit = np.cumsum(np.append(0, emission[np.arange(len(path)), columns[path]] - emission[:, gap]))
    visits = sorted(
        {word_of[own[0]]: own for own in sorted(visits, key=lambda own: fit[own[1]] - fit[own[0]])}.values()
    )
    follows = np.diff([-9, *(word_of[start] for start, _ in visits), -9]) == 1
    unexplained = np.append((word_of < 0) * (1 - np.exp(scores[:, SPACE])), 0)
    for (start, stop), in_order in zip(visits, follows[:-1] | follows[1:] | (len(words) == 1), strict=True):
        word = word_of[start]
        letter = (path[start:stop] - gaps[word] - 1) // 2
        confidence = _confidence(scores[start:stop], tokens[word], letter)
        if confidence.mean() > (LEAST_WORD_CONFIDENCE if in_order else LEAST_LONE_CONFIDENCE):
            edges = np.searchsorted(letter, np.arange(len(tokens[word]) + 1))
            # A letter beside one that is missing may hold its ink, and one beside stray ink may have lost some.
            before, after = unexplained[max(start - 3, 0) : start].sum(), unexplained[stop : stop + 3].sum()
            missing = (np.diff(edges) == 0) & alphabet.LETTERS[tokens[word]]
            amiss = np.concatenate([[before > 2.5], missing, [after > 2.5]])
            confidence -= AMISS_BESIDE * (amiss[:-2] | amiss[2:])
            edges = np.append(frame_of[start:stop], frame_of[stop - 1] + 1)[edges]
            spans = np.column_stack([edges[:-1], edges[1:]])
            found[line_of[start]].append(FoundWord(words[word], spans, confidence, bool(in_order)))
    return found


def likely_part(words: Sequence[str], guess: str) -> Sequence[str]:
    """The stretch of a long transcript that one page's `guess` may be from, so that work grows only with the pages."""
    size = 150 + len(guess) // 2  # Words: nearly three times as many as the page seems to hold.
    if len(words) <= size:
        return words
    text, guess = " ".join(words).lower(), guess.lower()
    runs_seen = {guess[start : start + 6] for start in range(len(guess))}
    hits = np.cumsum([text[start : start + 6] in runs_seen for start in range(len(text))])
    hits = hits[np.cumsum([len(word.lower()) + 1 for word in words]) - 2]
    middle = int(np.argmax(hits[size // 3 :] - hits[: -(size // 3)])) + size // 6
    return words[max(0, middle - size // 2) :][:size]


def _worth_keeping(scores: Array) -> Array:
    kept = np.convolve(scores[:, SPACE] < BLANK, np.ones(5), "same") > 0
    kept[0] = True
    return np.flatnonzero(kept)


def _emissions(scores: Array) -> Array:
    """(frames, 2 * (OTHER + 1) + 1): the halves of each token, then a gap between words."""
    halves = scores[:, :SPACE].reshape(len(scores), OTHER, 2)
    best = halves.max((1, 2))
    halves = np.maximum(halves, halves[:, alphabet.tokens(alphabet.CHARACTERS.swapcase())] - OTHER_CASE)
    letters = np.column_stack([halves.reshape(len(scores), -1), best - UNKNOWN, best - UNKNOWN])
    letters = np.maximum(letters, np.maximum(scores[:, SPACE, None] - INNER_SPACE, WORST_FRAME))
    # Neat writing can be taken for print, and a tangle for a crossing-out, so neither is passed over for nothing.
    gap = np.maximum(scores[:, SPACE], np.maximum(scores[:, SPACE + 1 :].max(1) - STRAY / 2, best - STRAY))
    return np.column_stack([letters, gap])


def _best_path(emission: Array, columns: Array, gaps: Array) -> Array:
    """(frames,) states, by Viterbi. A state emits its column of `emission`."""
    missed, jumped = len(STEP_COSTS), len(STEP_COSTS) + 1
    best = np.full(len(columns), -np.inf, np.float32)
    best[gaps], best[0] = -MISSED_WORD, 0
    moves, leaders = np.zeros((len(emission), len(columns)), np.int8), np.zeros(len(emission), np.int64)
    for frame, move in enumerate(moves):
        arrival, resting = best.copy(), best[gaps]
        for step in range(1, len(STEP_COSTS)):
            way = best[:-step] - STEP_COSTS[step]
            np.putmask(move[step:], way > arrival[step:], step)
            np.maximum(arrival[step:], way, out=arrival[step:])
        leaders[frame] = gaps[resting.argmax()]
        for kind, way in ((missed, np.append(-np.inf, resting[:-1] - MISSED_WORD)), (jumped, resting.max() - JUMP)):
            move[gaps[way > arrival[gaps]]] = kind
            arrival[gaps] = np.maximum(arrival[gaps], way)
        best = arrival + emission[frame, columns]
    best[-1] += MISSED_WORD
    state, path = int(gaps[best[gaps].argmax()]), np.zeros(len(emission), np.int64)
    for frame in range(len(emission) - 1, -1, -1):
        path[frame], kind = state, int(moves[frame, state])
        if kind == jumped:
            state = leaders[frame]
        else:
            state = gaps[np.searchsorted(gaps, state) - 1] if kind == missed else state - kind
    return path


def _confidence(scores: Array, tokens: Array, letter: Array) -> Array:
    halves = np.exp(scores[:, :SPACE]).reshape(len(scores), OTHER, 2).sum(2)
    own = np.column_stack([halves, halves.max(1)])[np.arange(len(scores)), tokens[letter]]
    weight = 1.05 - np.exp(scores[:, SPACE])
    # Probabilities are averaged, not their logs: the frames at a letter's edges are always in doubt.
    mean = np.bincount(letter, own, len(tokens)) / (np.bincount(letter, weight, len(tokens)) + 1e-6)
    return np.log(mean + np.exp(WORST_FRAME + 1))
