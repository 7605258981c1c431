"""Reads a page again, knowing how its writer formed the letters of the words that were plain."""

from collections.abc import Iterator, Sequence

import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import BLANK, FIRST_WRITTEN, LABEL_OF, plain_reading
from inkpad.scan.lines.line_reader import Seen
from inkpad.scan.reading.decoding import Choice, decode
from inkpad.scan.reading.language import LanguageModel, likeliest_language

# Fitted on training writers that the network never saw. Likeness is the cosine between two letters' features.
SHARPNESS, LEAST_LIKENESS = 12.0, 0.7  # How fast a letter's say falls with its likeness; and where it is half gone.
CORRECTION = 8.0  # Nats given to a label that the network missed altogether in all the letters like this one.
MOST_EXAMPLES = 1500  # Letters, so that the work grows only as the page does.


def decode_page(lines: Sequence[Seen], known: Sequence[str] = ()) -> list[list[Choice]]:
    """The words of each line. `known` words are favoured."""
    language = LanguageModel(likeliest_language(" ".join(plain_reading(line.labels) for line in lines)), known)
    first = [decode(line.labels, language) for line in lines]
    return [decode(labels, language) for labels in corrected(lines, first)] if sum(map(any, first)) > 1 else first


def corrected(lines: Sequence[Seen], readings: Sequence[Sequence[Choice]]) -> Iterator[Array]:
    """Each line's labels, mended by how the network erred on like letters in the other lines.

    Where the word lists showed an "r" to have been taken for a "v", this writer's other such marks lean to "r" too.
    """
    examples = [_examples(line, words) for line, words in zip(lines, readings, strict=True)]
    features, errors, weights = map(np.concatenate, zip(*examples, strict=True))
    line_of = np.repeat(np.arange(len(lines)), [len(own[0]) for own in examples])
    middle, surest = features.mean(0), np.argsort(-weights)[:MOST_EXAMPLES]
    features, errors, weights, line_of = (
        _unit(features[surest] - middle),
        errors[surest],
        weights[surest],
        line_of[surest],
    )
    for number, line in enumerate(lines):
        say = np.exp(SHARPNESS * (_unit(line.features - middle) @ features.T - LEAST_LIKENESS))
        say *= weights * (line_of != number)
        written = line.labels[:, FIRST_WRITTEN:]
        moved = written + CORRECTION * (say @ errors) / (say.sum(1, keepdims=True) + 1)
        # Whether a character begins at a step stays as it was.
        yield np.hstack([line.labels[:, :FIRST_WRITTEN], moved - _log_total(moved) + _log_total(written)])


def _examples(line: Seen, words: Sequence[Choice]) -> tuple[Array, Array, Array]:
    """For each character that was read: its features, the network's error in each label, and its word's sureness."""
    text = " ".join(word.text for word in words)
    steps, labels = letter_steps(line.labels, text), np.array([LABEL_OF[character] for character in text], int)
    sureness = np.repeat([word.sureness for word in words], [len(word.text) + 1 for word in words])[:-1]
    written = line.labels[steps, FIRST_WRITTEN:]
    errors = (labels[:, None] == FIRST_WRITTEN + np.arange(written.shape[1])) - np.exp(written - _log_total(written))
    return line.features[steps], errors, (sureness * (labels >= FIRST_WRITTEN)).astype(np.float32)


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def _log_total(logs: Array) -> Array:
    return np.log(np.exp(logs).sum(1, keepdims=True) + 1e-30)


def letter_steps(labels: Array, text: str) -> Array:
    """(characters,) the step at which each character is plainest, if the (steps, LABELS) line says `text`."""
    states = np.full(2 * len(text) + 1, BLANK)
    states[1::2] = [LABEL_OF[character] for character in text]
    emission = labels[:, states]
    # Only between two different characters may the blank be left out.
    skip = np.where(states != np.roll(states, 2), 0, -np.inf)
    best = np.full((len(labels) + 1, len(states) + 2), -np.inf)
    best[0, 2] = 0
    for before, after, emitted in zip(best, best[1:], emission, strict=False):
        after[2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] + skip) + emitted
    state, on_path = len(states) - 1 - int(best[-1, -2] > best[-1, -1]), np.full(emission.shape, -np.inf)
    for step in range(len(labels) - 1, -1, -1):
        on_path[step, state] = emission[step, state]
        skipping, going, staying = best[step, state : state + 3].tolist()
        state = max(0, state - max((staying, 0), (going, 1), (skipping + skip[state], 2))[1])
    return on_path[:, 1::2].argmax(0)
