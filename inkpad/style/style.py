"""A style: all that the generator needs to write in one hand."""

from dataclasses import astuple, dataclass, field, fields
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Shapes, Strokes
from inkpad.ink import geometry
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Array
from inkpad.style.habits import Habits
from inkpad.text import alphabet
from inkpad.text.marks import MARKS

HEADING_POINTS = 3  # At each end of a glyph, over which its direction is taken.
# Log odds, for choosing one template to follow another.
BROKEN_JOIN = 2.2  # For each tail that meets nothing.
JOIN_REWARD = 1.1  # About what a good join pays below, so that mixed hands do not drift towards print.
HEIGHT_COST, HEADING_COST = 3.0, 1.0  # For each x-height between two ends, and for a right angle between them.
REPEAT_COST = 2.0  # For one glyph twice running, as in "ll".
# A capital that loses its join is malformed. So is a bowl that its entry crosses, and a letter left with a tall tail.
LOOSE_CAPITAL, LOOSE_BOWL, LOOSE_HEIGHT_COST, LOOSE_HEIGHT = 5.0, 1.5, 6.0, 0.55
BOWLS, LEAVES_HIGH = alphabet.token_mask("acdgoq"), alphabet.token_mask("bfortvw")
MOST_RISE = 0.55  # Ends further apart in height would meet only in a kink, so the pen lifts.


@dataclass(frozen=True, eq=False)
class Templates(Shapes):
    """The glyphs that the generator starts from, sorted by token: the writer's own, allographs, then signs."""

    own: Array
    before: Array  # The neighbours that an own glyph was written between; -1 for an allograph.
    after: Array
    likelihood: Array  # Log odds that the writer would use it.
    blockiness: Array  # Log odds added in a word of capitals, where looped forms look wrong.
    quality: Array  # 0 for a plain, well-cut letter; below that for worse.
    code: Array  # For the token `OTHER`, the character's code point.
    drawing: Array  # For a taught character outside the alphabet, which of `Style.drawings` it outlines; else -1.
    inking: Array  # As for `Glyphs`.

    @classmethod
    def of(cls, shapes: Shapes, **columns: ArrayLike) -> "Templates":
        """Plain stand-ins, but for the columns given. One value fills a column."""
        plain = {"own": False, "before": -1, "after": -1, "likelihood": 0.0, "blockiness": 0.0, "quality": 0.0}
        filled = plain | {"code": 0, "drawing": -1} | columns
        inking = np.asarray(filled.pop("inking", np.zeros(shapes.points.shape)), np.float16)
        whole = {name: np.full(len(shapes), own) for name, own in filled.items()}
        return cls(**vars(Shapes.join([shapes])), **whole, inking=inking)


@dataclass(frozen=True, eq=False)
class Style:
    writer: Array  # (DSD size,) the writer vector w
    writer_character: Array  # (TOKENS, DSD size) C_c w for every character
    templates: Templates
    habits: Habits
    strokes: Strokes  # Of the person's own accents and taught characters.
    dynamics: Dynamics = field(default_factory=Dynamics)

    def candidates(self, letters: str) -> Array:
        """(letters, most) rows of `templates` that can write each letter, padded with -1."""
        tokens = alphabet.tokens(letters)
        rows = self._rows_by_token[tokens]
        for index in np.flatnonzero(tokens == alphabet.OTHER):
            own = self._rows_by_code.get(letters[index], [])
            rows[index, : len(own)] = own
        return rows

    @cached_property
    def _rows_by_token(self) -> Array:
        token = self.templates.token[self.templates.token < alphabet.OTHER]
        counts = np.bincount(token, minlength=alphabet.TOKENS)
        table = np.full((alphabet.TOKENS, max([counts.max(), *map(len, self._rows_by_code.values())])), -1)
        table[token, geometry.positions_within(counts)] = np.arange(len(token))
        return table

    @cached_property
    def _rows_by_code(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row in np.flatnonzero(self.templates.token == alphabet.OTHER).tolist():
            rows.setdefault(chr(self.templates.code[row]), []).append(row)
        return rows

    @cached_property
    def drawings(self) -> list[Array]:
        """(strokes, POINTS, 2) of each own accent and taught character."""
        return np.split(self.strokes.points, np.flatnonzero(self.strokes.first))[1:]

    @property
    def drawn(self) -> str:
        """What each of `drawings` is of."""
        return "".join(map(chr, self.strokes.code[self.strokes.first]))

    @cached_property
    def accents(self) -> dict[str, list[Array]]:
        """The person's own drawings of each mark."""
        found: dict[str, list[Array]] = {}
        for mark, drawing in zip(self.drawn, self.drawings, strict=True):
            found.setdefault(mark, []).append(drawing)
        return {mark: own for mark, own in found.items() if mark in MARKS}

    @cached_property
    def taught(self) -> str:
        """The characters outside the alphabet that are written from the person's own samples."""
        return "".join(map(chr, np.unique(self.templates.code[self.templates.drawing >= 0])))

    @cached_property
    def shapes(self) -> Array:
        """The templates, encoded."""
        return codec.encode(self.templates.points, self.templates.pieces)

    @cached_property
    def loose_costs(self) -> tuple[Array, Array]:
        """(templates,) twice: the cost of leaving its entry joined to nothing, and its exit."""
        own = self.templates
        cost = BROKEN_JOIN + LOOSE_CAPITAL * ~alphabet.LOWER_CASE[own.token]
        tall = (
            np.maximum(own.points[np.arange(len(own)), own.exit_point, 1] - LOOSE_HEIGHT, 0) * ~LEAVES_HIGH[own.token]
        )
        entry, leaving = cost + LOOSE_BOWL * BOWLS[own.token], cost + LOOSE_HEIGHT_COST * tall
        return (entry * own.joined_in).astype(np.float32), (leaving * own.joined_out).astype(np.float32)

    @cached_property
    def join_scores(self) -> Array:
        """(templates, templates) how well the second follows the first."""
        points, rows, last = self.templates.points, np.arange(len(self.templates)), self.templates.exit_point
        entering = points[:, HEADING_POINTS] - points[:, 0]
        leaving = points[rows, last] - points[rows, last - HEADING_POINTS]
        entry, leave = (step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-6) for step in (entering, leaving))
        rise = np.abs(points[rows, last, 1][:, None] - points[:, 0, 1])
        joined = JOIN_REWARD - HEIGHT_COST * rise - HEADING_COST * (1 - leave @ entry.T)
        meets = self.templates.joined_out[:, None] & self.templates.joined_in & (rise < MOST_RISE)
        loose_entry, loose_exit = self.loose_costs
        scores = np.where(meets, joined, -loose_exit[:, None] - loose_entry)
        scores[rows, rows] -= REPEAT_COST * self.templates.own
        return scores

    @cached_property
    def reach(self) -> tuple[float, float]:
        """How far this hand's letters usually go above the baseline, and below it, in x-heights."""
        y = self.templates.points[..., 1]
        tall, deep = (alphabet.token_mask(letters)[self.templates.token] for letters in ("bdhklABDEHMT", "gjpqy"))
        tops, bottoms = np.append(y[tall].max(1), 2), np.append(-y[deep].min(1), 1)
        return float(np.percentile(tops, 85)), float(np.percentile(bottoms, 85))

    @property
    def seen(self) -> str:
        """The characters that are written from the person's own glyphs."""
        tokens = np.unique(self.templates.token[self.templates.own])
        return "".join(alphabet.CHARACTERS[token] for token in tokens[tokens < alphabet.OTHER]) + self.taught

    def arrays(self) -> dict[str, Array]:
        vectors = {"writer": self.writer, "writer_character": self.writer_character}
        strokes = {f"strokes.{name}": column for name, column in vars(self.strokes).items()}
        dynamics = {"dynamics": np.frombuffer(msgspec.json.encode(self.dynamics), np.uint8)}
        return vars(self.templates) | vectors | strokes | dynamics | {"habits": np.array(astuple(self.habits))}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Style":
        templates = Templates(**{column.name: arrays[column.name] for column in fields(Templates)})
        strokes = Strokes(**{column.name: arrays[f"strokes.{column.name}"] for column in fields(Strokes)})
        habits = Habits(*arrays["habits"].tolist())
        dynamics = msgspec.json.decode(arrays["dynamics"].tobytes(), type=Dynamics)
        return cls(arrays["writer"], arrays["writer_character"], templates, habits, strokes, dynamics)
