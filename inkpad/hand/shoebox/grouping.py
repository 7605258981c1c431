"""Says how likely two pieces of writing are to be by one person, and sorts many into groups. Odds are log odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from inkpad.errors import HandError
from inkpad.hand.enrolment import Learner
from inkpad.ink.ink import Array, Sample
from inkpad.scan.traced import OTHER_INK
from inkpad.style.identity import SLANT_SPREAD, Identity
from inkpad.text.alphabet import TOKENS

ENOUGH_LETTERS = 300  # More tell little more of who wrote them.
STEADY_LETTERS = 30.0  # With so many, half of what is seen is the writer's and half is chance.
LETTER_WEIGHT, SLANT_WEIGHT = 1.2, 0.14  # Beside the likeness of the writer vectors.
POOLED = 3.0  # Glyphs' worth of the usual variation that each character's own is steadied with.
LEAST_APART = 0.15  # One person's two pages differ by about this much.
# By logistic regression on training writers: the weight of each of `Portrayal.evidence`, on paper and for pen ink.
PAPER_WEIGHTS = (0.5, -12.4, 6.3, 1.3, -2.5)
PEN_WEIGHTS = (-1.2, -8.1, 6.1, 2.6, 0.0)

# The odds before the writing is looked at.
ONE_PICTURE, ONE_FILE = 2.5, 5.0  # That two blocks of one are by one person.
OTHER_INK_COST = 3.5  # Taken from that for blocks in different inks.
TWO_FINDS, MANY_FINDS = -0.5, -3.0  # That two finds are, among two and among very many. Mixing is the worse mistake.
MOST_DROP = 1.2  # Two groups that each hold together this much better than they do with each other are two people.


@dataclass(frozen=True, eq=False)
class Portrayal:
    """What a piece of writing shows of its writer. Its size does not grow with the writing."""

    sums: Array  # (TOKENS, size) of the writer-character vectors of each character's glyphs
    squares: Array  # (TOKENS,) the sum of their squared lengths
    counts: Array
    slant: float
    tint: Array | None  # Only paper has one.

    @classmethod
    def of(cls, identity: Identity, tint: Array | None = None) -> "Portrayal":
        sums = np.zeros((TOKENS, identity.vectors.shape[1]), np.float32)
        np.add.at(sums, identity.token, identity.vectors)
        squares = np.bincount(identity.token, np.square(identity.vectors).sum(1), TOKENS)
        return cls(sums, squares, np.bincount(identity.token, minlength=TOKENS), identity.slant, tint)

    @classmethod
    def of_samples(cls, samples: Sequence[Sample], learner: Learner) -> "Portrayal | None":
        """None if none of them can be read."""
        before = np.cumsum([0, *(len(sample.text) for sample in samples[:-1])])
        samples = samples[: int((before < ENOUGH_LETTERS).sum())]
        rows = [row for own in learner.read_sitting(samples) if not isinstance(own, str) for row in own]
        tints = [own.clipping.tint for own in samples if own.clipping]
        try:
            return (
                cls.of(Identity.of_rows(rows, learner.models), np.mean(tints, 0) if tints else None) if rows else None
            )
        except HandError:
            return None

    @classmethod
    def join(cls, parts: Sequence["Portrayal"]) -> "Portrayal":
        parts = sorted(parts, key=lambda part: -part.letters)
        parts = parts[: int(np.searchsorted(np.cumsum([part.letters for part in parts]), ENOUGH_LETTERS)) + 1]
        slant = float(np.average([part.slant for part in parts], weights=[part.letters for part in parts]))
        sums, squares, counts = (
            np.sum(own, 0) for own in zip(*((p.sums, p.squares, p.counts) for p in parts), strict=True)
        )
        return cls(sums, squares, counts, slant, parts[0].tint)

    @property
    def letters(self) -> int:
        return int(self.counts.sum())

    def evidence(self, other: "Portrayal") -> Array:
        """One, how far the two can be relied on, each of those times how alike they are, and how far apart."""
        shared = np.sqrt(np.minimum(self.counts, other.counts))
        letters = _cosines(self.sums, other.sums) @ shared / (shared.sum() + 1e-9)
        lean = math.log1p(((self.slant - other.slant) / SLANT_SPREAD) ** 2)
        alike = _cosines(self.sums.sum(0), other.sums.sum(0)) + LETTER_WEIGHT * letters - SLANT_WEIGHT * lean
        steady = math.prod(1 + STEADY_LETTERS / own.letters for own in (self, other)) ** -0.5
        return np.array([1, steady, alike, steady * alike, steady**2 * math.log(self._apart(other) + LEAST_APART)])

    def _apart(self, other: "Portrayal") -> float:
        """How far the same letters differ between the two, beyond chance, over how far they vary within each.

        Two neat writers of one school are much alike, but each is still more like themselves.
        """
        both = np.flatnonzero(np.minimum(self.counts, other.counts))
        counts = np.array([self.counts[both], other.counts[both]])
        if not (freedom := counts.sum(0) - 2).any():
            return 1 - LEAST_APART
        means = np.array([self.sums[both], other.sums[both]]) / counts[..., None]
        within = self.squares[both] + other.squares[both] - (counts * np.square(means).sum(2)).sum(0)
        spread = (within + POOLED * within.sum() / freedom.sum()) / (freedom + POOLED) + 1e-9
        say = counts.prod(0) / counts.sum(0)
        return max(float((say * np.square(means[0] - means[1]).sum(1) / spread - 1).sum() / say.sum()), 0)

    def odds(self, other: "Portrayal") -> float:
        """How much the writing itself adds to the odds that they are by one person."""
        return float(self.evidence(other) @ (PEN_WEIGHTS if self.tint is None or other.tint is None else PAPER_WEIGHTS))


def group_writers(portrayals: Sequence[Portrayal | None], finds: Sequence[int]) -> list[list[int]]:
    """The blocks of each writer, given the find that each is in. One with no portrayal goes with its find's largest."""
    parts: list[tuple[int, list[int], Portrayal | None]] = []
    for find in dict.fromkeys(finds):
        blocks = [number for number, own in enumerate(finds) if own == find]
        groups = _within({number: own for number in blocks if (own := portrayals[number])}) or [([], None)]
        groups[0][0].extend(number for number in blocks if not portrayals[number])
        parts += [(find, *group) for group in groups]
    odds = np.full((len(parts), len(parts)), -np.inf)
    for first, second in combinations(range(len(parts)), 2):
        (find, _, own), (other_find, _, other) = parts[first], parts[second]
        if find != other_find:
            odds[first, second] = odds[second, first] = own.odds(other) if own and other else 0.0
    weights = np.sqrt([own.letters if own else 1 for _, _, own in parts])
    return [
        sorted(b for part in group for b in parts[part][1])
        for group in _linked(odds + _prior(len(set(finds))), weights)
    ]


def _prior(finds: int) -> float:
    return max(TWO_FINDS - math.log(max(finds - 1, 1)) / 2, MANY_FINDS)


def _within(portrayals: dict[int, Portrayal]) -> list[tuple[list[int], Portrayal | None]]:
    """The writers of one find, the largest first. Each block in turn joins the likeliest so far, or starts another."""
    groups: list[tuple[list[int], Portrayal]] = []
    waiting = [([number], own) for number, own in portrayals.items()]
    while len(groups) != len(waiting):  # Groups that have grown may prove to be one after all.
        waiting, groups = sorted(groups or waiting, key=lambda group: -group[1].letters), []
        for blocks, own in waiting:
            odds = [own.odds(other) + _together(own, other) for _, other in groups]
            if odds and max(odds) > 0:
                others, other = groups[best := int(np.argmax(odds))]
                groups[best] = (others + blocks, Portrayal.join([other, own]))
            else:
                groups.append((blocks, own))
    return list(groups)


def _together(first: Portrayal, second: Portrayal) -> float:
    if first.tint is None or second.tint is None:
        return ONE_FILE
    return ONE_PICTURE - OTHER_INK_COST * bool(np.abs(first.tint - second.tint).sum() > OTHER_INK)


def _linked(odds: Array, weights: Array) -> list[list[int]]:
    """Joins the two groups whose members are likeliest on average, for as long as that is more likely than not."""
    groups, holding = {number: [number] for number in range(len(odds))}, np.full(len(odds), -np.inf)
    while (allowed := np.where(odds > np.minimum(holding, holding[:, None]) - MOST_DROP, odds, 0)).max() > 0:
        first, second = divmod(int(allowed.argmax()), len(odds))
        holding[first] = odds[first, second]
        odds[first] = odds[:, first] = np.average(odds[[first, second]], 0, weights[[first, second]])
        odds[second] = odds[:, second] = -np.inf
        weights[first] += weights[second]
        groups[first] += groups.pop(second)
    return list(groups.values())


def _cosines(first: Array, second: Array) -> Array:
    return (first * second).sum(-1) / (np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1) + 1e-9)
