"""Finds a transcript's words along a page's lines, or guesses at the words where there is no transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.strips import CLASSES, PRINT, SPACE
from inkpad.text import alphabet, spelling
from inkpad.text.alphabet import OTHER

# Finding the path. Costs are in nats.
STEP_COSTS = (0.0, 0.0, 4.0, 9.0)  # To stay, to go on, to miss half a letter or a space, to miss a whole letter.
MISSED_WORD, JUMP = 10.0, 24.0  # To pass over one word of the transcript; to go anywhere in it.
VOUCHED = 10  # Times as dear, to pass over a word that a person says is there.
STRAY = 2.5  # For each frame of writing that is not in the transcript.
INNER_SPACE, OTHER_CASE, UNKNOWN = 1.5, 1.5, 1.0  # For each frame.
BEFORE_STOP = 0.15  # For each frame of space before a stop, which is often written well apart from its word.
MISREAD = 5.0  # The most that a frame of a letter costs, beyond the likeliest letter's.
ORNATE_MISREAD = 2.2  # Likewise for a capital or an &, whose forms are many: less than to leave its ink stray.
NEW_LETTER = 2.0  # In a guess, so that a flicker is not a letter.
BLANK = -0.02  # A frame this sure to be space is worth keeping only beside ink.

# Believing a word. Confidences are log probabilities.
LEAST_CONFIDENCE = -6.0  # Of a letter that was not found at all.
LEAST_WORD_CONFIDENCE, LEAST_LONE_CONFIDENCE = -2.8, -0.7  # The second for a word found away from its neighbours.
AMISS_BESIDE = 1.0  # Taken from a letter beside a missing one, which may hold its ink, or beside stray ink.
BLOCK_CAPITALS = 1.5  # A word whose letters read this much better as capitals is in them, however it was typed.
CHANCE_LETTERS = 5  # So few can be seen in any heading or drawing.

GAP = 2 * (OTHER + 1)  # The column of `_emissions` after the halves of each token.
OTHER_CASE_OF = np.append(alphabet.tokens(alphabet.CHARACTERS.swapcase()), OTHER)
INNER_SPACES = np.where(np.outer(alphabet.token_mask(".,;:!?")[: OTHER + 1], [1, 0]), BEFORE_STOP, INNER_SPACE).ravel()
MISREADS = np.repeat(np.where(alphabet.CAPITALS | alphabet.token_mask("&"), ORNATE_MISREAD, MISREAD)[: OTHER + 1], 2)


@dataclass(frozen=True, eq=False)
class FoundWord:
    text: str
    place: int  # Among the transcript's words.
    spans: Array  # (characters, 2) first frame and the one after the last; equal for one that was not found
    confidence: Array  # (characters,) log probability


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


def match_words(lines: Sequence[Array], words: Sequence[str], *, vouched: bool = False) -> list[list[FoundWord]]:
    """The words found on each line, given its (frames, CLASSES) scores.

    Ink that is no word of the transcript is stepped over, and so are words that are not on the page. If a person has
    `vouched` for the words, they are placed however badly they read.
    """
    if not lines or not words:
        return [[] for _ in lines]
    visits = list(_visits(lines, words, vouched))
    visits = _once_each(visits if vouched else _believed(visits))
    in_order = beside_neighbours([word for _, word in visits]) | (len(words) == 1) | vouched
    found: list[list[FoundWord]] = [[] for _ in lines]
    for (line, word), ordered in zip(visits, in_order, strict=True):
        if ordered or (len(word.text) > 2 and word.confidence.min() > LEAST_LONE_CONFIDENCE):
            found[line].append(word)
    return [own if vouched or _explains(own, scores) else [] for own, scores in zip(found, lines, strict=True)]


def _visits(lines: Sequence[Array], words: Sequence[str], vouched: bool) -> Iterator[tuple[int, FoundWord]]:
    """Each word that the best path passes through, with its line."""
    frames = [_worth_keeping(scores) for scores in lines]
    line_of, frame_of = np.repeat(np.arange(len(lines)), [len(own) for own in frames]), np.concatenate(frames)
    scores = np.concatenate([own[kept] for own, kept in zip(lines, frames, strict=True)])
    tokens = [alphabet.tokens("".join(spelling.bases(character)[0] for character in word)) for word in words]
    # Each word is its letters' halves and then a gap.
    columns = np.concatenate([[GAP], *(np.append(2 * own[:, None] + np.arange(2), GAP) for own in tokens)])
    gaps, emission = np.flatnonzero(columns == GAP), _emissions(scores)
    if vouched:  # What looks like print has no letters to go by, and its words must be placed all the same.
        emission[:, :GAP] = np.maximum(emission[:, :GAP], scores[:, PRINT, None] - UNKNOWN)
    emission[geometry.runs(line_of)[0], :GAP] = -np.inf
    path = _best_path(emission, columns, gaps, VOUCHED if vouched else 1)
    word_of = np.where(columns[path] == GAP, -1, np.searchsorted(gaps, path) - 1)
    unexplained = np.append((word_of < 0) * (1 - np.exp(scores[:, SPACE])), 0)
    for start, stop in zip(*geometry.runs(word_of), strict=True):
        if (place := int(word_of[start])) >= 0:
            letter = (path[start:stop] - gaps[place] - 1) // 2
            text, confidence = _as_written(words[place], tokens[place], scores[start:stop], letter)
            edges = np.searchsorted(letter, np.arange(len(confidence) + 1))
            before, after = unexplained[max(start - 3, 0) : start].sum(), unexplained[stop : stop + 3].sum()
            amiss = np.r_[before > 2.5, (np.diff(edges) == 0) & alphabet.LETTERS[tokens[place]], after > 2.5]
            edges = np.append(frame_of[start:stop], frame_of[stop - 1] + 1)[edges]
            spans = np.column_stack([edges[:-1], edges[1:]])
            yield line_of[start], FoundWord(text, place, spans, confidence - AMISS_BESIDE * (amiss[:-2] | amiss[2:]))


def _as_written(text: str, tokens: Array, scores: Array, letter: Array) -> tuple[str, Array]:
    """The word, in capitals if that is how it reads, and the confidence of each letter."""
    typed, capitals = (_confidence(scores, own, letter) for own in (tokens, OTHER_CASE_OF[tokens]))
    small = alphabet.LOWER_CASE[tokens]
    if text.isascii() and small.sum() > 1 and np.median((capitals - typed)[small]) > BLOCK_CAPITALS:
        return text.upper(), np.where(small, capitals, typed)
    return text, np.maximum(typed, capitals) if text.isupper() and len(text) > 1 else typed


def _believed(visits: list[tuple[int, FoundWord]]) -> list[tuple[int, FoundWord]]:
    """Those that read as their words. An I, an & or a word of capitals may read as anything between its neighbours."""
    follows = np.diff([-9, *(word.place for _, word in visits), -9]) == 1
    return [
        (line, word)
        for (line, word), flanked in zip(visits, follows[:-1] & follows[1:], strict=True)
        if word.confidence.mean() > LEAST_WORD_CONFIDENCE or (flanked and (word.text.isupper() or word.text == "&"))
    ]


def _once_each(visits: list[tuple[int, FoundWord]]) -> list[tuple[int, FoundWord]]:
    """A word that is met twice was written once, and the worse match is something like it, such as a false start."""
    best = {word.place: word for _, word in sorted(visits, key=lambda visit: visit[1].confidence.mean())}
    return [(line, word) for line, word in visits if best[word.place] is word]


def beside_neighbours(words: Sequence[FoundWord]) -> Array:
    """(words,) whether each was found next to a word that it is next to in the transcript, or next but one."""
    steps = np.diff([-9, *(word.place for word in words), -9])
    follows = (steps == 1) | (steps == 2)
    return follows[:-1] | follows[1:]


def _explains(words: Sequence[FoundWord], scores: Array) -> bool:
    inked = 1 - np.exp(scores[:, SPACE])
    covered = sum(inked[word.spans[0, 0] : word.spans[-1, 1]].sum() for word in words)
    return bool(sum(len(word.text) for word in words) > CHANCE_LETTERS or covered > inked.sum() / 2)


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
    """(frames, GAP + 1): the halves of each token, then a gap between words."""
    halves = scores[:, :SPACE].reshape(len(scores), OTHER, 2)
    best = halves.max((1, 2))
    halves = np.maximum(halves, halves[:, OTHER_CASE_OF[:OTHER]] - OTHER_CASE)
    letters = np.column_stack([halves.reshape(len(scores), -1), best - UNKNOWN, best - UNKNOWN])
    letters = np.maximum(letters, np.maximum(scores[:, SPACE, None] - INNER_SPACES, best[:, None] - MISREADS))
    # Neat writing can be taken for print, and a tangle for a crossing-out, so neither is passed over for nothing.
    gap = np.maximum(scores[:, SPACE], np.maximum(scores[:, SPACE + 1 :].max(1) - STRAY / 2, best - STRAY))
    return np.column_stack([letters, gap])


def _best_path(emission: Array, columns: Array, gaps: Array, reluctance: float) -> Array:
    """(frames,) states, by Viterbi. A state emits its column of `emission`."""
    missed, jumped = len(STEP_COSTS), len(STEP_COSTS) + 1
    missing, jumping = reluctance * MISSED_WORD, reluctance * JUMP
    best = np.full(len(columns), -np.inf, np.float32)
    best[gaps], best[0] = -missing, 0
    moves, leaders = np.zeros((len(emission), len(columns)), np.int8), np.zeros(len(emission), np.int64)
    for frame, move in enumerate(moves):
        arrival, resting = best.copy(), best[gaps]
        for step in range(1, len(STEP_COSTS)):
            way = best[:-step] - STEP_COSTS[step]
            np.putmask(move[step:], way > arrival[step:], step)
            np.maximum(arrival[step:], way, out=arrival[step:])
        leaders[frame] = gaps[resting.argmax()]
        for kind, way in ((missed, np.append(-np.inf, resting[:-1] - missing)), (jumped, resting.max() - jumping)):
            move[gaps[way > arrival[gaps]]] = kind
            arrival[gaps] = np.maximum(arrival[gaps], way)
        best = arrival + emission[frame, columns]
    best[-1] += missing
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
    return np.log(mean + np.exp(LEAST_CONFIDENCE))
