"""From the line reader's labels to words, by a beam search with a language model, and how sure each word is."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import BLANK, LABELS
from inkpad.scan.reading.language import LanguageModel

# Fitted on training writers that the network never saw.
LANGUAGE_WEIGHT, CHARACTER_BONUS = 0.62, 1.9  # Of the language model's costs; and nats that offset them.
# The log odds that a word is right: a constant, and then the weight of each of `Choice.evidence`.
SURENESS = (-2.71, 0.29, 0.01, -0.81, 2.13, 0.89)

BEAM, LEAST_SHARE = 20, 1e-4  # The most readings kept at a step, and the share of the best one's odds that each needs.
MOST_LABELS, LEAST_LABEL = 8, 4e-4  # Tried at a step, and the probability that each needs.
SURE_SPACE = 0.97  # The words on each side of a space this likely are searched apart.
OTHERS, LEAST_OTHER = 3, 0.01
SPACE_LABEL = LABELS.index(" ")


@dataclass(frozen=True)
class Choice:
    """A word as it was read."""

    text: str
    others: tuple[str, ...]  # The next likeliest readings.
    evidence: tuple[float, ...]  # Log odds over its rivals; its fit, twice; whether it is listed; log length.

    @property
    def sureness(self) -> float:
        """The probability that its letters and digits are all right, with their case and accents."""
        return 1 / (1 + math.exp(min(50, -float(np.dot(SURENESS, (1, *self.evidence))))))


@dataclass(slots=True)
class _Prefix:
    """The start of a reading, with the probability of the steps so far if the last is blank, and if it is not."""

    weight: float  # What the language model makes of it.
    word: str
    resting: float = 0.0
    writing: float = 0.0

    @property
    def odds(self) -> float:
        return self.weight * (self.resting + self.writing)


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
    beam, rested = {"": _Prefix(1.0, "", resting=1.0)}, False
    likeliest = np.argsort(-chances[:, 1:], axis=1)[:, :MOST_LABELS] + 1
    steps = zip(
        chances[:, BLANK].tolist(), likeliest.tolist(), np.take_along_axis(chances, likeliest, 1).tolist(), strict=True
    )
    for blank, labels, own in steps:
        tried = [(LABELS[label], chance) for label, chance in zip(labels, own, strict=True) if chance > LEAST_LABEL]
        if tried or not rested:
            beam, rested = _advance(beam, blank * (blank > LEAST_LABEL or not tried), tried, language), not tried
    ended: dict[str, _Prefix] = {}
    for text, prefix in beam.items():
        weight = prefix.weight * math.exp(-LANGUAGE_WEIGHT * language.step(text, prefix.word, " ")[0])
        ended.setdefault(text.strip(), _Prefix(weight, "")).resting += prefix.resting + prefix.writing
    return sorted(ended.items(), key=lambda reading: -reading[1].odds)


def _advance(
    beam: dict[str, _Prefix], blank: float, tried: list[tuple[str, float]], language: LanguageModel
) -> dict[str, _Prefix]:
    after = {text: _Prefix(own.weight, own.word, blank * (own.resting + own.writing)) for text, own in beam.items()}
    least = LEAST_SHARE * next(iter(beam.values())).odds * max([blank, *(chance for _, chance in tried)])
    for (text, own), (character, chance) in itertools.product(beam.items(), tried):
        arriving, last = own.resting + own.writing, text[-1:] or " "
        if character == last:  # Two of a kind need a blank between them, and two spaces are one.
            staying = arriving if last == " " else own.writing
            after[text].writing += chance * staying
            arriving -= staying
        if (longer := text + character) in after:
            after[longer].writing += chance * arriving
        elif own.weight * chance * arriving > least:
            cost, word = language.step(text, own.word, character)
            weight = own.weight * math.exp(CHARACTER_BONUS * (character != " ") - LANGUAGE_WEIGHT * cost)
            after[longer] = _Prefix(weight, word, writing=chance * arriving)
    ranked = sorted(((prefix.odds, text) for text, prefix in after.items()), reverse=True)[:BEAM]
    return {text: after[text] for odds, text in ranked if odds >= LEAST_SHARE * ranked[0][0]}


def _choices(readings: list[tuple[str, _Prefix]], language: LanguageModel) -> Iterator[Choice]:
    text, best = readings[0]
    shares = np.array([prefix.odds for _, prefix in readings]) + 1e-300
    shares /= shares[0]
    words, rivals = text.split(), [other.split() for other, _ in readings]
    for place, word in enumerate(words):
        letters = core(word)
        agreeing = np.array([letters in map(core, rival) for rival in rivals])
        odds = math.log((shares @ agreeing) / (shares @ ~agreeing + 1e-4))
        close = itertools.compress(rivals, ~agreeing & (shares > LEAST_OTHER))
        others = dict.fromkeys(rival[place] for rival in close if len(rival) == len(words))
        fit = max(math.log(best.resting + 1e-300) / len(words), -12)
        evidence = (odds, fit, math.log(1e-3 - min(fit, 0)), float(language.lists(word)), math.log(len(letters)))
        yield Choice(word, tuple(others)[:OTHERS], evidence)
