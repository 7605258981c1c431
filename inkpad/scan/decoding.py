"""From the line reader's labels to words, by a beam search with a language model, and how sure each word is."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.language import LanguageModel
from inkpad.scan.lettering import BLANK, LABELS

# Fitted on training writers that the network never saw.
LANGUAGE_WEIGHT, CHARACTER_BONUS = 0.5, 0.8  # Of the language model's costs; and nats that offset them.
# The log odds that a word is right: a constant, and then the weight of each of `Choice.evidence`.
SURENESS = (0.0, 1.0, 0.0, 0.0, 0.0, 0.0)

BEAM, BEAM_NATS = 12, 9.0  # The most readings kept at a step, and how much worse than the best.
MOST_LABELS, LEAST_LABEL = 6, 1e-3  # Tried at a step, and the probability that each needs.
SURE_SPACE = 0.97  # The words on each side of a space this likely are searched apart.
OTHERS, LEAST_OTHER = 3, 0.01
SPACE_LABEL = LABELS.index(" ")


@dataclass(frozen=True)
class Choice:
    """A word as it was read."""

    text: str
    others: tuple[str, ...]  # The next likeliest readings.
    evidence: tuple[float, ...]

    @property
    def sureness(self) -> float:
        """The probability that its letters and digits are all right, with their case and accents."""
        return 1 / (1 + math.exp(min(50, -float(np.dot(SURENESS, (1, *self.evidence))))))


@dataclass(slots=True)
class _Prefix:
    """The start of a reading, with the probability of the steps so far if the last is blank, and if it is not."""

    cost: float
    word: str
    resting: float = 0.0
    writing: float = 0.0

    @property
    def fit(self) -> float:
        return math.log(self.resting + self.writing + 1e-300)

    @property
    def score(self) -> float:
        return self.fit - self.cost


def decode(labels: Array, language: LanguageModel) -> list[Choice]:
    """The words of one line, from its (steps, LABELS) log probabilities."""
    chances = np.exp(labels)
    return [choice for part in _parts(chances) for choice in _choices(_search(part, language), language)]


def core(word: str) -> str:
    """Without the signs at its ends, unless it has nothing else."""
    return re.sub(r"^\W+|\W+$", "", word) or word


def _parts(chances: Array) -> Iterator[Array]:
    """The runs of steps between sure spaces. A space may be spread over the steps of a gap."""
    quiet = chances[:, BLANK] + chances[:, SPACE_LABEL] > SURE_SPACE
    start = 0
    for first, stop in zip(*geometry.runs(quiet), strict=True):
        if quiet[first] and 1 - np.prod(1 - chances[first:stop, SPACE_LABEL]) > SURE_SPACE:
            yield chances[start:first]
            start = stop
    yield chances[start:]


def _search(chances: Array, language: LanguageModel) -> list[tuple[str, _Prefix]]:
    """The likeliest readings, best first."""
    beam = {"": _Prefix(0.0, "", resting=1.0)}
    likeliest = np.argsort(-chances, axis=1)[:, :MOST_LABELS]
    for step, labels in zip(chances.tolist(), likeliest.tolist(), strict=True):
        tried = [(LABELS[label], step[label]) for label in labels if label != BLANK and step[label] > LEAST_LABEL]
        beam = _advance(beam, step[BLANK], tried, language)
    ended: dict[str, _Prefix] = {}
    for text, prefix in beam.items():
        cost = prefix.cost + LANGUAGE_WEIGHT * language.step(text, prefix.word, " ")[0]
        ended.setdefault(text.strip(), _Prefix(cost, "")).resting += prefix.resting + prefix.writing
    return sorted(ended.items(), key=lambda reading: -reading[1].score)


def _advance(
    beam: dict[str, _Prefix], blank: float, tried: list[tuple[str, float]], language: LanguageModel
) -> dict[str, _Prefix]:
    after = {text: _Prefix(own.cost, own.word, blank * (own.resting + own.writing)) for text, own in beam.items()}
    for (text, own), (character, chance) in itertools.product(beam.items(), tried):
        arriving, last = own.resting + own.writing, text[-1:] or " "
        if character == last:  # Two of a kind need a blank between them, and two spaces are one.
            staying = arriving if last == " " else own.writing
            after[text].writing += chance * staying
            arriving -= staying
        if arriving > 0:
            if (longer := text + character) not in after:
                cost, word = language.step(text, own.word, character)
                after[longer] = _Prefix(own.cost + LANGUAGE_WEIGHT * cost - CHARACTER_BONUS * (character != " "), word)
            after[longer].writing += chance * arriving
    if not tried:
        return after
    ranked = sorted(((prefix.score, text) for text, prefix in after.items()), reverse=True)[:BEAM]
    return {text: after[text] for score, text in ranked if score >= ranked[0][0] - BEAM_NATS}


def _choices(readings: list[tuple[str, _Prefix]], language: LanguageModel) -> Iterator[Choice]:
    text, best = readings[0]
    shares = np.exp([prefix.score - best.score for _, prefix in readings])
    words, rivals = text.split(), [other.split() for other, _ in readings]
    for place, word in enumerate(words):
        letters = core(word)
        agreeing = np.array([letters in map(core, rival) for rival in rivals])
        odds = math.log((shares @ agreeing) / (shares @ ~agreeing + 1e-4))
        close = itertools.compress(rivals, ~agreeing & (shares > LEAST_OTHER))
        others = dict.fromkeys(rival[place] for rival in close if len(rival) == len(words))
        fit = max(best.fit / len(words), -12)
        evidence = (odds, fit, math.log(1e-3 - min(fit, 0)), float(language.lists(word)), math.log(len(letters)))
        yield Choice(word, tuple(others)[:OTHERS], evidence)
